/* Linear systems, by elimination. */
#include "lower/operands.h"

/* One step of Gauss-Jordan elimination with partial pivoting, on [..., n, 2n]. */
static Trip eliminate_column(Builder *b, Value *index, Values carried, const void *row_numbers)
{
    Value *rows = carried.v[0];
    Value *numbers = *(Value *const *)row_numbers;
    Value *at = as_vector(b, index);
    Value *magnitudes = absolute(b, gather(b, rows, at, -1));
    Value *candidates = where(b, less(b, numbers, index), scalar_like(b, rows, -1), magnitudes);
    Value *is_pivot = equal(b, numbers, arg_extreme(b, OP_ArgMax, candidates, -2, true));
    Value *pivot =
        reduce(b, OP_ReduceSum, mul(b, rows, cast(b, is_pivot, rows->dtype)), INTS(-2), true);
    pivot = divide(b, pivot, gather(b, pivot, at, -1));
    rows = where(b, is_pivot, gather(b, rows, at, -2), rows);
    rows = sub(b, rows, mul(b, gather(b, rows, at, -1), pivot));
    return (Trip){.carried =
                      clone_values(b, VALUES(where(b, equal(b, numbers, index), pivot, rows)))};
}

/* ONNX has no inverse. Small matrices get no loop, which many runtimes lack. */
static void lower_inverse(Builder *b, const Op *op)
{
    enum { LARGEST_UNROLLED = 4 };
    Value *x = arg(b, op, "x");
    Dim size = dim_at(b, x, -2);
    Value *count = size_of(b, x, -2);
    Value *numbers = unsqueeze(b, iota(b, count), INTS(1));
    Value *identity = cast(b, equal(b, numbers, iota(b, count)), x->dtype);
    Values rows = VALUES(concat(b, VALUES(x, expand(b, identity, shape_of(b, x))), -1));
    if (is_known(size) && size <= LARGEST_UNROLLED)
        for (int i = 0; i < size; i++)
            rows = eliminate_column(b, int_scalar(b, i), rows, (const void *)&numbers).carried;
    else
        rows = loop(b, count, NULL, rows, eliminate_column, (const void *)&numbers);
    result(b, op, 0, reshape(b, split_evenly(b, rows.v[0], -1, 2).v[1], shape_of(b, x)));
}

const Lowering solve_lowerings[] = {
    {lower_inverse, .pir = "inverse(x)", .legacy = "inverse(x=Input) Output"},
    {0},
};
