/* Quantising in float arithmetic. Lowerings use int8 with a zero point of 0 only. */
#include "ir/formulas.h"
#include "onnx/rewrite.h"

static Values rewrite_quantize(Builder *b, const Node *node, int opset)
{
    (void)opset;
    Value *levels = unary(b, OP_Round, divide(b, node->inputs.v[0], node->inputs.v[1]));
    return one_value(b, cast(b, clamped(b, levels, INT8_MIN, INT8_MAX), I8));
}

/* Opsets 10 to 12 take only one scale. A weight then folds into floats. */
static Values rewrite_dequantize(Builder *b, const Node *node, int opset)
{
    Value *levels = node->inputs.v[0];
    Value *step = node->inputs.v[1];
    if (step->rank == 0 && opset >= operator_since(OP_DequantizeLinear))
        return NO_VALUES;
    if (step->rank > 0)
        step = along_axis(b, step, node_int(node, "axis", 1), levels->rank);
    return one_value(b, mul(b, cast(b, levels, step->dtype), step));
}

/* When only a matrix of weights is quantised, ONNX Runtime's optimiser rounds the other operand to
 * int8 as well. It leaves a stack of one matrix alone. */
static Values rewrite_weight_only_product(Builder *b, const Node *node, int opset)
{
    (void)opset;
    Value *x = node->inputs.v[0];
    const Node *weight = made_by(node->inputs.v[1], OP_DequantizeLinear);
    if (!weight || !weight->inputs.v[0]->contents || weight->inputs.v[0]->rank != 2 ||
        made_by(x, OP_DequantizeLinear) || node->attrs.n > 0)
        return NO_VALUES;
    Values inputs = kept(b, weight->inputs);
    inputs.v[0] = with_rank(b, inputs.v[0], 3);
    Attrs axis = ATTRS(attr_int("axis", node_int(weight, "axis", 1) + 1));
    Value *y =
        matmul(b, x, emit(b, OP_DequantizeLinear, inputs, inputs.v[1]->rank ? axis : NO_ATTRS));
    y = x->rank < 3 ? squeeze(b, y, INTS(0)) : y;
    return one_value(b, input_of(node, 2) ? add(b, y, node->inputs.v[2]) : y);
}

const Rewrite quantized_rewrites[] = {
    {OP_MatMul, EVERY_OPSET, rewrite_weight_only_product},
    {OP_Gemm, EVERY_OPSET, rewrite_weight_only_product},
    {OP_QuantizeLinear, 10, rewrite_quantize},
    {OP_DequantizeLinear, 13, rewrite_dequantize},
    {0},
};
