/* Integer arithmetic and bits, from the four basic operations. */
#include "target/rewrite.h"

/* A float's remainder cannot be had exactly from a rounded quotient. */
static Values rewrite_mod(Builder *b, const Node *node, const Target *target)
{
    (void)target;
    Value *y = node->inputs.v[1];
    if (is_float(y->dtype))
        return NO_VALUES;
    Value *rest = truncated_remainder(b, node->inputs.v[0], y);
    if (node_int(node, "fmod", 0) || y->dtype == U8)
        return one_value(b, rest);
    Value *signs = mul(b, unary(b, OP_Sign, cast(b, rest, F32)), cast(b, y, F32));
    return one_value(b, add(b, rest, mul(b, cast(b, is_below(b, signs, 0), y->dtype), y)));
}

/* Runtimes raise integers through float64, so a fixed exponent becomes products. */
static Values rewrite_integer_pow(Builder *b, const Node *node, const Target *target)
{
    Value *x = node->inputs.v[0];
    Value *y = node->inputs.v[1];
    int64_t exponent;
    if (is_float(x->dtype))
        return NO_VALUES;
    if (y->rank > x->rank || is_float(y->dtype) || !known_int(b, y, &exponent) || exponent < 1) {
        if (target->opset >= 12)
            return NO_VALUES;
        return one_value(b, cast(b, binary(b, OP_Pow, cast(b, x, F64), cast(b, y, F64)), x->dtype));
    }
    Value *product = NULL;
    for (; exponent > 0; exponent /= 2) {
        if (exponent % 2)
            product = product ? mul(b, product, x) : x;
        if (exponent > 1)
            x = squared(b, x);
    }
    return one_value(b, product);
}

static Values rewrite_bitwise_not(Builder *b, const Node *node, const Target *target)
{
    (void)target;
    Value *x = node->inputs.v[0];
    return one_value(b, number_minus(b, x->dtype == U8 ? UINT8_MAX : -1, x));
}

/* A new last axis with the bits of an integer, as int64. A negative one is inverted to find them.
 */
static Value *bits_of(Builder *b, Value *x, Value *place_values)
{
    x = unsqueeze(b, cast(b, x, I64), INTS(x->rank));
    Value *is_negative = cast(b, is_below(b, x, 0), I64);
    Value *inverted = sub(b, mul(b, x, number_minus(b, 1, times(b, is_negative, 2))), is_negative);
    Value *shifted = divide(b, inverted, place_values);
    return absolute(b, sub(b, truncated_remainder(b, shifted, int_scalar(b, 2)), is_negative));
}

/* x + y counts the bits that both have twice. */
static Values rewrite_bitwise(Builder *b, const Node *node, const Target *target)
{
    if (target->quirks & SYMBOLIC_SIZES) /* tract does not finish loading this */
        return NO_VALUES;
    Value *x = node->inputs.v[0];
    Value *y = node->inputs.v[1];
    int width = 8 * dtype_size(x->dtype);
    Ints places = {0};
    for (int bit = 0; bit < width; bit++)
        PUSH(b->ctx, places, bit == 63 ? INT64_MIN : INT64_C(1) << bit);
    if (x->dtype != U8 && width < 64)
        places.v[width - 1] *= -1;
    Value *place_values = int_vector(b, places);
    Value *both =
        mul(b, mul(b, bits_of(b, x, place_values), bits_of(b, y, place_values)), place_values);
    /* ONNX Runtime's ReduceSum goes through float64. */
    for (; width > 1; width /= 2) {
        Values halves = split_evenly(b, both, -1, 2);
        both = add(b, halves.v[0], halves.v[1]);
    }
    both = squeeze(b, both, INTS(both->rank - 1));
    if (node->op != OP_BitwiseAnd) {
        Value *y_alone = sub(b, cast(b, y, I64), both);
        both = add(b, node->op == OP_BitwiseOr ? cast(b, x, I64) : sub(b, cast(b, x, I64), both),
                   y_alone);
    }
    return one_value(b, cast(b, both, x->dtype));
}

const Rewrite integer_rewrites[] = {
    {OP_BitwiseAnd, LACKS_OPERATOR, rewrite_bitwise},
    {OP_BitwiseNot, LACKS_OPERATOR, rewrite_bitwise_not},
    {OP_BitwiseOr, LACKS_OPERATOR, rewrite_bitwise},
    {OP_BitwiseXor, LACKS_OPERATOR, rewrite_bitwise},
    {OP_Mod, LACKS_OPERATOR, rewrite_mod},
    {OP_Pow, LACKS_DTYPE, rewrite_integer_pow},
    {OP_Pow, ORT_KERNELS, rewrite_integer_pow},
    {0},
};
