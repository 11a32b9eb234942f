/* Quantising in float arithmetic. Lowerings use int8 with a zero point of 0 only. */
#include "ir/levels.h"
#include "target/rewrite.h"

static Values rewrite_quantize(Builder *b, const Node *node, const Target *target)
{
    (void)target;
    Value *levels = unary(b, OP_Round, divide(b, node->inputs.v[0], node->inputs.v[1]));
    return one_value(b, cast(b, clamped(b, levels, INT8_MIN, INT8_MAX), I8));
}

/* Opsets 10 to 12 take only one scale. */
static Values rewrite_dequantize(Builder *b, const Node *node, const Target *target)
{
    Value *levels = node->inputs.v[0];
    Value *step = node->inputs.v[1];
    if (step->rank == 0 && has_operator(target, OP_DequantizeLinear))
        return NO_VALUES;
    if (levels->contents && has_operator(target, OP_Cast) && has_operator(target, OP_Mul))
        return one_value(b, unpacked_at_load(b, levels, step, node_int(node, "axis", 1)));
    if (step->rank > 0)
        step = along_axis(b, step, node_int(node, "axis", 1), levels->rank);
    return one_value(b, mul(b, cast(b, levels, step->dtype), step));
}

const Rewrite quantized_rewrites[] = {
    {OP_DequantizeLinear, LACKS_OPERATOR | LACKS_USE, rewrite_dequantize},
    {OP_QuantizeLinear, LACKS_OPERATOR, rewrite_quantize},
    {0},
};
