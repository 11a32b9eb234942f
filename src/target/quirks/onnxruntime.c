/* Forms that ONNX Runtime has, and gets wrong. */
#include "target/rewrite.h"

/* ONNX Runtime's optimizer finds a layer norm by its Pow, and then loses a float64 epsilon. */
static Values square_by_product(Builder *b, const Node *node, const Target *target)
{
    (void)target;
    Value *x = input_of(node, 0);
    if (x->dtype != F64 || !is_all(b, input_of(node, 1), 2) || !same_shape(x, node->outputs.v[0]))
        return NO_VALUES;
    return one_value(b, squared(b, x));
}

/* ONNX Runtime's optimizer fails on merging a Relu into a Clip of float64 or integers. */
static Values clip_after_relu(Builder *b, const Node *node, const Target *target)
{
    (void)target;
    Value *x = input_of(node, 0);
    if (!made_by(x, OP_Relu) || x->dtype == F32 || x->dtype == F16 || !input_of(node, 1))
        return NO_VALUES;
    x = maximum(b, x, input_of(node, 1));
    return one_value(b, input_of(node, 2) ? minimum(b, x, input_of(node, 2)) : x);
}

/* ONNX Runtime's optimizer turns 1 / x * y into y / x, even for integers. */
static Values hide_integer_reciprocal(Builder *b, const Node *node, const Target *target)
{
    (void)target;
    Value *one = input_of(node, 0);
    Value *x = input_of(node, 1);
    if (is_float(x->dtype) || !is_all(b, one, 1))
        return NO_VALUES;
    /* 2 / x / 2 truncates to the same, and cannot overflow. */
    return one_value(b, over(b, divide(b, plus(b, one, 1), x), 2));
}

/* The nodes are right, and nothing else in ONNX draws random numbers. */
static Values note_missing_generator(Builder *b, const Node *node, const Target *target)
{
    if (target->opset >= 22)
        diagnose(b->ctx, CODE_RUNTIME_LACKS_OPERATOR, "ONNX Runtime can run %s only up to opset 21",
                 operator_name(node->op));
    return NO_VALUES;
}

/* ONNX Runtime's optimizer merges a Pad of zeros into a pool's own padding, which a maximum ignores
 * and which may not reach the kernel's size. A node between them that changes nothing stops it. */
static Values part_from_padding(Builder *b, const Node *node, const Target *target)
{
    (void)target;
    Value *x = input_of(node, 0);
    const Node *conversion = made_by(x, OP_Cast);
    const Node *padding = made_by(conversion ? conversion->inputs.v[0] : x, OP_Pad);
    if (!padding || !same_text(node_string(padding, "mode", "constant"), "constant"))
        return NO_VALUES;
    return emit_like(b, node, VALUES(maximum(b, x, x)));
}

/* When only a matrix of weights is quantised, ONNX Runtime's optimiser rounds the other operand to
 * int8 as well. It leaves a stack of one matrix alone. */
static Values rewrite_weight_only_product(Builder *b, const Node *node, const Target *target)
{
    (void)target;
    Value *x = node->inputs.v[0];
    const Node *weight = made_by(node->inputs.v[1], OP_DequantizeLinear);
    if (!weight || !weight->inputs.v[0]->contents || weight->inputs.v[0]->rank != 2 ||
        made_by(x, OP_DequantizeLinear) || node->attrs.n > 0)
        return NO_VALUES;
    Values inputs = clone_values(b, weight->inputs);
    inputs.v[0] = with_rank(b, inputs.v[0], 3);
    Attrs axis = ATTRS(attr_int("axis", node_int(weight, "axis", 1) + 1));
    Value *y =
        matmul(b, x, emit(b, OP_DequantizeLinear, inputs, inputs.v[1]->rank ? axis : NO_ATTRS));
    y = x->rank < 3 ? squeeze(b, y, INTS(0)) : y;
    return one_value(b, input_of(node, 2) ? add(b, y, node->inputs.v[2]) : y);
}

/* ONNX Runtime 1.31 crashes while fusing a float16 MatMul with a transpose of its batch axes,
 * unless the operands have one rank. */
static Values match_half_ranks(Builder *b, const Node *node, const Target *target)
{
    (void)target;
    Value *x = node->inputs.v[0];
    Value *y = node->inputs.v[1];
    const Node *moved = made_by(x, OP_Transpose);
    bool moves_batch = moved && x->rank > 2 && node_ints(moved, "perm").v[0] == 1;
    if (x->dtype != F16 || !moves_batch || y->rank < 2 || y->rank >= x->rank)
        return NO_VALUES;
    return one_value(b, matmul(b, x, with_rank(b, y, x->rank)));
}

const Rewrite onnxruntime_rewrites[] = {
    {OP_AveragePool, ORT_OPTIMIZER, part_from_padding},
    {OP_Clip, ORT_OPTIMIZER, clip_after_relu},
    {OP_Div, ORT_OPTIMIZER, hide_integer_reciprocal},
    {OP_Gemm, ORT_OPTIMIZER, rewrite_weight_only_product},
    {OP_MatMul, ORT_OPTIMIZER, rewrite_weight_only_product},
    {OP_MatMul, ORT_OPTIMIZER, match_half_ranks},
    {OP_MaxPool, ORT_OPTIMIZER, part_from_padding},
    {OP_Pow, ORT_OPTIMIZER, square_by_product},
    {OP_Multinomial, ORT_KERNELS, note_missing_generator},
    {OP_RandomNormal, ORT_KERNELS, note_missing_generator},
    {OP_RandomNormalLike, ORT_KERNELS, note_missing_generator},
    {OP_RandomUniform, ORT_KERNELS, note_missing_generator},
    {OP_RandomUniformLike, ORT_KERNELS, note_missing_generator},
    {0},
};
