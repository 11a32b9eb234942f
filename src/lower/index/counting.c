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

/* Equal bounds stand for those of the data. Values outside go to one more bin, which is cut off. */
static void lower_histogram(Builder *b, const Op *op)
{
    Value *x = as_vector(b, arg(b, op, "input"));
    int64_t bins = arg_int(b, op, "bins", 100);
    REQUIRE(b, bins > 0, "the output size must be positive");
    Value *low = cast(b, scalar(b, F64, arg_float(b, op, "min", 0)), x->dtype);
    Value *high = cast(b, scalar(b, F64, arg_float(b, op, "max", 0)), x->dtype);
    if (is_all(b, equal(b, low, high), 1)) {
        low = reduce(b, OP_ReduceMin, x, INTS(0), false);
        high = reduce(b, OP_ReduceMax, x, INTS(0), false);
        Value *margin = cast(b, equal(b, low, high), x->dtype);
        low = sub(b, low, margin);
        high = add(b, high, margin);
    }
    Value *span = sub(b, high, low);
    DType wide = is_float(x->dtype) ? x->dtype : I64;
    Value *bin = times(b, cast(b, sub(b, x, low), wide), (double)bins);
    bin = cast(b, divide(b, bin, cast(b, span, wide)), I64);
    Value *is_inside = logical_and(b, greater_equal(b, x, low), less_equal(b, x, high));
    bin = where(b, is_inside, with_number(b, OP_Min, bin, (double)bins - 1), int_scalar(b, bins));

    bool is_density = arg_bool(b, op, "density", false);
    Value *weights = optional_arg(b, op, "weight");
    DType dtype = weights || is_density ? F32 : I64;
    weights = cast(b, weights ? as_vector(b, weights) : full_like(b, bin, 1), dtype);
    Value *zeros = full(b, VECTOR(b, bins + 1), scalar(b, dtype, 0));
    Value *counts = slice_axis(b, scatter_elements(b, zeros, bin, weights, 0, "add"), 0, 0, bins);
    if (is_density) {
        Value *width = over(b, cast(b, span, F32), (double)bins);
        counts = divide(b, counts, mul(b, width, reduce(b, OP_ReduceSum, counts, INTS(0), false)));
    }
    result(b, op, 0, counts);
}

static void lower_shard_index(Builder *b, const Op *op)
{
    Value *x = arg(b, op, "input");
    int64_t shards = arg_int(b, op, "nshards", 1);
    int64_t count = arg_int(b, op, "index_num", 0);
    REQUIRE(b, shards > 0 && count > 0, "the output size must be positive");
    int64_t size = (count - 1) / shards + 1;
    Value *shard = over(b, x, (double)size);
    Value *is_own = with_number(b, OP_Equal, shard, arg_float(b, op, "shard_id", 0));
    result(b, op, 0,
           where(b, is_own, sub(b, x, times(b, shard, (double)size)),
                 scalar_like(b, x, arg_float(b, op, "ignore_value", -1))));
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
    {lower_histogram, .pir = "histogram(input, weight)", .legacy = "histogram(input=X)"},
    {lower_shard_index, .pir = "shard_index(input)", .legacy = "shard_index(input=X)"},
    {lower_triangle_indices, .pir = "tril_indices(row=rows, col=cols)",
     .legacy = "tril_indices(row=rows, col=cols) out", .variant.op = OP_LessOrEqual},
    {lower_triangle_indices, .pir = "triu_indices()", .legacy = "triu_indices() out",
     .variant.op = OP_GreaterOrEqual},
    {0},
};
