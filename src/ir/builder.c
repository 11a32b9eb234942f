#include "ir/builder.h"

#include "base/limits.h"
#include "ir/contents.h"
#include "ir/fold/fold.h"

static Node *new_node(Builder *b, OnnxOp op, Values inputs, Attrs attrs)
{
    while (inputs.n && !inputs.v[inputs.n - 1])
        inputs.n--;
    Node *node = NEW(b->ctx, Node);
    *node = (Node){op, clone_values(b, inputs), .origin = b->ctx->origin};
    node->attrs = (Attrs){NEW_ARRAY(b->ctx, Attr, attrs.n), 0, attrs.n};
    for (int i = 0; i < attrs.n; i++)
        set_attr(b->ctx, node, attrs.v[i]);
    return node;
}

static void append_node(Builder *b, Node *node)
{
    if (++b->node_count > MAX_NODES)
        fail(b->ctx, CODE_LIMIT_EXCEEDED, "the graph would have more than %d nodes", MAX_NODES);
    bool follows_conv = node->op == OP_Conv || node->op == OP_ConvTranspose;
    for (int i = 0; i < node->inputs.n; i++)
        follows_conv |= node->inputs.v[i] && node->inputs.v[i]->follows_conv;
    for (int i = 0; i < node->outputs.n; i++) {
        node->outputs.v[i]->producer = node;
        node->outputs.v[i]->follows_conv = follows_conv;
    }
    PUSH(b->ctx, b->graph->nodes, node);
}

/* The parts of a constant, or of a shape, are slices of it, and those fold. */
static bool fold_split(Builder *b, Node *node)
{
    Value *x = node->inputs.v[0];
    if (node->outputs.n == 1 || (!x->contents && !x->elements))
        return false;
    for (int i = 0; i < node->outputs.n; i++)
        if (!has_static_shape(node->outputs.v[i]))
            return false;
    int axis = (int)node_int(node, "axis", 0);
    int64_t start = 0;
    for (int i = 0; i < node->outputs.n; i++) {
        int64_t end = start + node->outputs.v[i]->dims[axis];
        Values inputs = VALUES(x, VECTOR(b, start), VECTOR(b, end), VECTOR(b, axis));
        node->outputs.v[i] = emit(b, OP_Slice, inputs, NO_ATTRS);
        start = end;
    }
    return true;
}

/* Max and Min fold, as recipes too. */
static bool fold_clip(Builder *b, Node *node)
{
    Value *x = node->inputs.v[0];
    if (!has_constant_inputs(node) || !is_readable(x->contents))
        return false;
    for (int i = 1; i < node->inputs.n; i++)
        if (node->inputs.v[i])
            x = emit(b, i == 1 ? OP_Max : OP_Min, VALUES(x, node->inputs.v[i]), NO_ATTRS);
    node->outputs.v[0] = x;
    return true;
}

Values emit_many(Builder *b, OnnxOp op, Values inputs, Attrs attrs, int output_count)
{
    REQUIRE(b, output_count > 0, "there would be no result");
    Node *node = new_node(b, op, inputs, attrs);
    node->outputs = (Values){NEW_ARRAY(b->ctx, Value *, output_count), output_count};
    infer(b, node);
    if (!fold(b, node) && !(op == OP_Split && fold_split(b, node)) &&
        !(op == OP_Clip && fold_clip(b, node)))
        append_node(b, node);
    return clone_values(b, node->outputs);
}

Value *emit(Builder *b, OnnxOp op, Values inputs, Attrs attrs)
{
    return emit_many(b, op, inputs, attrs, 1).v[0];
}

Node *emit_given(Builder *b, OnnxOp op, Values inputs, Attrs attrs, Values outputs)
{
    Node *node = new_node(b, op, inputs, attrs);
    node->outputs = clone_values(b, outputs);
    append_node(b, node);
    return node;
}

Value *emit_typed(Builder *b, OnnxOp op, Values inputs, Attrs attrs, DType dtype, Ints dims)
{
    Value *value = new_value(b, dtype, dims);
    emit_given(b, op, inputs, attrs, VALUES(value));
    return value;
}
