#include "ir/builder.h"

#include "base/limits.h"
#include "ir/fold.h"

void check_dtype(Builder *b, DType dtype)
{
    if (!dtype || is_complex(dtype))
        fail(b->ctx, CODE_UNSUPPORTED_TYPE, "a tensor has the dtype %s", dtype_name(dtype));
}

Value *new_value(Builder *b, DType dtype, Ints dims)
{
    if (dims.n > MAX_RANK)
        REFUSE(b, "a tensor has %d axes, and the limit is %d", dims.n, MAX_RANK);
    check_dtype(b, dtype);
    Value *value = NEW(b->ctx, Value);
    *value = (Value){dtype, dims.n, ints_copy(b->ctx, dims).v};
    int64_t count = 1;
    for (int i = 0; i < dims.n; i++) {
        if (dims.v[i] == ANY_SIZE)
            value->dims[i] = new_symbol(b);
        else if (dims.v[i] > 0)
            count = checked_product(b->ctx, count, dims.v[i]);
        else /* a negative number from a file must not pass for a symbol */
            REQUIRE(b, dims.v[i] >= ANY_SIZE - b->symbols.n, "a size is negative");
    }
    return value;
}

Value *new_value_like(Builder *b, const Value *like)
{
    return new_value(b, like->dtype, dims_of(like));
}

Value *assume_dim(Value *value, int axis, Dim dim)
{
    if (axis >= 0 && axis < value->rank && !is_known(value->dims[axis]) && dim != ANY_SIZE)
        value->dims[axis] = dim;
    return value;
}

static Node *new_node(Builder *b, OnnxOp op, Values inputs, Attrs attrs)
{
    while (inputs.n && !inputs.v[inputs.n - 1])
        inputs.n--;
    Node *node = NEW(b->ctx, Node);
    *node = (Node){op, kept(b, inputs), .origin = b->ctx->origin};
    node->attrs = (Attrs){NEW_ARRAY(b->ctx, Attr, attrs.n), 0, attrs.n};
    for (int i = 0; i < attrs.n; i++)
        set_attr(b->ctx, node, attrs.v[i]);
    return node;
}

static void append_node(Builder *b, Node *node)
{
    if (++b->node_count > MAX_NODES)
        fail(b->ctx, CODE_LIMIT_EXCEEDED, "the graph would have more than %d nodes", MAX_NODES);
    for (int i = 0; i < node->outputs.n; i++)
        node->outputs.v[i]->producer = node;
    PUSH(b->ctx, b->graph->nodes, node);
}

Values emit_many(Builder *b, OnnxOp op, Values inputs, Attrs attrs, int output_count)
{
    REQUIRE(b, output_count > 0, "there would be no result");
    Node *node = new_node(b, op, inputs, attrs);
    node->outputs = (Values){NEW_ARRAY(b->ctx, Value *, output_count), output_count};
    infer(b, node);
    if (!fold(b, node))
        append_node(b, node);
    return kept(b, node->outputs);
}

Value *emit(Builder *b, OnnxOp op, Values inputs, Attrs attrs)
{
    return emit_many(b, op, inputs, attrs, 1).v[0];
}

Node *emit_given(Builder *b, OnnxOp op, Values inputs, Attrs attrs, Values outputs)
{
    Node *node = new_node(b, op, inputs, attrs);
    node->outputs = kept(b, outputs);
    append_node(b, node);
    return node;
}

Value *emit_typed(Builder *b, OnnxOp op, Values inputs, Attrs attrs, DType dtype, Ints dims)
{
    Value *value = new_value(b, dtype, dims);
    emit_given(b, op, inputs, attrs, VALUES(value));
    return value;
}

Values kept(Builder *b, Values values)
{
    return (Values){(Value **)copy_of(b->ctx, (const void *)values.v, values.n, sizeof(Value *)),
                    values.n};
}

int axis_index(Builder *b, int64_t axis, int rank)
{
    REQUIRE(b, axis >= -rank && axis < rank, "a tensor of %d axes has no axis %lld", rank,
            (long long)axis);
    return (int)(axis < 0 ? axis + rank : axis);
}

Ints axis_indices(Builder *b, Ints axes, int rank)
{
    axes = ints_copy(b->ctx, axes);
    for (int i = 0; i < axes.n; i++)
        axes.v[i] = axis_index(b, axes.v[i], rank);
    return axes;
}

Ints sorted_axes(Builder *b, Ints axes, int rank)
{
    axes = axis_indices(b, axes, rank);
    Ints sorted = {0};
    for (int i = 0; i < rank; i++)
        if (ints_find(axes, i) >= 0)
            PUSH(b->ctx, sorted, i);
    return sorted;
}

Dim dim_at(Builder *b, const Value *value, int64_t axis)
{
    return value->dims[axis_index(b, axis, value->rank)];
}

int64_t static_dim(Builder *b, const Value *value, int64_t axis)
{
    Dim dim = dim_at(b, value, axis);
    if (!is_known(dim))
        fail(b->ctx, CODE_NEEDS_STATIC_SHAPE, "axis %d of a %s operand must have a fixed size",
             axis_index(b, axis, value->rank), type_text(b->ctx, value));
    return dim;
}

Value *of_rank(Builder *b, Value *value, int rank)
{
    REQUIRE(b, value->rank == rank, "an operand is %s, but must have %d axes",
            type_text(b->ctx, value), rank);
    return value;
}
