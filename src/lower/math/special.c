/* The gamma function's family, Bessel functions and erfinv, none of which ONNX has. */
#include <math.h>

#include "lower/operands.h"

/* The asymptotic series start this far up, where these Bernoulli numbers give float64's digits. */
enum { SHIFT = 9, TERMS = 6 };
static const double bernoulli[TERMS] = {1. / 6, -1. / 30, 1. / 42, -1. / 30, 5. / 66, -691. / 2730};

/* 0, 1, ..., count - 1, to broadcast along a new last axis of `x`. */
static Value *steps_like(Builder *b, Value *x, int count)
{
    return cast(b, iota(b, int_scalar(b, count)), x->dtype);
}

static Value *shifted(Builder *b, Value *x)
{
    return add(b, unsqueeze(b, x, INTS(-1)), steps_like(b, x, SHIFT));
}

static Value *sum_of_last(Builder *b, Value *x)
{
    return reduce(b, OP_ReduceSum, x, INTS(-1), false);
}

/* The sum over j from 1 of B(2j) / (2j)! * s (s + 1) ... (s + 2j - 2) / z^(2j - 1), by Euler and
 * Maclaurin. For an `s` of 0 the first factor is left out, which gives Stirling's series. */
static Value *series_tail(Builder *b, Value *z, double s)
{
    double coefficients[TERMS];
    double factor = s ? s / 2 : 0.5;
    for (int j = 1; j <= TERMS; j++) {
        coefficients[TERMS - j] = bernoulli[j - 1] * factor;
        factor *= (s + 2 * j - 1) * (s + 2 * j) / ((2 * j + 1) * (2 * j + 2));
    }
    Value *inverse = unary(b, OP_Reciprocal, z);
    return mul(b, inverse, polynomial(b, squared(b, inverse), (Floats){coefficients, TERMS}));
}

static Value *log_gamma(Builder *b, Value *x)
{
    const double half_log_of_two_pi = 0.91893853320467274178;
    Value *is_negative = is_below(b, x, 0);
    Value *a = where(b, is_negative, number_minus(b, 1, x), x);
    Value *z = plus(b, a, SHIFT);
    Value *y = mul(b, plus(b, z, -0.5), plus(b, unary(b, OP_Log, z), -1));
    y = sub(b, y, sum_of_last(b, unary(b, OP_Log, shifted(b, a))));
    y = add(b, y, plus(b, series_tail(b, z, 0), half_log_of_two_pi - 0.5));
    Value *offset = absolute(b, sub(b, x, unary(b, OP_Floor, plus(b, x, 0.5))));
    Value *log_sine = unary(b, OP_Log, over(b, unary(b, OP_Sin, times(b, offset, PI)), PI));
    y = where(b, is_negative, negated(b, add(b, log_sine, y)), y);
    return where(b, is_above(b, a, dtype_highest(x->dtype)), a, y);
}

/* Hurwitz's zeta function of a positive `a`. For an `s` of 1, the negated digamma function. */
static Value *zeta(Builder *b, Value *a, double s)
{
    Value *z = plus(b, a, SHIFT);
    Value *integral =
        s == 1 ? negated(b, unary(b, OP_Log, z)) : over(b, with_number(b, OP_Pow, z, 1 - s), s - 1);
    Value *tail = mul(b, with_number(b, OP_Pow, z, -s), plus(b, series_tail(b, z, s), 0.5));
    return add(b, sum_of_last(b, with_number(b, OP_Pow, shifted(b, a), -s)),
               add(b, integral, tail));
}

/* The terms below 0 mirror those of a positive argument. */
static Value *polygamma(Builder *b, Value *x, int64_t n)
{
    REQUIRE(b, n >= 0 && n <= 170, "n is out of range");
    Value *is_negative = is_below(b, x, 0);
    Value *whole = unary(b, OP_Floor, x);
    Value *fraction = sub(b, x, whole);
    Value *starts = stack(b,
                          VALUES(where(b, is_negative, fraction, x), sub(b, plus(b, whole, 1), x),
                                 number_minus(b, 1, x)),
                          0);
    Value *sums = zeta(b, starts, (double)n + 1);
    Value *mirrored = times(b, sub(b, pick(b, sums, 0, 1), pick(b, sums, 0, 2)), n % 2 ? 1 : -1);
    Value *y = add(b, pick(b, sums, 0, 0), where(b, is_negative, mirrored, scalar_like(b, x, 0)));
    double factor = -1;
    for (int64_t i = 1; i <= n; i++)
        factor *= (double)-i;
    if (n > 0)
        return times(b, y, factor);
    Value *is_nan = is_below(b, x, follows(b, DIGAMMA_OF_0_IS_INFINITE) ? 0 : 1);
    is_nan = logical_and(b, is_nan, with_number(b, OP_Equal, fraction, 0));
    return where(b, is_nan, scalar_like(b, x, NAN), negated(b, y));
}

/* exp(-|x|) times the modified Bessel function of order 0 or 1. Near 0 it is the midpoint rule on
 * Poisson's integral, whose error falls exponentially, and far from 0 Hankel's series. */
static Value *scaled_bessel(Builder *b, Value *x, int order)
{
    enum { POINTS = 20, FAR = 24, FAR_TERMS = 11 };
    Value *size = absolute(b, x);
    Value *angles = times(b, plus(b, steps_like(b, x, POINTS), 0.5), PI / POINTS);
    Value *rates = times(b, squared(b, unary(b, OP_Sin, times(b, angles, 0.5))), -2);
    Value *terms = unary(b, OP_Exp, mul(b, unsqueeze(b, size, INTS(-1)), rates));
    if (order)
        terms = mul(b, terms, squared(b, unary(b, OP_Sin, angles)));
    Value *near = over(b, sum_of_last(b, terms), POINTS);

    double coefficients[FAR_TERMS];
    double term = 1;
    for (int k = 1; k <= FAR_TERMS; k++) {
        coefficients[FAR_TERMS - k] = term;
        term *= ((2 * k - 1) * (2 * k - 1) - 4 * order) / (8.0 * k);
    }
    Value *far = polynomial(b, unary(b, OP_Reciprocal, size), (Floats){coefficients, FAR_TERMS});
    far = divide(b, far, unary(b, OP_Sqrt, times(b, size, 2 * PI)));
    return where(b, is_above(b, size, FAR), order ? mul(b, far, unary(b, OP_Sign, x)) : far,
                 order ? mul(b, near, x) : near);
}

/* erfinv(x) / x is smooth in log(4 - log(1 - x^2)). This least-squares fit is within 1e-6 of it,
 * up to the last float64 below 1. */
static Value *inverse_erf(Builder *b, Value *x)
{
    if (x->dtype == F64)
        diagnose(b->ctx, CODE_PRECISION_LOSS, "erfinv would have the digits of float32");
    Value *room = mul(b, number_minus(b, 1, x), plus(b, x, 1));
    Value *t = plus(b, unary(b, OP_Log, number_minus(b, 4, unary(b, OP_Log, room))), -2.5);
    Floats fit = FLOATS(0.0041668774, -0.0003440277, -0.027247597, 0.006920424, 0.074448764,
                        -0.038000427, -0.10279756, 0.09931013, 0.043980077, -0.12592468, 0.1065818,
                        0.056486584, 0.33252183, 2.1262639, 2.693456);
    return mul(b, x, polynomial(b, t, fit));
}

enum { LOG_GAMMA, POLYGAMMA, INVERSE_ERF, I0_SCALED, I1_SCALED, I0_PLAIN, I1_PLAIN };

static void lower_special(Builder *b, const Op *op)
{
    Value *given = float_arg(b, op, "x");
    Value *x = widened(b, given);
    int form = variant(b).form;
    Value *y = form == LOG_GAMMA     ? log_gamma(b, x)
               : form == POLYGAMMA   ? polygamma(b, x, arg_int(b, op, "n", 0))
               : form == INVERSE_ERF ? inverse_erf(b, x)
                                     : scaled_bessel(b, x, form == I1_SCALED || form == I1_PLAIN);
    if (form >= I0_PLAIN)
        y = mul(b, y, unary(b, OP_Exp, absolute(b, x)));
    result(b, op, 0, cast(b, y, given->dtype));
}

#define SPECIAL(pir_name, legacy_signature, choice)                                                \
    {                                                                                              \
        lower_special, .pir = pir_name "(x)", .legacy = (legacy_signature),                        \
                       .variant.form = (choice), .needs_float32 = true                             \
    }

const Lowering special_lowerings[] = {
    SPECIAL("lgamma|gammaln", "lgamma(x)", LOG_GAMMA),
    SPECIAL("digamma", "digamma(x)", POLYGAMMA),
    SPECIAL("polygamma", "polygamma(x) out", POLYGAMMA),
    SPECIAL("erfinv", "erfinv(x)", INVERSE_ERF),
    SPECIAL("i0", "i0(x) out", I0_PLAIN),
    SPECIAL("i0e", "i0e(x) out", I0_SCALED),
    SPECIAL("i1", "i1(x) out", I1_PLAIN),
    SPECIAL("i1e", "i1e(x) out", I1_SCALED),
    {0},
};
