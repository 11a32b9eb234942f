/* Operators that drop repeated elements. */
#include "lower/operands.h"

/* The results are the values, their first places, each element's value, and the counts. */
static void lower_unique(Builder *b, const Op *op)
{
    Value *x = arg(b, op, "x");
    Ints axes = arg_axes(b, op, "axis", x);
    DType index_type = arg_dtype(b, op, "dtype", I64);
    int axis = axes.n ? (int)axes.v[0] : 0;
    Value *items = axes.n && x->rank ? x : as_vector(b, x);
    items = cast(b, items, is_float(x->dtype) ? x->dtype : I64);

    Dim count = new_symbol(b);
    Ints dims = ints_copy(b->ctx, dims_of(items));
    dims.v[axis] = count;
    Values outputs =
        VALUES(new_value(b, items->dtype, dims), new_value(b, I64, INTS(count)),
               new_value(b, I64, INTS(items->dims[axis])), new_value(b, I64, INTS(count)));
    Attrs attrs = ATTRS(attr_int("sorted", arg_bool(b, op, "is_sorted", !is_legacy(op))),
                        attr_int("axis", axis));
    attrs.n -= items->rank == 1; /* much faster without an axis */
    emit_given(b, OP_Unique, VALUES(items), attrs, outputs);
    for (int i = 0; i < outputs.n; i++)
        result(b, op, i, cast(b, outputs.v[i], i == 0 ? x->dtype : index_type));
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

const Lowering unique_lowerings[] = {
    {lower_unique, .pir = "unique(x)", .legacy = "unique(x) Out Indices Index Counts",
     .ignore = "return_index return_inverse return_counts"},
    {lower_unique_consecutive, .pir = "unique_consecutive(x)",
     .legacy = "unique_consecutive(x) Out Index Counts", .ignore = "return_inverse return_counts"},
    {0},
};
