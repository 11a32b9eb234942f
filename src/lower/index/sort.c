/* Operators that order or search. */
#include <math.h>

#include "ir/words/formulas.h"
#include "lower/sizes.h"

/* Paddle puts NaN above infinity, and ONNX leaves its place open. */
static Values sorted_with_nan(Builder *b, Value *x, Value *k, int64_t axis, bool largest)
{
    if (!is_float(x->dtype))
        return top_k(b, x, k, axis, largest);
    Value *finite = with_number(b, OP_Min, x, dtype_highest(x->dtype));
    Value *keys = where(b, unary(b, OP_IsNaN, x), scalar_like(b, x, INFINITY), finite);
    Value *order = top_k(b, keys, k, axis, largest).v[1];
    return clone_values(b, VALUES(gather_elements(b, x, order, axis), order));
}

/* Gives the values and their indices. Without `k`, it sorts the whole axis. */
static void give_top(Builder *b, const Op *op, Value *k, bool largest)
{
    Value *x = arg(b, op, "x");
    int axis = arg_axis(b, op, "axis", x->rank, -1);
    Values top = VALUES(x, int_scalar(b, 0));
    if (x->rank > 0)
        top = k && !minds_nan(x)
                  ? top_k(b, x, k, axis, largest)
                  : sorted_with_nan(b, x, k ? k : size_of(b, x, axis), axis, largest);
    for (int i = 0; i < top.n; i++)
        result(b, op, i, top.v[i]);
}

/* Left open: ties in `topk` and `argsort`. The lower index comes first. Why: Paddle's sort is not
 * stable. */
static void lower_top_k(Builder *b, const Op *op)
{
    Value *k = arg_scalar(b, op, "k", I64, 1);
    give_top(b, op, k, arg_bool(b, op, "largest", true));
}

static void lower_argsort(Builder *b, const Op *op)
{
    give_top(b, op, NULL, arg_bool(b, op, "descending", false));
}

static void lower_kthvalue(Builder *b, const Op *op)
{
    Value *x = arg(b, op, "x");
    int axis = arg_axis(b, op, "axis", x->rank, -1);
    int64_t k = arg_int(b, op, "k", 1);
    bool keep_dim = arg_bool(b, op, "keepdim", false) && x->rank > 0;
    REQUIRE(b, k > 0, "k must be positive");
    Values top = sorted_with_nan(b, x->rank ? x : as_vector(b, x), int_scalar(b, k), axis, false);
    for (int i = 0; i < top.n; i++)
        result(b, op, i,
               gather(b, top.v[i], keep_dim ? VECTOR(b, k - 1) : int_scalar(b, k - 1), axis));
}

static void lower_searchsorted(Builder *b, const Op *op)
{
    Value *sorted = arg(b, op, "sorted_sequence");
    Value *values = arg(b, op, "values");
    if (sorted->dtype != values->dtype) {
        DType common = is_float(sorted->dtype) || is_float(values->dtype) ? F64 : I64;
        sorted = cast(b, sorted, common);
        values = cast(b, values, common);
    }
    Value *places = count_before(b, sorted, values, arg_bool(b, op, "right", false));
    if (is_float(values->dtype)) {
        /* Paddle puts NaN and both infinities last. Only they differ from themselves by NaN. */
        Value *is_odd = unary(b, OP_IsNaN, sub(b, values, values));
        places = where(b, is_odd, cast(b, size_of(b, sorted, -1), I32), places);
    }
    result(b, op, 0, cast(b, places, arg_bool(b, op, "out_int32", false) ? I32 : I64));
}

/* Of an even count, "min" takes the lower of the middle two and "avg" their mean. */
static void lower_median(Builder *b, const Op *op)
{
    Value *given = arg(b, op, "x");
    Ints axes = arg_axes(b, op, "axis", given);
    if (axes.n > 1 || wants_result(b, op, 1))
        REFUSE(b, "only the values along one axis or all are supported");
    bool is_whole = !axes.n || !given->rank;
    Value *x = is_whole ? as_vector(b, given) : given;
    int axis = is_whole ? 0 : (int)axes.v[0];
    Value *size = sizes_of(b, x, axis, axis + 1);
    Value *sorted = top_k(b, x, size, axis, false).v[0];
    Value *median = gather(b, sorted, over(b, plus(b, size, -1), 2), axis);
    if (!arg_choice(b, op, "mode", "avg|min"))
        median = times(b, add(b, median, gather(b, sorted, over(b, size, 2), axis)), 0.5);
    if (is_float(x->dtype)) {
        Value *only_nan = where(b, unary(b, OP_IsNaN, x), x, scalar_like(b, x, 0));
        median = add(b, median, reduce(b, OP_ReduceSum, only_nan, INTS(axis), true));
    }
    bool keep_dims = arg_bool(b, op, "keepdim", true);
    median = is_whole || !keep_dims ? squeeze(b, median, INTS(axis)) : median;
    result(b, op, 0, keep_dims ? with_rank(b, median, given->rank) : median);
}

/* The middle of the elements that are not NaN. Of none, the first NaN, and the index -1. */
static void lower_nanmedian(Builder *b, const Op *op)
{
    Value *given = arg(b, op, "x");
    Ints axes = arg_axes(b, op, "axis", given);
    axes = axes.n && given->rank ? sorted_axes(b, axes, given->rank)
                                 : ints_range(b->ctx, 0, given->rank);
    Value *x = given;
    for (int i = 0; i < axes.n; i++)
        x = move_axis(b, x, axes.v[i] - i, -1);
    x = axes.n ? merge_axes(b, x, x->rank - axes.n, x->rank) : as_vector(b, x);
    Values sorted = sorted_with_nan(b, x, size_of(b, x, -1), -1, false);
    Value *count = reduce(b, OP_ReduceSum, cast(b, is_ordered(b, x), I64), INTS(-1), true);
    Value *lower = over(b, plus(b, count, -1), 2);
    Value *median = gather_elements(b, sorted.v[0], lower, -1);
    Values results =
        VALUES(median, where(b, is_above(b, count, 0), gather_elements(b, sorted.v[1], lower, -1),
                             int_scalar(b, -1)));
    if (!arg_choice(b, op, "mode", "avg|min")) {
        Value *upper = gather_elements(b, sorted.v[0], over(b, count, 2), -1);
        results.v[0] = over(b, add(b, median, upper), 2);
        results.n = 1;
    }
    Ints kept = arg_bool(b, op, "keepdim", true) ? axes : NO_INTS;
    for (int i = 0; i < results.n; i++)
        result(b, op, i, unsqueeze(b, squeeze(b, results.v[i], INTS(-1)), kept));
}

/* The least of the commonest values.
 * Left open: which of the equal elements `mode` gives the index of. The last. Why: Paddle's sort is
 * not stable. */
static void lower_mode(Builder *b, const Op *op)
{
    Value *given = arg(b, op, "x");
    int axis = arg_axis(b, op, "axis", given->rank, -1);
    bool keep_dim = arg_bool(b, op, "keepdim", false) && given->rank > 0;
    Value *x = given->rank ? move_axis(b, given, axis, -1) : as_vector(b, given);
    Value *size = size_of(b, x, -1);
    Values sorted = sorted_with_nan(b, x, size, -1, false);
    Value *repeats =
        sub(b, cast(b, iota(b, size), I32), count_before(b, sorted.v[0], sorted.v[0], false));
    repeats = mul(b, repeats, cast(b, is_ordered(b, sorted.v[0]), I32));
    Value *place = arg_extreme(b, OP_ArgMax, repeats, -1, true);
    for (int i = 0; i < sorted.n; i++) {
        Value *chosen = gather_elements(b, sorted.v[i], place, -1);
        result(b, op, i, keep_dim ? move_axis(b, chosen, -1, axis) : squeeze(b, chosen, INTS(-1)));
    }
}

const Lowering sort_lowerings[] = {
    {lower_top_k, .pir = "topk(x, k)", .legacy = "top_k|top_k_v2(x, k=K|k) Out Indices",
     .ignore = "sorted"},
    {lower_argsort, .pir = "argsort(x)", .legacy = "argsort(x) Out Indices", .ignore = "stable"},
    {lower_kthvalue, .pir = "kthvalue(x)", .legacy = "kthvalue(x) Out Indices"},
    {lower_searchsorted, .both = "searchsorted(sorted_sequence, values)"},
    {lower_median, .pir = "median(x)"},
    {lower_nanmedian, .pir = "nanmedian(x)", .legacy = "nanmedian(x) Out MedianIndex"},
    {lower_mode, .pir = "mode(x)", .legacy = "mode(x) Out Indices"},
    {0},
};
