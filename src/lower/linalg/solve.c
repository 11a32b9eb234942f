/* Linear systems, by elimination. */
#include "lower/operands.h"

/* One step of Gauss-Jordan elimination with partial pivoting, on [..., n, n + columns]. */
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

/* The matrices that `x` takes to `y`, which has its batch axes. ONNX has no solver. Small ones get
 * no loop, which many runtimes lack. */
static Value *solved(Builder *b, Value *x, Value *y)
{
    enum { LARGEST_UNROLLED = 4 };
    Dim size = dim_at(b, x, -2);
    Value *count = size_of(b, x, -2);
    Value *numbers = unsqueeze(b, iota(b, count), INTS(1));
    Values rows = VALUES(concat(b, VALUES(x, y), -1));
    if (is_known(size) && size <= LARGEST_UNROLLED)
        for (int i = 0; i < size; i++)
            rows = eliminate_column(b, int_scalar(b, i), rows, (const void *)&numbers).carried;
    else
        rows = loop(b, count, NULL, rows, eliminate_column, (const void *)&numbers);
    return reshape(b, slice_between(b, rows.v[0], -1, count, NULL), shape_of(b, y));
}

static void lower_inverse(Builder *b, const Op *op)
{
    Value *x = arg(b, op, "x");
    Value *numbers = iota(b, size_of(b, x, -2));
    Value *identity = cast(b, equal(b, unsqueeze(b, numbers, INTS(1)), numbers), x->dtype);
    result(b, op, 0, solved(b, x, expand(b, identity, shape_of(b, x))));
}

/* As in NumPy 1, `y` holds vectors if it has one axis, or the shape of `x` without its last
 * (is_vector_rhs in phi/kernels/impl/solve_kernel_impl.h). */
static void lower_solve(Builder *b, const Op *op)
{
    Value *x = arg(b, op, "x");
    Value *y = arg(b, op, "y");
    REQUIRE(b, x->rank >= 2 && y->rank >= 1, "the operands have too few axes");
    bool has_vectors = y->rank == 1 || y->rank == x->rank - 1;
    for (int axis = 0; y->rank > 1 && has_vectors && axis < y->rank; axis++)
        has_vectors =
            !is_known(x->dims[axis]) || !is_known(y->dims[axis]) || x->dims[axis] == y->dims[axis];
    if (y->rank > 1 && has_vectors && !ints_equal(dims_of(y), ints_part(dims_of(x), 0, y->rank))) {
        Value *is_same = equal(b, shape_of(b, y), sizes_of(b, x, 0, y->rank));
        y = guarded(b, y, any_or_all(b, OP_And, is_same, INTS(0), false));
    }
    y = has_vectors ? unsqueeze(b, y, INTS(-1)) : y;
    Value *whole = VECTOR(b, 1, 1);
    y = expand(b, y, SHAPE(b, sizes_of(b, x, 0, x->rank - 2), whole));
    x = expand(b, x, SHAPE(b, sizes_of(b, y, 0, y->rank - 2), whole));
    result(b, op, 0, squeeze(b, solved(b, x, y), has_vectors ? INTS(-1) : NO_INTS));
}

const Lowering solve_lowerings[] = {
    {lower_inverse, .pir = "inverse(x)", .legacy = "inverse(x=Input) Output"},
    {lower_solve, "solve(x, y)"},
    {0},
};
