/* Operators that count or list positions. */
#include "lower/operands.h"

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

/* The variant compares a diagonal's number with the offset. */
static void lower_triangle_indices(Builder *b, const Op *op)
{
    Value *numbers = diagonal_numbers(b, int_scalar(b, arg_int(b, op, "row", 0)),
                                      int_scalar(b, arg_int(b, op, "col", 0)));
    Value *inside = with_number(b, variant(b).op, numbers, arg_float(b, op, "offset", 0));
    result(b, op, 0, cast(b, unary(b, OP_NonZero, inside), arg_dtype(b, op, "dtype", I64)));
}

const Lowering counting_lowerings[] = {
    {lower_bincount, "bincount(x, weights, minlength)"},
    {lower_triangle_indices, .pir = "tril_indices(row=rows, col=cols)",
     .legacy = "tril_indices(row=rows, col=cols) out", .variant.op = OP_LessOrEqual},
    {lower_triangle_indices, .pir = "triu_indices()", .legacy = "triu_indices() out",
     .variant.op = OP_GreaterOrEqual},
    {0},
};
