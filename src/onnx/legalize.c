/* Rewrites the operators and dtypes that an opset lacks. */
#include "ir/formulas.h"
#include "onnx/kernel_types.h"
#include "onnx/onnx.h"
#include "onnx/rewrite.h"

static Values rewrite_flatten(Builder *b, const Node *node, int opset)
{
    (void)opset;
    Value *x = node->inputs.v[0];
    int axis = (int)node_int(node, "axis", 1);
    if (is_float(x->dtype))
        return NO_VALUES;
    Value *shape = SHAPE(b, size_product(b, x, 0, axis), size_product(b, x, axis, x->rank));
    return one_value(b, reshape_exactly(b, x, shape));
}

/* ONNX Runtime 1.31 crashes while fusing a float16 MatMul with a transpose of its batch axes,
 * unless the operands have one rank. */
static Values match_half_ranks(Builder *b, const Node *node, int opset)
{
    (void)opset;
    Value *x = node->inputs.v[0];
    Value *y = node->inputs.v[1];
    const Node *moved = made_by(x, OP_Transpose);
    bool moves_batch = moved && x->rank > 2 && node_ints(moved, "perm").v[0] == 1;
    if (x->dtype != F16 || !moves_batch || y->rank < 2 || y->rank >= x->rank)
        return NO_VALUES;
    return one_value(b, matmul(b, x, with_rank(b, y, x->rank)));
}

/* OpenCV 4 leaves the result unwritten when one of these makes a vector of a matrix. It is given
 * static shapes, so other models are spared the node. */
static Values squeeze_separately(Builder *b, const Node *node, int opset)
{
    (void)opset;
    Value *x = node->inputs.v[0];
    if (x->rank != 2 || element_count(x) <= 0 || node_int(node, "keepdims", 1))
        return NO_VALUES;
    int64_t axis = node_int(node, "axis", 0);
    return one_value(b, squeeze(b, arg_extreme(b, node->op, x, axis, true), INTS(axis)));
}

/* OpenCV 4 skips a Cast, and the next node then takes the int8 levels for floats. */
static Values round_in_floats(Builder *b, const Node *node, int opset)
{
    const Node *quantize = made_by(node->inputs.v[0], OP_QuantizeLinear);
    if (!quantize || quantize->inputs.v[1]->rank > 0 || opset < operator_since(OP_Round))
        return NO_VALUES;
    Value *levels = unary(b, OP_Round, divide(b, quantize->inputs.v[0], quantize->inputs.v[1]));
    return one_value(b, cast(b, clamped(b, levels, INT8_MIN, INT8_MAX), node->outputs.v[0]->dtype));
}

static const Rewrite own_rewrites[] = {
    {OP_ArgMax, EVERY_OPSET, squeeze_separately}, {OP_ArgMin, EVERY_OPSET, squeeze_separately},
    {OP_Cast, EVERY_OPSET, round_in_floats},      {OP_Flatten, 9, rewrite_flatten},
    {OP_MatMul, EVERY_OPSET, match_half_ranks},   {0},
};

static const Rewrite *const tables[] = {
    math_rewrites,   shape_rewrites,     index_rewrites,     nn_rewrites,
    resize_rewrites, detection_rewrites, quantized_rewrites, own_rewrites,
};

/* The dtypes that can stand in for one, best first. */
static const DType *stand_ins_for(DType dtype)
{
    static const DType for_floats[] = {F32, F64, NO_DTYPE};
    static const DType for_narrow[] = {I32, I64, F32, F64, NO_DTYPE};
    static const DType for_wide[] = {I64, F64, F32, NO_DTYPE};
    if (is_float(dtype))
        return for_floats;
    return dtype_size(dtype) < 4 ? for_narrow : for_wide;
}

static Values cast_around(Builder *b, const Node *node, int opset)
{
    DType own = kernel_type_of(node);
    if (has_kernel(node->op, own, opset))
        return NO_VALUES;
    const DType *dtype = stand_ins_for(own);
    while (*dtype && !has_kernel(node->op, *dtype, opset))
        dtype++;
    if (!*dtype)
        return NO_VALUES;

    const char *name = operator_name(node->op);
    if (*dtype == F32 && dtype_size(own) >= 4)
        warn_user(b->ctx, CODE_PRECISION_LOSS,
                  "%s cannot run on %s at this opset, so it computes in float32", name,
                  dtype_name(own));
    else if (*dtype == F64 && own == I64)
        notify(b->ctx, CODE_RUN_TIME_LIMIT,
               "%s cannot run on int64 at this opset, so it is exact only up to 2^53", name);
    return emit_in_dtype(b, node, *dtype);
}

typedef struct {
    int opset;
    LIST(const Rewrite *) rewrites[OP_COUNT];
} Target;

static Values legalize_node(Builder *b, const Node *node, void *data)
{
    const Target *target = data;
    for (int i = 0; i < target->rewrites[node->op].n; i++) {
        Values values = target->rewrites[node->op].v[i]->rewrite(b, node, target->opset);
        if (values.n)
            return values;
    }
    return cast_around(b, node, target->opset);
}

void rewrite_for_opset(Builder *b, Graph *graph, int opset)
{
    Target target = {opset};
    for (int i = 0; i < COUNT_OF(tables); i++)
        for (const Rewrite *row = tables[i]; row->op; row++)
            if (opset < row->below)
                PUSH(b->ctx, target.rewrites[row->op], row);
    rewrite_graph(b, graph, legalize_node, &target);
}
