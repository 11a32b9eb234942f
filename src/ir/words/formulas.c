#include "ir/words/formulas.h"

Value *absolute(Builder *b, Value *x)
{
    return unary(b, OP_Abs, x);
}

Value *negated(Builder *b, Value *x)
{
    return unary(b, OP_Neg, x);
}

Value *squared(Builder *b, Value *x)
{
    return mul(b, x, x);
}

Value *is_below(Builder *b, Value *x, double number)
{
    return with_number(b, OP_Less, x, number);
}

Value *is_above(Builder *b, Value *x, double number)
{
    return with_number(b, OP_Greater, x, number);
}

Value *clamped(Builder *b, Value *x, double low, double high)
{
    return clip(b, x, scalar_like(b, x, low), scalar_like(b, x, high));
}

Value *widened(Builder *b, Value *x)
{
    return x->dtype == F16 || x->dtype == BF16 ? cast(b, x, F32) : x;
}

double unit_roundoff(DType dtype)
{
    return dtype == F64 ? 0x1p-53 : 0x1p-24;
}

/* Adding a whole half would round the float just under 0.5 up. */
Value *rounded_half_away(Builder *b, Value *x)
{
    Value *wide = widened(b, x);
    Value *raised = plus(b, absolute(b, wide), 0.5 - unit_roundoff(wide->dtype) / 2);
    return cast(b, mul(b, unary(b, OP_Sign, wide), unary(b, OP_Floor, raised)), x->dtype);
}

Value *polynomial(Builder *b, Value *x, Floats coefficients)
{
    Value *sum = times(b, x, coefficients.v[0]);
    for (int i = 1; i < coefficients.n - 1; i++)
        sum = mul(b, plus(b, sum, coefficients.v[i]), x);
    return plus(b, sum, coefficients.v[coefficients.n - 1]);
}

/* Some runtimes make it of exponentials, which cancel near 0. */
Value *precise_tanh(Builder *b, Value *x)
{
    Value *y = unary(b, OP_Tanh, x);
    if (x->dtype == F64)
        return y;
    Value *series = mul(b, x, polynomial(b, squared(b, x), FLOATS(2.0 / 15, -1.0 / 3, 1)));
    return where(b, is_below(b, absolute(b, x), 0.1), series, y);
}

Value *exp_minus_one(Builder *b, Value *x)
{
    return mul(b, precise_tanh(b, times(b, x, 0.5)), plus(b, unary(b, OP_Exp, x), 1));
}

Value *log_one_plus(Builder *b, Value *x)
{
    Value *is_small = is_below(b, absolute(b, x), x->dtype == F64 ? 1e-4 : 0.02);
    Value *series = polynomial(b, x, FLOATS(1.0 / 3, -0.5, 1, 0));
    return where(b, is_small, series, unary(b, OP_Log, plus(b, x, 1)));
}

Value *truncated_remainder(Builder *b, Value *x, Value *y)
{
    return sub(b, x, mul(b, divide(b, x, y), y));
}

Value *positions_along(Builder *b, Value *x, int axis)
{
    return along_axis(b, iota(b, size_of(b, x, axis)), axis, x->rank);
}

typedef struct {
    OnnxOp op;
    Value *x;
    int axis;
    bool exclusive;
    bool reverse;
} Running;

static double neutral_element(const Running *run)
{
    return run->op == OP_Mul;
}

static Value *joined_in_order(Builder *b, const Running *run, Value *earlier, Value *later)
{
    return concat(b, run->reverse ? VALUES(later, earlier) : VALUES(earlier, later), run->axis);
}

/* The elements `from` up to `to`, counted in the direction of the run. */
static Value *stretch(Builder *b, const Running *run, Value *x, int64_t from, int64_t to)
{
    int64_t size = x->dims[run->axis];
    return slice_axis(b, x, run->axis, run->reverse ? size - to : from,
                      run->reverse ? size - from : to);
}

/* Each pass doubles the number of elements that a result covers, so no loop is needed. */
static Value *running_by_doubling(Builder *b, const Running *run)
{
    Value *x = run->x;
    int64_t size = x->dims[run->axis];
    if (run->exclusive) {
        Value *first = full_like(b, stretch(b, run, x, 0, 1), neutral_element(run));
        x = size == 1 ? first : joined_in_order(b, run, first, stretch(b, run, x, 0, size - 1));
    }
    for (int64_t reach = 1; reach < size; reach *= 2) {
        Value *rest = binary(b, run->op, stretch(b, run, x, reach, size),
                             stretch(b, run, x, 0, size - reach));
        x = joined_in_order(b, run, stretch(b, run, x, 0, reach), rest);
    }
    return x;
}

static Trip running_trip(Builder *b, Value *index, Values carried, const void *data)
{
    const Running *run = data;
    if (run->reverse)
        index = sub(b, plus(b, size_of(b, run->x, 0), -1), index);
    Value *next = binary(b, run->op, carried.v[0], gather(b, run->x, index, 0));
    Values scanned = clone_values(b, VALUES(run->exclusive ? carried.v[0] : next, index));
    scanned.n = run->reverse ? 2 : 1;
    return (Trip){NULL, clone_values(b, VALUES(next)), scanned};
}

static Value *running_by_loop(Builder *b, Running run)
{
    run.x = move_axis(b, run.x, run.axis, 0);
    Value *neutral = scalar_like(b, run.x, neutral_element(&run));
    Value *start = full(b, sizes_of(b, run.x, 1, run.x->rank), neutral);
    Values ends = loop(b, size_of(b, run.x, 0), NULL, VALUES(start), running_trip, &run);
    Value *rows = run.reverse ? gather(b, ends.v[1], ends.v[2], 0) : ends.v[1];
    /* After no trips, a runtime cannot know the sizes of the other axes. */
    return move_axis(b, reshape_exactly(b, rows, shape_of(b, run.x)), 0, run.axis);
}

Value *running(Builder *b, OnnxOp op, Value *x, int axis, bool exclusive, bool reverse)
{
    Running run = {op, x, axis, exclusive, reverse};
    Dim size = dim_at(b, x, axis);
    if (size == 0)
        return x;
    return is_known(size) ? running_by_doubling(b, &run) : running_by_loop(b, run);
}

Value *is_ordered(Builder *b, Value *x)
{
    return logical_or(b, is_below(b, x, 1), is_above(b, x, 0));
}

/* Left open: NaN, or a batch of no images, after a convolution. Reductions and sorts there may skip
 * the NaN, and an empty batch may stop the run. Why: ONNX does not define either, and tests for
 * them would slow every convolution network. */
bool minds_nan(const Value *x)
{
    return is_float(x->dtype) && !x->follows_conv;
}
