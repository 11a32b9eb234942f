/* Comparisons, selection and integer arithmetic for the opsets that lack them. */
#include "onnx/rewrite_math.h"

#include <math.h>

/* A power of 0 is 1 even for NaN and infinity, which a product with 0 would let through. */
static Values rewrite_where(Builder *b, const Node *node, int opset)
{
    (void)opset;
    Value *condition = node->inputs.v[0];
    Value *x = node->inputs.v[1];
    Value *y = node->inputs.v[2];
    if (x->dtype == BOOL)
        return one_value(b, logical_or(b, logical_and(b, condition, x),
                                       logical_and(b, logical_not(b, condition), y)));
    Value *taken = cast(b, condition, x->dtype);
    Value *left = number_minus(b, 1, taken);
    if (is_float(x->dtype))
        return one_value(b, mul(b, binary(b, OP_Pow, x, taken), binary(b, OP_Pow, y, left)));
    return one_value(b, add(b, mul(b, x, taken), mul(b, y, left)));
}

static Value *is_number(Builder *b, Value *x)
{
    return logical_or(b, is_below(b, x, 1), is_above(b, x, 0));
}

static Values rewrite_is_nan(Builder *b, const Node *node, int opset)
{
    (void)opset;
    return one_value(b, logical_not(b, is_number(b, node->inputs.v[0])));
}

static Values rewrite_is_inf(Builder *b, const Node *node, int opset)
{
    (void)opset;
    Value *x = node->inputs.v[0];
    if (node->attrs.n > 0)
        return NO_VALUES;
    return one_value(b, is_above(b, absolute(b, x), dtype_highest(x->dtype)));
}

/* Neither is below the other, and neither is NaN. */
static Values rewrite_equal(Builder *b, const Node *node, int opset)
{
    (void)opset;
    Value *x = node->inputs.v[0];
    Value *y = node->inputs.v[1];
    if (!is_float(x->dtype))
        return NO_VALUES;
    Value *same = logical_not(b, logical_or(b, less(b, x, y), greater(b, x, y)));
    for (int i = 0; i < 2; i++) {
        Value *comparable = is_number(b, node->inputs.v[i]);
        if (!is_all(b, comparable, 1) || comparable->rank > 0)
            same = logical_and(b, same, comparable);
    }
    return one_value(b, same);
}

static Values rewrite_or_equal(Builder *b, const Node *node, int opset)
{
    (void)opset;
    bool is_less = node->op == OP_LessOrEqual;
    Value *low = node->inputs.v[!is_less];
    Value *high = node->inputs.v[is_less];
    if (is_float(low->dtype))
        return one_value(b, logical_or(b, less(b, low, high), equal(b, low, high)));
    return one_value(b, logical_not(b, greater(b, low, high)));
}

static bool is_exact_in_float64(Builder *b, const Value *x)
{
    double number;
    return x->dtype != I64 || (known_float(b, x, &number) && fabs(number) < 0x1p53);
}

/* Only floats have an order here. The difference of two int64 has the right sign unless it
 * overflows, and then twice the difference of the floats outweighs it. */
static Values rewrite_integer_order(Builder *b, const Node *node, int opset)
{
    (void)opset;
    Value *low = node->inputs.v[node->op == OP_Greater];
    Value *high = node->inputs.v[node->op == OP_Less];
    if (is_float(low->dtype))
        return NO_VALUES;
    if (is_exact_in_float64(b, low) || is_exact_in_float64(b, high))
        return one_value(b, less(b, cast(b, low, F64), cast(b, high, F64)));
    Value *rough = sub(b, cast(b, low, F64), cast(b, high, F64));
    Value *exact = cast(b, sub(b, low, high), F64);
    return one_value(b, is_below(b, add(b, times(b, rough, 2), exact), 0));
}

static Value *extreme_of_two(Builder *b, OnnxOp op, Value *x, Value *y, int opset)
{
    double bound;
    bool is_max = op == OP_Max;
    if (x->dtype == F32 && opset < 8 && y->rank == 0 && known_float(b, y, &bound))
        return clamped(b, x, is_max ? bound : -INFINITY, is_max ? INFINITY : bound);
    Value *takes_x = is_max ? greater(b, x, y) : less(b, x, y);
    if (is_float(x->dtype))
        takes_x = logical_or(b, takes_x, unary(b, OP_IsNaN, x));
    return where(b, takes_x, x, y);
}

/* Min and Max broadcast from opset 8, and take integers from 12. */
static Values rewrite_extreme(Builder *b, const Node *node, int opset)
{
    Value *x = node->inputs.v[0];
    bool fits = is_float(x->dtype) && (x->dtype != F64 || has_kernel(node->op, F64, opset));
    for (int i = 1; i < node->inputs.n && opset < 8; i++)
        fits = fits && same_shape(x, node->inputs.v[i]);
    if (fits)
        return NO_VALUES;
    for (int i = 1; i < node->inputs.n; i++)
        x = extreme_of_two(b, node->op, x, node->inputs.v[i], opset);
    return one_value(b, x);
}

/* Clip has float32 attributes for bounds up to opset 10, and takes integers from 12. */
static Values rewrite_clip(Builder *b, const Node *node, int opset)
{
    Value *x = node->inputs.v[0];
    Value *low = input_of(node, 1);
    Value *high = input_of(node, 2);
    double bound;
    bool is_fixed =
        (!low || known_float(b, low, &bound)) && (!high || known_float(b, high, &bound));
    if (is_float(x->dtype) && x->dtype != F64 && (is_fixed || opset >= 11))
        return NO_VALUES;
    if (low)
        x = maximum(b, x, low);
    return one_value(b, high ? minimum(b, x, high) : x);
}

static Values rewrite_relu(Builder *b, const Node *node, int opset)
{
    Value *x = node->inputs.v[0];
    if (!is_integer(x->dtype) || has_kernel(OP_Relu, x->dtype, opset))
        return NO_VALUES;
    return one_value(b, with_number(b, OP_Max, x, 0));
}

/* A float's remainder cannot be had exactly from a rounded quotient. */
static Values rewrite_mod(Builder *b, const Node *node, int opset)
{
    (void)opset;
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
static Values rewrite_integer_pow(Builder *b, const Node *node, int opset)
{
    Value *x = node->inputs.v[0];
    Value *y = node->inputs.v[1];
    int64_t exponent;
    if (is_float(x->dtype))
        return NO_VALUES;
    if (y->rank > x->rank || is_float(y->dtype) || !known_int(b, y, &exponent) || exponent < 1) {
        if (opset >= 12)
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

static Values rewrite_bitwise_not(Builder *b, const Node *node, int opset)
{
    (void)opset;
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
static Values rewrite_bitwise(Builder *b, const Node *node, int opset)
{
    (void)opset;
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

static Values rewrite_cumsum(Builder *b, const Node *node, int opset)
{
    (void)opset;
    Value *x = node->inputs.v[0];
    int64_t axis;
    if (!known_int(b, node->inputs.v[1], &axis))
        return NO_VALUES;
    return one_value(b, running(b, OP_Add, x, axis_index(b, axis, x->rank),
                                node_int(node, "exclusive", 0), node_int(node, "reverse", 0)));
}

static Values rewrite_gemm(Builder *b, const Node *node, int opset)
{
    (void)opset;
    Value *x = node->inputs.v[0];
    if (input_of(node, 2))
        return NO_VALUES;
    Value *zero = float_vector(b, x->dtype, FLOATS(0));
    return one_value(b, emit(b, OP_Gemm, VALUES(x, node->inputs.v[1], zero), node->attrs));
}

/* The nodes are right, and nothing else in ONNX draws random numbers. */
static Values warn_of_missing_generator(Builder *b, const Node *node, int opset)
{
    if (opset >= 22)
        warn_user(b->ctx, CODE_RUN_TIME_LIMIT, "ONNX Runtime can run %s only up to opset 21",
                  operator_name(node->op));
    return NO_VALUES;
}

/* ONNX Runtime's optimizer turns 1 / x * y into y / x, even for integers. */
static Values hide_integer_reciprocal(Builder *b, const Node *node, int opset)
{
    (void)opset;
    Value *one = input_of(node, 0);
    Value *x = input_of(node, 1);
    if (is_float(x->dtype) || !is_all(b, one, 1))
        return NO_VALUES;
    /* 2 / x / 2 truncates to the same, and cannot overflow. */
    return one_value(b, over(b, divide(b, plus(b, one, 1), x), 2));
}

/* ONNX Runtime's optimizer fails on merging a Relu into a Clip of float64 or integers. */
static Values clip_after_relu(Builder *b, const Node *node, int opset)
{
    (void)opset;
    Value *x = input_of(node, 0);
    if (!made_by(x, OP_Relu) || x->dtype == F32 || x->dtype == F16 || !input_of(node, 1))
        return NO_VALUES;
    x = maximum(b, x, input_of(node, 1));
    return one_value(b, input_of(node, 2) ? minimum(b, x, input_of(node, 2)) : x);
}

/* ONNX Runtime's optimizer finds a layer norm by its Pow, and then loses a float64 epsilon. */
static Values square_by_product(Builder *b, const Node *node, int opset)
{
    (void)opset;
    Value *x = input_of(node, 0);
    if (x->dtype != F64 || !is_all(b, input_of(node, 1), 2) || !same_shape(x, node->outputs.v[0]))
        return NO_VALUES;
    return one_value(b, squared(b, x));
}

const Rewrite math_rewrites[] = {
    {OP_Pow, EVERY_OPSET, square_by_product},
    {OP_Clip, EVERY_OPSET, clip_after_relu},
    {OP_Div, EVERY_OPSET, hide_integer_reciprocal},
    {OP_Where, 9, rewrite_where},
    {OP_IsNaN, 9, rewrite_is_nan},
    {OP_IsInf, 10, rewrite_is_inf},
    {OP_Equal, 11, rewrite_equal},
    {OP_LessOrEqual, 12, rewrite_or_equal},
    {OP_GreaterOrEqual, 12, rewrite_or_equal},
    {OP_Less, 9, rewrite_integer_order},
    {OP_Greater, 9, rewrite_integer_order},
    {OP_Min, 12, rewrite_extreme},
    {OP_Max, 12, rewrite_extreme},
    {OP_Clip, 12, rewrite_clip},
    {OP_Relu, EVERY_OPSET, rewrite_relu},
    {OP_Mod, 10, rewrite_mod},
    {OP_Pow, EVERY_OPSET, rewrite_integer_pow},
    {OP_BitwiseNot, 18, rewrite_bitwise_not},
    {OP_BitwiseAnd, 18, rewrite_bitwise},
    {OP_BitwiseOr, 18, rewrite_bitwise},
    {OP_BitwiseXor, 18, rewrite_bitwise},
    {OP_CumSum, 11, rewrite_cumsum},
    {OP_Gemm, 11, rewrite_gemm},
    {OP_Einsum, 12, rewrite_einsum},
    {OP_DFT, EVERY_OPSET, rewrite_dft},
    {OP_Erf, 9, rewrite_function},
    {OP_Acosh, EVERY_OPSET, rewrite_function},
    {OP_Asinh, EVERY_OPSET, rewrite_function},
    {OP_Atanh, EVERY_OPSET, rewrite_function},
    {OP_Ceil, EVERY_OPSET, rewrite_function},
    {OP_Celu, EVERY_OPSET, rewrite_function},
    {OP_Cos, EVERY_OPSET, rewrite_function},
    {OP_Cosh, EVERY_OPSET, rewrite_function},
    {OP_Elu, EVERY_OPSET, rewrite_function},
    {OP_Floor, EVERY_OPSET, rewrite_function},
    {OP_Gelu, EVERY_OPSET, rewrite_function},
    {OP_HardSigmoid, EVERY_OPSET, rewrite_function},
    {OP_HardSwish, EVERY_OPSET, rewrite_function},
    {OP_LeakyRelu, EVERY_OPSET, rewrite_function},
    {OP_Mish, EVERY_OPSET, rewrite_function},
    {OP_Round, EVERY_OPSET, rewrite_function},
    {OP_Selu, EVERY_OPSET, rewrite_function},
    {OP_Shrink, EVERY_OPSET, rewrite_function},
    {OP_Sign, EVERY_OPSET, rewrite_function},
    {OP_Sinh, EVERY_OPSET, rewrite_function},
    {OP_Softplus, EVERY_OPSET, rewrite_function},
    {OP_Softsign, EVERY_OPSET, rewrite_function},
    {OP_Tan, EVERY_OPSET, rewrite_function},
    {OP_ThresholdedRelu, EVERY_OPSET, rewrite_function},
    {OP_Multinomial, EVERY_OPSET, warn_of_missing_generator},
    {OP_RandomNormal, EVERY_OPSET, warn_of_missing_generator},
    {OP_RandomNormalLike, EVERY_OPSET, warn_of_missing_generator},
    {OP_RandomUniform, EVERY_OPSET, warn_of_missing_generator},
    {OP_RandomUniformLike, EVERY_OPSET, warn_of_missing_generator},
    {0},
};
