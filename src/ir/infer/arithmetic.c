/* The rules for elementwise, reducing and matrix operators. */
#include "ir/infer/infer.h"

static void check_same_dtype(Builder *b, const Node *node, int from, int to)
{
    for (int i = from + 1; i < to; i++)
        if (input_of(node, i) && node->inputs.v[i]->dtype != node->inputs.v[from]->dtype)
            reject_operands(b, node);
}

void infer_same(Builder *b, Node *node)
{
    const Value *x = needed_input(b, node, 0);
    node->outputs.v[0] = new_value_like(b, x);
    switch (node->op) {
    case OP_Softmax:
    case OP_LogSoftmax: settle_axis(b, node, -1, x->rank); break;
    case OP_ScatterElements: settle_axis(b, node, 0, x->rank); break;
    case OP_Clip:
    case OP_PRelu:
    case OP_LayerNormalization: check_same_dtype(b, node, 0, node->inputs.n); break;
    case OP_BatchNormalization:
    case OP_InstanceNormalization:
        check_same_dtype(b, node, 0, node->inputs.n);
        for (int i = 1; i < node->inputs.n; i++)
            agreed_dim(b, node, dim_at(b, x, 1), of_rank(b, needed_input(b, node, i), 1)->dims[0]);
        break;
    case OP_RandomNormalLike:
    case OP_RandomUniformLike:
        node->outputs.v[0]->dtype = (DType)node_int(node, "dtype", x->dtype);
        break;
    default: break;
    }
}

void infer_predicate(Builder *b, Node *node)
{
    set_output(b, node, 0, BOOL, dims_of(needed_input(b, node, 0)));
}

void infer_cast(Builder *b, Node *node)
{
    DType dtype = (DType)node_int(node, "to", NO_DTYPE);
    set_output(b, node, 0, dtype, dims_of(needed_input(b, node, 0)));
}

void infer_broadcast(Builder *b, Node *node)
{
    const Value *x = needed_input(b, node, 0);
    Ints dims = dims_of(x);
    for (int i = 1; i < node->inputs.n; i++)
        dims = broadcast_dims(b, node, dims, dims_of(needed_input(b, node, i)));
    check_same_dtype(b, node, node->op == OP_Where, node->inputs.n);
    bool is_logical =
        node->op == OP_And || node->op == OP_Or || node->op == OP_Xor || node->op == OP_Where;
    if (is_logical && x->dtype != BOOL)
        reject_operands(b, node);
    set_output(b, node, 0, x->dtype, dims);
}

void infer_compare(Builder *b, Node *node)
{
    infer_broadcast(b, node);
    node->outputs.v[0]->dtype = BOOL;
}

void infer_where(Builder *b, Node *node)
{
    infer_broadcast(b, node);
    node->outputs.v[0]->dtype = needed_input(b, node, 2)->dtype;
}

void infer_quantize(Builder *b, Node *node)
{
    const Value *zero = input_of(node, 2);
    set_output(b, node, 0, zero ? zero->dtype : U8, dims_of(needed_input(b, node, 0)));
}

void infer_dequantize(Builder *b, Node *node)
{
    set_output(b, node, 0, needed_input(b, node, 1)->dtype, dims_of(needed_input(b, node, 0)));
}

static Ints reduced_dims(Builder *b, const Node *node, Ints axes)
{
    const Value *x = node->inputs.v[0];
    Ints dims = {0};
    for (int i = 0; i < x->rank; i++) {
        if (ints_find(axes, i) < 0)
            PUSH(b->ctx, dims, x->dims[i]);
        else if (node_int(node, "keepdims", 1))
            PUSH(b->ctx, dims, 1);
    }
    return dims;
}

void infer_reduce(Builder *b, Node *node)
{
    const Value *x = needed_input(b, node, 0);
    const Value *given = input_of(node, 1);
    Ints axes = NO_INTS;
    if (given && !known_ints(b, given, &axes)) {
        int64_t rank = x->rank - (node_int(node, "keepdims", 1) ? 0 : sizes_in(b, given).n);
        set_output(b, node, 0, x->dtype, ints_filled(b->ctx, (int)rank, ANY_SIZE));
        return;
    }
    if (!axes.n && !node_int(node, "noop_with_empty_axes", 0))
        axes = ints_range(b->ctx, 0, x->rank);
    set_output(b, node, 0, x->dtype, reduced_dims(b, node, axis_indices(b, axes, x->rank)));
}

void infer_arg_extreme(Builder *b, Node *node)
{
    int axis = settle_axis(b, node, 0, needed_input(b, node, 0)->rank);
    set_output(b, node, 0, I64, reduced_dims(b, node, INTS(axis)));
}

void infer_matmul(Builder *b, Node *node)
{
    const Value *x = needed_input(b, node, 0);
    const Value *y = needed_input(b, node, 1);
    check_same_dtype(b, node, 0, 2);
    agreed_dim(b, node, dim_at(b, x, -1), dim_at(b, y, y->rank == 1 ? 0 : -2));
    Ints dims = broadcast_dims(b, node, ints_part(dims_of(x), 0, x->rank - 2),
                               ints_part(dims_of(y), 0, y->rank - 2));
    if (x->rank > 1)
        PUSH(b->ctx, dims, x->dims[x->rank - 2]);
    if (y->rank > 1)
        PUSH(b->ctx, dims, y->dims[y->rank - 1]);
    set_output(b, node, 0, x->dtype, dims);
}

void infer_gemm(Builder *b, Node *node)
{
    const Value *x = of_rank(b, needed_input(b, node, 0), 2);
    const Value *y = of_rank(b, needed_input(b, node, 1), 2);
    bool flip_x = node_int(node, "transA", 0);
    bool flip_y = node_int(node, "transB", 0);
    check_same_dtype(b, node, 0, 3);
    agreed_dim(b, node, x->dims[!flip_x], y->dims[flip_y]);
    set_output(b, node, 0, x->dtype, INTS(x->dims[flip_x], y->dims[!flip_y]));
}
