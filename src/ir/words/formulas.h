/* Mathematical words that both lowerings and rewrites are written with. */
#ifndef P2O_IR_WORDS_FORMULAS_H
#define P2O_IR_WORDS_FORMULAS_H

#include "ir/words/words.h"

#define PI 3.14159265358979323846

Value *absolute(Builder *b, Value *x);
Value *negated(Builder *b, Value *x);
Value *squared(Builder *b, Value *x);
Value *is_below(Builder *b, Value *x, double number);
Value *is_above(Builder *b, Value *x, double number);
Value *is_ordered(Builder *b, Value *x); /* not NaN, by comparisons alone */
/* Whether Paddle's rule for NaN is worth nodes here. From a convolution it is not: one NaN has
 * spoilt the whole result by then, and Paddle's own kernels leave open how. */
bool minds_nan(const Value *x);
Value *clamped(Builder *b, Value *x, double low, double high);
/* float32 for a 16-bit float, which is too coarse for a formula of several steps. */
Value *widened(Builder *b, Value *x);
/* The distance from 1 down to the next smaller number of a float type. */
double unit_roundoff(DType dtype);

Value *rounded_half_away(Builder *b, Value *x); /* from zero, unlike Round */

/* By Horner's rule, from the coefficient of the highest power. */
Value *polynomial(Builder *b, Value *x, Floats coefficients);
/* tanh(x), exp(x) - 1 and log(1 + x), which keep their precision near 0. */
Value *precise_tanh(Builder *b, Value *x);
Value *exp_minus_one(Builder *b, Value *x);
Value *log_one_plus(Builder *b, Value *x);
/* What integer division leaves, with the sign of `x`. */
Value *truncated_remainder(Builder *b, Value *x, Value *y);

/* The indices of an axis, shaped to broadcast along it. */
Value *positions_along(Builder *b, Value *x, int axis);
/* The running results of `op`, Add or Mul, along an axis. */
Value *running(Builder *b, OnnxOp op, Value *x, int axis, bool exclusive, bool reverse);

#endif
