/* Operators that make tensors from numbers. */
#include "lower/operands.h"

Value *new_shape(Builder *b, const Op *op)
{
    Value *shape = arg_vector(b, op, "shape");
    Value *like = optional_arg(b, op, "input");
    if (!like)
        return shape;
    int axis = axis_index(b, arg_int(b, op, "output_dim_idx", 0), (int)static_dim(b, shape, 0));
    Value *batch = size_of(b, like, arg_int(b, op, "input_dim_idx", 0));
    /* Of sequences, Paddle counts the sequences and not their rows. */
    if (arg_var(b, op, "input")->lod_level > 0 && arg_int(b, op, "input_dim_idx", 0) == 0) {
        diagnose(b->ctx, CODE_ONE_SEQUENCE, "the input is taken as one sequence");
        batch = of_one_sequence(b, op, int_scalar(b, 1));
    }
    return SHAPE(b, slice_axis(b, shape, 0, 0, axis), batch,
                 slice_axis(b, shape, 0, axis + 1, INT64_MAX));
}

/* Paddle leaves `empty` tensors unset, so zeros will do. */
static void lower_full(Builder *b, const Op *op)
{
    DType dtype = arg_dtype(b, op, "dtype", F32);
    result(b, op, 0, full(b, new_shape(b, op), arg_scalar(b, op, "value", dtype, 0)));
}

static void lower_full_like(Builder *b, const Op *op)
{
    Value *x = arg(b, op, "x");
    DType dtype = arg_dtype(b, op, "dtype", x->dtype);
    result(b, op, 0, full(b, shape_of(b, x), arg_scalar(b, op, "value", dtype, 0)));
}

static void lower_full_int_array(Builder *b, const Op *op)
{
    result(b, op, 0, cast(b, arg_vector(b, op, "value"), arg_dtype(b, op, "dtype", I64)));
}

static void lower_assign_value(Builder *b, const Op *op)
{
    DType dtype = arg_dtype(b, op, "dtype", F32);
    Ints dims = arg_ints(b, op, "shape", NO_INTS);
    Floats floats = is_float(dtype) ? arg_floats(b, op, "values", NO_FLOATS) : NO_FLOATS;
    Ints ints = is_float(dtype) ? NO_INTS : arg_ints(b, op, "values", NO_INTS);
    int64_t count = 1;
    for (int i = 0; i < dims.n; i++)
        count = checked_product(b->ctx, count, dims.v[i]);
    REQUIRE(b, count == floats.n + ints.n, "the values do not fill the shape");
    result(b, op, 0,
           is_float(dtype) ? float_tensor(b, dtype, dims, floats)
                           : int_tensor(b, dtype, dims, ints));
}

enum { BEFORE_END, UP_TO_END };

static void lower_arange(Builder *b, const Op *op)
{
    DType dtype = arg_dtype(b, op, "dtype", arg(b, op, "start")->dtype);
    Value *start = widened(b, arg_scalar(b, op, "start", dtype, 0));
    Value *end = widened(b, arg_scalar(b, op, "end", dtype, 0));
    Value *step = widened(b, arg_scalar(b, op, "step", dtype, 1));
    REQUIRE(b, !is_all(b, step, 0), "the step is 0");
    bool has_end = variant(b).form == UP_TO_END;
    if (!has_end && (!is_float(dtype) || is_all(b, step, 1))) {
        result(b, op, 0, cast(b, range(b, start, end, step), dtype));
        return;
    }
    /* Range counts in float64, and so finds four elements from 0 to 0.6f by 0.2f. */
    Value *count = divide(b, sub(b, end, start), step);
    count = cast(b, has_end ? plus(b, count, 1) : unary(b, OP_Ceil, count), I64);
    Value *steps = mul(b, cast(b, iota(b, count), step->dtype), step);
    result(b, op, 0, cast(b, add(b, steps, start), dtype));
}

/* The second half is measured back from the end, which is thus met exactly. */
static Value *evenly_spaced(Builder *b, const Op *op, DType dtype, DType wide)
{
    Value *start = cast(b, arg_scalar(b, op, "start", dtype, 0), wide);
    Value *stop = cast(b, arg_scalar(b, op, "stop", dtype, 0), wide);
    Value *count = arg_scalar(b, op, "num", I64, 0);
    Value *index = cast(b, iota(b, count), wide);
    Value *gaps = with_number(b, OP_Max, plus(b, cast(b, count, wide), -1), 1);
    Value *step = divide(b, sub(b, stop, start), gaps);
    Value *is_early = less(b, plus(b, index, 0.25), times(b, gaps, 0.5));
    Value *from_start = add(b, mul(b, index, step), start);
    Value *from_stop = sub(b, stop, mul(b, sub(b, gaps, index), step));
    return where(b, is_early, from_start, from_stop);
}

static void lower_linspace(Builder *b, const Op *op)
{
    DType dtype = arg_dtype(b, op, "dtype", arg(b, op, "start")->dtype);
    DType wide = dtype == F64 || !is_float(dtype) ? F64 : F32;
    result(b, op, 0, cast(b, evenly_spaced(b, op, dtype, wide), dtype));
}

static void lower_logspace(Builder *b, const Op *op)
{
    DType dtype = arg_dtype(b, op, "dtype", arg(b, op, "start")->dtype);
    Value *base = cast(b, arg_scalar(b, op, "base", dtype, 10), F64);
    result(b, op, 0, cast(b, binary(b, OP_Pow, base, evenly_spaced(b, op, dtype, F64)), dtype));
}

static void lower_eye(Builder *b, const Op *op)
{
    Value *rows = arg_scalar(b, op, "num_rows", I64, 0);
    Value *columns = arg_scalar(b, op, "num_columns", I64, -1);
    columns = where(b, with_number(b, OP_Equal, columns, -1), rows, columns);
    Value *is_diagonal = equal(b, unsqueeze(b, iota(b, rows), INTS(1)), iota(b, columns));
    result(b, op, 0, cast(b, is_diagonal, arg_dtype(b, op, "dtype", F32)));
}

const Lowering creation_lowerings[] = {
    {lower_full, .pir = "full()",
     .legacy = "fill_constant|empty(" SHAPE_SPELLINGS ", value=ValueTensor|str_value|value)",
     .sizes = SIZES_OF_RESULT},
    {lower_full, .pir = "full_with_tensor(value, shape)", .sizes = SIZES_OF_RESULT},
    {lower_full, .pir = "empty(shape)", .sizes = SIZES_OF_RESULT},
    {lower_full, .pir = "full_batch_size_like(input)",
     .legacy = "fill_constant_batch_size_like(input, value=str_value|value)",
     .sizes = SIZES_OF_RESULT},
    {lower_full_like, .pir = "full_like|empty_like|fill(x, value)",
     .legacy = "fill_any_like|fill_zeros_like|fill_zeros_like2|fill_any(x)"},
    {lower_full_int_array, .pir = "full_int_array()"},
    {lower_assign_value, .pir = "assign_value|assign_value_(output)",
     .legacy = "assign_value(values=values|fp32_values|fp64_values|int32_values|int64_values|"
               "bool_values)",
     .ignore = "output", .sizes = SIZES_OF_RESULT},
    {lower_arange, .pir = "arange(start, end, step)", .legacy = "range(start, end, step)",
     .sizes = SIZES_OF_RESULT},
    {lower_arange, .pir = "range_v2(start, end, step)", .variant.form = UP_TO_END,
     .sizes = SIZES_OF_RESULT},
    {lower_linspace, "linspace(start, stop, num)", .sizes = SIZES_OF_RESULT},
    {lower_logspace, "logspace(start, stop, num, base)"},
    {lower_eye, "eye(num_rows, num_columns)", .sizes = SIZES_OF_RESULT},
    {0},
};
