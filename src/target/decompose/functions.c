/* Real functions and activations, written with simpler ones. */
#include "target/rewrite.h"

#define LOG_OF_2 0.69314718055994530942

/* The trapezoid rule on erf's Fourier integral, which with a step of 1/4 is within float64's
 * precision up to 6, where erf has become 1. */
static Value *wide_error_function(Builder *b, Value *x)
{
    enum { TERMS = 24 };
    x = clamped(b, x, -6, 6);
    Value *counts = cast(b, plus(b, iota(b, int_scalar(b, TERMS)), 1), F64);
    Value *weights = divide(b, unary(b, OP_Exp, times(b, squared(b, counts), -1.0 / 16)), counts);
    Value *waves = unary(b, OP_Sin, mul(b, unsqueeze(b, x, INTS(x->rank)), times(b, counts, 0.5)));
    Value *sum = reduce(b, OP_ReduceSum, mul(b, waves, weights), INTS(-1), false);
    return clamped(b, times(b, add(b, sum, times(b, x, 0.25)), 2 / PI), -1, 1);
}

/* Corrects the float32 angle by the tangent of what it misses, which is too small to differ. */
static Value *wide_arctangent(Builder *b, Value *x)
{
    Value *rough = cast(b, unary(b, OP_Atan, cast(b, x, F32)), F64);
    Value *sine = unary(b, OP_Sin, rough);
    Value *cosine = unary(b, OP_Cos, rough);
    x = clamped(b, x, -1e150, 1e150);
    return add(b, rough,
               divide(b, sub(b, mul(b, x, cosine), sine), add(b, cosine, mul(b, x, sine))));
}

/* A fitted polynomial up to 1, within float32's precision, and beyond it the same of 1 / x. */
static Value *arctangent(Builder *b, Value *x)
{
    if (x->dtype == F64)
        return wide_arctangent(b, x);
    Value *size = absolute(b, x);
    Value *bounded = clamped(b, x, -1, 1);
    Value *small = divide(b, bounded, with_number(b, OP_Max, size, 1));
    Floats odd = FLOATS(0.00278170789, -0.0157938357, 0.0422410353, -0.0746577875, 0.106226535,
                        -0.141989198, 0.199920174, -0.33333044, 1);
    Value *angle = mul(b, polynomial(b, squared(b, small), odd), small);
    return where(b, is_above(b, size, 1), sub(b, times(b, bounded, PI / 2), angle), angle);
}

static Value *arcsine(Builder *b, Value *x)
{
    Value *cosine = unary(b, OP_Sqrt, mul(b, number_minus(b, 1, x), plus(b, x, 1)));
    return unary(b, OP_Atan, divide(b, x, cosine));
}

static Value *arccosine(Builder *b, Value *x)
{
    Value *of_half = unary(b, OP_Sqrt, divide(b, number_minus(b, 1, x), plus(b, x, 1)));
    return times(b, unary(b, OP_Atan, of_half), 2);
}

/* A rational function that is within float32's precision of erf, which is 1 from 4 on. */
static Value *error_function(Builder *b, Value *x)
{
    if (x->dtype == F64)
        return wide_error_function(b, x);
    x = clamped(b, x, -4, 4);
    Value *square = squared(b, x);
    Floats odd = FLOATS(-2.72614225801306e-10, 2.77068142495902e-08, -2.10102402082508e-06,
                        -5.69250639462346e-05, -7.34990630326855e-04, -2.95459980854025e-03,
                        -1.60960333262415e-02);
    Floats even = FLOATS(-1.45660718464996e-05, -2.13374055278905e-04, -1.68282697438203e-03,
                         -7.37332916720468e-03, -1.42647390514189e-02);
    return divide(b, mul(b, polynomial(b, square, odd), x), polynomial(b, square, even));
}

/* In the order of nodes that runtimes recognise and fuse. */
static Value *gelu(Builder *b, const Node *node, Value *x)
{
    Value *curve;
    if (same_text(node_string(node, "approximate", "none"), "tanh")) {
        Value *cubic = add(b, x, times(b, with_number(b, OP_Pow, x, 3), 0.044715));
        curve = unary(b, OP_Tanh, times(b, cubic, 0.79788456080286535588));
    } else {
        curve = unary(b, OP_Erf, over(b, x, 1.41421356237309504880));
    }
    return times(b, mul(b, x, plus(b, curve, 1)), 0.5);
}

/* Halving inside the exponent keeps results near the largest float finite. */
static Value *hyperbolic_cosine(Builder *b, Value *x)
{
    Value *half = unary(b, OP_Exp, plus(b, absolute(b, x), -LOG_OF_2));
    return add(b, half, divide(b, scalar_like(b, x, 0.25), half));
}

/* Before the square can overflow, this has become log(2x). */
static Value *area_sine(Builder *b, Value *x)
{
    Value *size = absolute(b, x);
    Value *square = squared(b, x);
    Value *excess = divide(b, square, plus(b, unary(b, OP_Sqrt, plus(b, square, 1)), 1));
    Value *magnitude = where(b, is_above(b, size, 1e9), plus(b, unary(b, OP_Log, size), LOG_OF_2),
                             log_one_plus(b, add(b, size, excess)));
    return mul(b, magnitude, unary(b, OP_Sign, x));
}

static Value *area_cosine(Builder *b, Value *x)
{
    Value *root = mul(b, unary(b, OP_Sqrt, plus(b, x, -1)), unary(b, OP_Sqrt, plus(b, x, 1)));
    return unary(b, OP_Log, add(b, x, root));
}

static Value *area_tangent(Builder *b, Value *x)
{
    return times(b, sub(b, log_one_plus(b, x), log_one_plus(b, negated(b, x))), 0.5);
}

static Value *exponential_unit(Builder *b, Value *x, double alpha, double width)
{
    Value *scaled = width == 1 ? x : over(b, x, width);
    return where(b, is_below(b, x, 0), times(b, plus(b, unary(b, OP_Exp, scaled), -1), alpha), x);
}

static Value *continuous_exponential_unit(Builder *b, Value *x, double alpha)
{
    return alpha == 1 ? unary(b, OP_Elu, x) : exponential_unit(b, x, alpha, alpha);
}

static Value *hard_swish(Builder *b, Value *x)
{
    Attrs line = ATTRS(attr_float("alpha", 1.0 / 6), attr_float("beta", 0.5));
    return mul(b, x, emit(b, OP_HardSigmoid, VALUES(x), line));
}

static Value *softplus(Builder *b, Value *x)
{
    Value *tail = unary(b, OP_Exp, negated(b, absolute(b, x)));
    return add(b, unary(b, OP_Relu, x), log_one_plus(b, tail));
}

static Value *shrink(Builder *b, Value *x, double threshold, double bias)
{
    if (bias == threshold)
        return sub(b, x, clamped(b, x, -threshold, threshold));
    Value *moved = sub(b, x, times(b, unary(b, OP_Sign, x), bias));
    return where(b, is_above(b, absolute(b, x), threshold), moved, scalar_like(b, x, 0));
}

static Value *sign(Builder *b, Value *x)
{
    return sub(b, cast(b, is_above(b, x, 0), x->dtype), cast(b, is_below(b, x, 0), x->dtype));
}

/* Floats too large for int64 are whole already. */
static Value *floor_through_integers(Builder *b, Value *x)
{
    Value *whole = cast(b, cast(b, x, I64), x->dtype);
    Value *below = sub(b, whole, cast(b, greater(b, whole, x), x->dtype));
    return where(b, is_below(b, absolute(b, x), 0x1p53), below, x);
}

/* On a tie, the sign is 0 and an odd number goes up. */
static Value *round_to_even(Builder *b, Value *x)
{
    Value *below = unary(b, OP_Floor, x);
    Value *half = times(b, below, 0.5);
    Value *half_if_odd = sub(b, half, unary(b, OP_Floor, half));
    Value *side = sign(b, plus(b, sub(b, x, below), -0.5));
    return add(b, below, cast(b, is_above(b, add(b, side, half_if_odd), 0), x->dtype));
}

static Value *formula(Builder *b, const Node *node, Value *x)
{
    double alpha = node_float(node, "alpha", 1);
    switch (node->op) {
    case OP_Acos: return arccosine(b, x);
    case OP_Asin: return arcsine(b, x);
    case OP_Atan: return arctangent(b, x);
    case OP_Acosh: return area_cosine(b, x);
    case OP_Asinh: return area_sine(b, x);
    case OP_Atanh: return area_tangent(b, x);
    case OP_Ceil: return negated(b, unary(b, OP_Floor, negated(b, x)));
    case OP_Celu: return continuous_exponential_unit(b, x, alpha);
    case OP_Cos: return unary(b, OP_Sin, plus(b, x, PI / 2));
    case OP_Cosh: return hyperbolic_cosine(b, x);
    case OP_Elu: return exponential_unit(b, x, alpha, 1);
    case OP_Floor: return floor_through_integers(b, x);
    case OP_Gelu: return gelu(b, node, x);
    case OP_HardSigmoid:
        x = times(b, x, node_float(node, "alpha", 0.2F));
        return clamped(b, plus(b, x, node_float(node, "beta", 0.5)), 0, 1);
    case OP_HardSwish: return hard_swish(b, x);
    case OP_LeakyRelu:
        return where(b, is_below(b, x, 0), times(b, x, node_float(node, "alpha", 0.01F)), x);
    case OP_Mish: return mul(b, x, unary(b, OP_Tanh, unary(b, OP_Softplus, x)));
    case OP_Round: return round_to_even(b, x);
    case OP_Selu:
        x = exponential_unit(b, x, node_float(node, "alpha", 1.67326319F), 1);
        return times(b, x, node_float(node, "gamma", 1.05070102F));
    case OP_Shrink:
        return shrink(b, x, node_float(node, "lambd", 0.5), node_float(node, "bias", 0));
    case OP_Sign: return sign(b, x);
    case OP_Sinh: return mul(b, precise_tanh(b, x), hyperbolic_cosine(b, x));
    case OP_Softplus: return softplus(b, x);
    case OP_Softsign: return divide(b, x, plus(b, absolute(b, x), 1));
    case OP_Tan: return divide(b, unary(b, OP_Sin, x), unary(b, OP_Cos, x));
    case OP_ThresholdedRelu: return where(b, is_above(b, x, alpha), x, scalar_like(b, x, 0));
    case OP_Erf: return error_function(b, x);
    default: fail(b->ctx, CODE_INTERNAL_ERROR, "%s has no formula", operator_name(node->op));
    }
}

static Values rewrite_function(Builder *b, const Node *node, const Target *target)
{
    Value *x = node->inputs.v[0];
    if (!lacks_exactly(b, target, node))
        return NO_VALUES;
    /* Activations keep a 16-bit type, as a model that was trained in it would. */
    bool is_short = node->op == OP_HardSwish || node->op == OP_Gelu || node->op == OP_Mish;
    return one_value(b, cast(b, formula(b, node, is_short ? x : widened(b, x)), x->dtype));
}

const Rewrite function_rewrites[] = {
    {OP_Acos, LACKS_OPERATOR | LACKS_DTYPE, rewrite_function},
    {OP_Asin, LACKS_OPERATOR | LACKS_DTYPE, rewrite_function},
    {OP_Atan, LACKS_OPERATOR | LACKS_DTYPE, rewrite_function},
    {OP_Erf, LACKS_OPERATOR | LACKS_DTYPE, rewrite_function},
    {OP_Acosh, LACKS_OPERATOR | LACKS_DTYPE, rewrite_function},
    {OP_Asinh, LACKS_OPERATOR | LACKS_DTYPE, rewrite_function},
    {OP_Atanh, LACKS_OPERATOR | LACKS_DTYPE, rewrite_function},
    {OP_Ceil, LACKS_OPERATOR | LACKS_DTYPE, rewrite_function},
    {OP_Celu, LACKS_OPERATOR | LACKS_DTYPE, rewrite_function},
    {OP_Cos, LACKS_OPERATOR | LACKS_DTYPE, rewrite_function},
    {OP_Cosh, LACKS_OPERATOR | LACKS_DTYPE, rewrite_function},
    {OP_Elu, LACKS_OPERATOR | LACKS_DTYPE, rewrite_function},
    {OP_Floor, LACKS_OPERATOR | LACKS_DTYPE, rewrite_function},
    {OP_Gelu, LACKS_OPERATOR | LACKS_DTYPE, rewrite_function},
    {OP_HardSigmoid, LACKS_OPERATOR | LACKS_DTYPE, rewrite_function},
    {OP_HardSwish, LACKS_OPERATOR | LACKS_DTYPE, rewrite_function},
    {OP_LeakyRelu, LACKS_OPERATOR | LACKS_DTYPE, rewrite_function},
    {OP_Mish, LACKS_OPERATOR | LACKS_DTYPE, rewrite_function},
    {OP_Round, LACKS_OPERATOR | LACKS_DTYPE, rewrite_function},
    {OP_Selu, LACKS_OPERATOR | LACKS_DTYPE, rewrite_function},
    {OP_Shrink, LACKS_OPERATOR | LACKS_DTYPE, rewrite_function},
    {OP_Sign, LACKS_OPERATOR | LACKS_DTYPE, rewrite_function},
    {OP_Sinh, LACKS_OPERATOR | LACKS_DTYPE, rewrite_function},
    {OP_Softplus, LACKS_OPERATOR | LACKS_DTYPE, rewrite_function},
    {OP_Softsign, LACKS_OPERATOR | LACKS_DTYPE, rewrite_function},
    {OP_Tan, LACKS_OPERATOR | LACKS_DTYPE, rewrite_function},
    {OP_ThresholdedRelu, LACKS_OPERATOR | LACKS_DTYPE, rewrite_function},
    {0},
};
