/* Operators that count, rank or list positions. */
#include "lower/extra/extra.h"

static void lower_bincount(Builder *b, const Op *op)
{
    Value *x = cast(b, of_rank(b, arg(b, op, "x"), 1), I64);
    Value *weights = optional_arg(b, op, "weights");
    weights = weights ? cast(b, weights, weights->dtype == F32 ? F32 : F64) : full_like(b, x, 1);
    Value *lengths = SHAPE(b, plus(b, x, 1), arg_scalar(b, op, "minlength", I64, 0));
    Value *zeros =
        full(b, reduce(b, OP_ReduceMax, lengths, INTS(0), true), scalar_like(b, weights, 0));
    result(b, op, 0, scatter_elements(b, zeros, x, weights, 0, "add"));
}

/* The results are the first element of each run, each element's run, and the runs' lengths. */
static void lower_unique_consecutive(Builder *b, const Op *op)
{
    Value *given = arg(b, op, "x");
    if (arg_axes(b, op, "axis", given).n && given->rank > 1)
        REFUSE(b, "runs of whole slices are not supported");
    Value *x = as_vector(b, given);
    Value *size = size_of(b, x, 0);
    Value *before = plus(b, iota(b, size), -1);
    Value *repeats = equal(b, x, gather(b, x, maximum(b, before, int_scalar(b, 0)), 0));
    Value *is_start = logical_or(b, is_below(b, before, 0), logical_not(b, repeats));
    Value *starts = pick(b, unary(b, OP_NonZero, is_start), 0, 0);
    DType index_type = arg_dtype(b, op, "dtype", I64);
    result(b, op, 0, gather(b, x, starts, 0));
    if (wants_result(b, op, 1)) {
        Value *runs =
            emit(b, OP_CumSum, VALUES(cast(b, is_start, I64), int_scalar(b, 0)), NO_ATTRS);
        result(b, op, 1, cast(b, plus(b, runs, -1), index_type));
    }
    Value *ends = slice_axis(b, SHAPE(b, starts, size), 0, 1, INT64_MAX);
    result(b, op, 2, cast(b, sub(b, ends, starts), index_type));
}

/* The variant compares a diagonal's number with the offset. */
static void lower_triangle_indices(Builder *b, const Op *op)
{
    Value *numbers = diagonal_numbers(b, int_scalar(b, arg_int(b, op, "row", 0)),
                                      int_scalar(b, arg_int(b, op, "col", 0)));
    Value *inside = with_number(b, (OnnxOp)variant(b), numbers, arg_float(b, op, "offset", 0));
    result(b, op, 0, cast(b, unary(b, OP_NonZero, inside), arg_dtype(b, op, "dtype", I64)));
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

const Lowering counting_lowerings[] = {
    {lower_bincount, "bincount(x, weights, minlength)"},
    {lower_unique_consecutive, .pir = "unique_consecutive(x)",
     .legacy = "unique_consecutive(x) Out Index Counts", .ignore = "return_inverse return_counts"},
    {lower_triangle_indices, .pir = "tril_indices(row=rows, col=cols)",
     .legacy = "tril_indices(row=rows, col=cols) out", .variant = OP_LessOrEqual},
    {lower_triangle_indices, .pir = "triu_indices()", .legacy = "triu_indices() out",
     .variant = OP_GreaterOrEqual},
    {lower_median, .pir = "median(x)"},
    {0},
};
