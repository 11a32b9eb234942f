/* Reductions where a runtime's own node does not give Paddle's number. */
#include "lower/reduce/exact.h"

/* Sizes, indices and counts are far below 2^53, up to which runtimes reduce integers exactly. */
static bool may_be_huge(const Value *x)
{
    const Node *widening = made_by(x, OP_Cast);
    return x->dtype == I64 && !x->is_size && !x->contents &&
           (!widening || is_float(widening->inputs.v[0]->dtype));
}

/* Adds up three parts of each number apart. Only an axis of 2^31 makes one of those sums large. */
Value *exact_sum(Builder *b, OnnxOp op, Value *x, Ints axes, bool keep_dims)
{
    const double unit = 0x1p22;
    if (!may_be_huge(x) || !axes.n)
        return reduce(b, op, x, axes, keep_dims);
    Value *sum = NULL;
    double place = 1;
    for (int i = 0; i < 3; i++, place *= unit) {
        Value *higher = i < 2 ? over(b, x, unit) : NULL;
        Value *part = higher ? sub(b, x, times(b, higher, unit)) : x;
        part = times(b, reduce(b, op, part, axes, keep_dims), place);
        sum = sum ? add(b, sum, part) : part;
        x = higher;
    }
    return sum;
}

Value *exact_product(Builder *b, OnnxOp op, Value *x, Ints axes, bool keep_dims)
{
    if (!may_be_huge(x))
        return reduce(b, op, x, axes, keep_dims);
    for (int i = 0; i < axes.n; i++) {
        x = pad_axis(b, x, axes.v[i], 1, 0, int_scalar(b, 1));
        x = gather(b, running(b, OP_Mul, x, (int)axes.v[i], false, false), VECTOR(b, -1),
                   axes.v[i]);
    }
    return keep_dims ? x : squeeze(b, x, axes);
}

/* Left open: NaN in Paddle 2's `max` and `min`, in max pools and in `relu`. The runtime decides
 * whether it is passed on. Why: ONNX does not define it. In Paddle the place of the NaN decides,
 * but for `relu`, which gives 0. */
/* Runtimes pass over NaN. A sum of magnitudes is NaN just where there is one. */
Value *extreme_or_nan(Builder *b, OnnxOp op, Value *x, Ints axes, bool keep_dims)
{
    Value *y = reduce(b, op, x, axes, keep_dims);
    if (!axes.n || !minds_nan(x) || !follows(b, MAX_PROPAGATES_NAN))
        return y;
    Value *total = reduce(b, OP_ReduceL1, x, axes, keep_dims);
    return where(b, unary(b, OP_IsNaN, total), total, y);
}

/* Runtimes give 0 for the mean of nothing, and Paddle 3 gives 0 / 0. Paddle 2 rejects it. */
Value *mean_or_nan(Builder *b, OnnxOp op, Value *x, Ints axes, bool keep_dims)
{
    Value *y = reduce(b, op, x, axes, keep_dims);
    for (int i = 0; i < axes.n && is_float(x->dtype); i++) {
        if (!may_be_empty(b, x, (int)axes.v[i]))
            continue;
        Value *one_if_filled = cast(b, cast(b, size_of(b, x, axes.v[i]), BOOL), x->dtype);
        y = divide(b, y, one_if_filled);
    }
    return y;
}
