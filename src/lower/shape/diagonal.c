/* Diagonals and triangles of matrices. */
#include "lower/sizes.h"

static int64_t offset_of(Builder *b, const Op *op)
{
    return max_int(-FAR_BOUND, min_int(arg_int(b, op, "offset", 0), FAR_BOUND));
}

enum { UPPER, LOWER }; /* where no attribute tells */

static void lower_triangle(Builder *b, const Op *op)
{
    Value *x = arg(b, op, "x");
    REQUIRE(b, x->rank >= 2, "it needs a matrix");
    Attrs attrs = ATTRS(attr_int("upper", !arg_bool(b, op, "lower", variant(b).form == LOWER)));
    result(b, op, 0, emit(b, OP_Trilu, VALUES(x, int_scalar(b, offset_of(b, op))), attrs));
}

/* Turns the last axis into a matrix. Padding puts each element in its column; a mask picks its
 * row. */
static Value *embed_diagonal(Builder *b, Value *x, int64_t offset, Value *fill)
{
    Value *row = pad_axis(b, x, -1, max_int(offset, 0), max_int(-offset, 0), NULL);
    Value *size = size_of(b, row, -1);
    Value *mask = with_number(b, OP_Equal, diagonal_numbers(b, size, size), (double)offset);
    return where(b, mask, unsqueeze(b, row, INTS(-2)), fill);
}

/* Of the last two axes. In memory, its elements are a row and one apart. */
static Value *take_diagonal(Builder *b, Value *x, int64_t offset)
{
    x = slice_axis(b, x, offset < 0 ? -2 : -1, max_int(offset, -offset), INT64_MAX);
    Value *width = sizes_of(b, x, x->rank - 1, x->rank);
    Value *flat = merge_axes(b, x, x->rank - 2, x->rank);
    return slice(b, flat, VECTOR(b, 0), mul(b, width, width), VECTOR(b, flat->rank - 1),
                 plus(b, width, 1));
}

static void lower_diag(Builder *b, const Op *op)
{
    Value *x = arg(b, op, "x");
    int64_t offset = offset_of(b, op);
    Value *fill = arg_scalar(b, op, "padding_value", x->dtype, 0);
    REQUIRE(b, x->rank <= 2, "it needs a vector or a matrix");
    result(b, op, 0,
           x->rank == 2 ? take_diagonal(b, x, offset)
                        : embed_diagonal(b, as_vector(b, x), offset, fill));
}

/* Every axis, with the two of the matrix last. */
static Ints matrix_last(Builder *b, const Op *op, int rank, int64_t first_default)
{
    int first = arg_axis(b, op, "axis1", rank, first_default);
    int second = arg_axis(b, op, "axis2", rank, first_default + 1);
    REQUIRE(b, first != second, "the two axes must differ");
    Ints axes = {0};
    for (int axis = 0; axis < rank; axis++)
        if (axis != first && axis != second)
            PUSH(b->ctx, axes, axis);
    return ints_joined(b->ctx, axes, INTS(first, second));
}

static Value *transposed_back(Builder *b, Value *x, Ints places)
{
    Ints permutation = {0};
    for (int axis = 0; axis < places.n; axis++)
        PUSH(b->ctx, permutation, ints_find(places, axis));
    return transpose(b, x, permutation);
}

static void lower_diag_embed(Builder *b, const Op *op)
{
    Value *x = arg(b, op, "x");
    Value *matrices = embed_diagonal(b, x, offset_of(b, op), scalar_like(b, x, 0));
    result(b, op, 0, transposed_back(b, matrices, matrix_last(b, op, x->rank + 1, -2)));
}

/* Paddle counts the diagonal over the first square only, unless it is to start over below that. */
static void lower_fill_diagonal(Builder *b, const Op *op)
{
    Value *x = arg(b, op, "x");
    if (x->rank != 2)
        REFUSE(b, "only a matrix is supported");
    Value *width = size_of(b, x, 1);
    Value *rows = iota(b, size_of(b, x, 0));
    rows = arg_bool(b, op, "wrap", false) ? binary(b, OP_Mod, rows, plus(b, width, 1)) : rows;
    rows = unsqueeze(b, rows, INTS(1));
    Value *is_met = equal(b, plus(b, rows, (double)offset_of(b, op)), iota(b, width));
    Value *fill = arg_scalar(b, op, "value", x->dtype, 0);
    result(b, op, 0, where(b, logical_and(b, is_met, less(b, rows, width)), fill, x));
}

static void lower_fill_diagonal_tensor(Builder *b, const Op *op)
{
    Value *x = arg(b, op, "x");
    Ints places = matrix_last(b, op, x->rank, 0);
    Value *matrices = transpose(b, x, places);
    int64_t offset = offset_of(b, op);
    Value *width = size_of(b, matrices, -1);
    Value *numbers = diagonal_numbers(b, size_of(b, matrices, -2), width);
    Value *y = arg(b, op, "y");
    Value *row = pad_axis(b, x->rank == 2 ? as_vector(b, y) : y, -1, max_int(offset, 0), 0, NULL);
    Value *missing = sub(b, width, size_of(b, row, -1));
    row = pad(b, row, SHAPE(b, repeated(b, 0, 2 * row->rank - 1), missing), NULL);
    Value *is_met = with_number(b, OP_Equal, numbers, (double)offset);
    result(b, op, 0,
           transposed_back(b, where(b, is_met, unsqueeze(b, row, INTS(-2)), matrices), places));
}

static void lower_diagonal(Builder *b, const Op *op)
{
    Value *x = arg(b, op, "x");
    Value *matrices = transpose(b, x, matrix_last(b, op, x->rank, 0));
    result(b, op, 0, take_diagonal(b, matrices, offset_of(b, op)));
}

const Lowering diagonal_lowerings[] = {
    {lower_triangle, .pir = "tril(x, offset=diagonal)", .variant.form = LOWER},
    {lower_triangle, .pir = "triu(x, offset=diagonal)", .legacy = "tril_triu(x, offset=diagonal)"},
    {lower_diag, .pir = "diag(x)", .legacy = "diag_v2|diag(x=X|Diagonal)"},
    {lower_diag_embed, .pir = "diag_embed(x, axis1=dim1, axis2=dim2)",
     .legacy = "diag_embed(x=Input, axis1=dim1, axis2=dim2)"},
    {lower_fill_diagonal, "fill_diagonal(x)"},
    {lower_fill_diagonal_tensor, "fill_diagonal_tensor(x, y, axis1=dim1, axis2=dim2)"},
    {lower_diagonal, .pir = "diagonal(x)", .legacy = "diagonal(x=Input)"},
    {0},
};
