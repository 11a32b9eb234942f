/* The operators on sequences of rows. Those of Paddle 1.x get one sequence at a time. */
#include "lower/sequence/sequence.h"

/* The offsets come from Y's LoD, from Y's elements, or from the attribute. */
static void lower_lod_reset(Builder *b, const Op *op)
{
    Value *x = arg(b, op, "x");
    const Var *y = arg_var(b, op, "y");
    Value *offsets = arg_vector(b, op, "target_lod");
    if (y && (y->lod_level || y->dtype != I32)) {
        result(b, op, 0, x);
        return;
    }
    offsets = y ? arg(b, op, "y") : offsets;
    if (element_count(offsets) < 0) {
        /* Reading them as a pair makes the runtime stop at more than one sequence. */
        diagnose(b->ctx, CODE_ONE_SEQUENCE,
                 "ONNX has no LoD, so the offsets must be of one sequence");
        Value *end = item_of(b, reshape_to(b, offsets, INTS(2)), 1);
        x = assume_dim(slice_between(b, x, 0, NULL, end), 0, dim_at(b, x, 0));
    } else if (element_count(offsets) != 2) {
        REFUSE(b, "cutting the rows into several sequences needs a LoD, and ONNX has none");
    }
    result(b, op, 0, x);
}

/* Repeats a row, or a whole sequence, once for each row of Y. */
static void lower_sequence_expand(Builder *b, const Op *op)
{
    Value *x = arg(b, op, "x");
    const Var *var = arg_var(b, op, "x");
    Value *count = size_of(b, arg_sequence(b, op, "y"), 0);
    Value *repeats = SHAPE(b, count, repeated(b, 1, (int)max_int(x->rank - 1, 0)));
    result(b, op, 0, var && var->lod_level ? tile(b, x, repeats) : expand(b, x, repeats));
}

/* `fill` is a number or a whole row. */
static Value *with_more_rows(Builder *b, Value *x, Value *count, Value *fill)
{
    return concat(b, VALUES(x, expand(b, fill, shape_with(b, x, 0, count))), 0);
}

static void lower_sequence_pool(Builder *b, const Op *op)
{
    enum { AVERAGE, SUM, SQRT, MAX, FIRST, LAST };
    Value *x = arg_sequence(b, op, "x");
    int kind = arg_choice(b, op, "pooltype", "AVERAGE|SUM|SQRT|MAX|FIRST|LAST");
    Value *fill = arg_scalar(b, op, "pad_value", x->dtype, 0);
    /* An empty sequence gives the pad value, as a sequence of only that does. */
    if (kind != SUM || !is_all(b, fill, 0))
        x = with_more_rows(b, x, cast(b, with_number(b, OP_Equal, size_of(b, x, 0), 0), I64), fill);
    if (kind == FIRST || kind == LAST) {
        result(b, op, 0, gather(b, x, VECTOR(b, kind == FIRST ? 0 : -1), 0));
        return;
    }
    OnnxOp reduction = kind == AVERAGE ? OP_ReduceMean : kind == MAX ? OP_ReduceMax : OP_ReduceSum;
    Value *pooled = reduce(b, reduction, x, INTS(0), true);
    if (kind == SQRT)
        pooled = divide(b, pooled, unary(b, OP_Sqrt, cast(b, size_of(b, x, 0), x->dtype)));
    result(b, op, 0, pooled);
    if (kind == MAX)
        result(b, op, 1, cast(b, arg_extreme(b, OP_ArgMax, x, 0, true), I32));
}

/* Each row sees `length` rows from `start` on. Beyond the ends they are zeros, or learnt ones. */
static void lower_sequence_conv(Builder *b, const Op *op)
{
    Value *x = of_rank(b, arg_sequence(b, op, "x"), 2);
    Value *learnt = optional_arg(b, op, "padding_data");
    int64_t start = arg_int(b, op, "contextStart", 0);
    int64_t length = arg_int(b, op, "contextLength", 0);
    REQUIRE(b,
            arg_int(b, op, "contextStride", 1) == 1 && length > 0 && length < FAR_BOUND &&
                start > -FAR_BOUND && start < FAR_BOUND,
            "the context is not valid");
    int64_t before = max_int(-start, 0);
    Value *padded = pad_axis(b, x, 0, before, max_int(start + length - 1, 0), NULL);
    if (arg_bool(b, op, "paddingTrainable", false) && learnt)
        padded = concat(b,
                        VALUES(slice_axis(b, learnt, 0, 0, before), x,
                               slice_axis(b, learnt, 0, before, INT64_MAX)),
                        0);
    Value *context = plus(b, iota(b, int_scalar(b, length)), (double)(start + before));
    Value *rows = add(b, unsqueeze(b, iota(b, size_of(b, x, 0)), INTS(1)), context);
    result(b, op, 0,
           matmul(b, merge_axes(b, gather(b, padded, rows, 0), 1, 3), arg(b, op, "filter")));
}

/* Each row adds up itself and those after it, column by column. It also takes a padded batch. */
static void lower_row_conv(Builder *b, const Op *op)
{
    Value *x = arg(b, op, "x");
    x = x->rank == 3 ? x : of_rank(b, arg_sequence(b, op, "x"), 2);
    Value *filter = of_rank(b, arg(b, op, "filter"), 2);
    int64_t length = static_dim(b, filter, 0);
    Value *rows =
        add(b, unsqueeze(b, iota(b, size_of(b, x, -2)), INTS(1)), iota(b, int_scalar(b, length)));
    Value *contexts = gather(b, pad_axis(b, x, -2, 0, length, NULL), rows, -2);
    result(b, op, 0, reduce(b, OP_ReduceSum, mul(b, contexts, filter), INTS(-2), false));
}

/* The first half of the columns gets sines of the row's number, and the second half cosines. */
static void lower_add_position_encoding(Builder *b, const Op *op)
{
    Value *x = arg(b, op, "x");
    x = x->rank == 3 ? x : of_rank(b, arg_sequence(b, op, "x"), 2);
    int64_t half = static_dim(b, x, -1) / 2;
    Value *columns = cast(b, iota(b, int_scalar(b, half)), F64);
    Value *exponents = half > 1 ? over(b, columns, (double)(half - 1)) : plus(b, columns, 1);
    Value *periods = unary(b, OP_Exp, times(b, exponents, 9.210340371976184)); /* log(10,000) */
    Value *rows = unsqueeze(b, cast(b, iota(b, size_of(b, x, -2)), F64), INTS(1));
    Value *angles = divide(b, rows, periods);
    Value *waves = concat(b, VALUES(unary(b, OP_Sin, angles), unary(b, OP_Cos, angles)), 1);
    Value *encoding = cast(b, times(b, waves, arg_float(b, op, "beta", 1)), x->dtype);
    result(b, op, 0, add(b, times(b, x, arg_float(b, op, "alpha", 1)), encoding));
}

static void lower_sequence_concat(Builder *b, const Op *op)
{
    take_one_sequence(b, op, "x");
    result(b, op, 0, of_one_sequence(b, op, concat(b, arg_list(b, op, "x"), 0)));
}

static void lower_sequence_reshape(Builder *b, const Op *op)
{
    int64_t width = arg_int(b, op, "new_dim", 0);
    REQUIRE(b, width > 0, "new_dim is not positive");
    result(b, op, 0, reshape_to(b, arg_sequence(b, op, "x"), INTS(-1, width)));
}

static void lower_sequence_slice(Builder *b, const Op *op)
{
    Value *start = arg_scalar(b, op, "offset", I64, 0);
    Value *end = add(b, start, arg_scalar(b, op, "length", I64, 0));
    result(b, op, 0, slice_between(b, arg_sequence(b, op, "x"), 0, start, end));
}

static void lower_sequence_reverse(Builder *b, const Op *op)
{
    result(b, op, 0, reversed_rows(b, arg_sequence(b, op, "x")));
}

static void lower_sequence_softmax(Builder *b, const Op *op)
{
    result(b, op, 0,
           emit(b, OP_Softmax, VALUES(arg_sequence(b, op, "x")), ATTRS(attr_int("axis", 0))));
}

static void lower_sequence_pad(Builder *b, const Op *op)
{
    Value *x = arg_sequence(b, op, "x");
    Value *fill = arg(b, op, "pad_value");
    Value *length = sizes_of(b, x, 0, 1);
    int64_t padded_length = arg_int(b, op, "padded_length", -1);
    if (padded_length >= 0)
        x = with_more_rows(b, x, sub(b, int_scalar(b, padded_length), length), fill);
    result(b, op, 0, unsqueeze(b, x, INTS(0)));
    result(b, op, 1, length);
}

static void lower_sequence_unpad(Builder *b, const Op *op)
{
    Value *x = arg(b, op, "x");
    Value *is_real = within_lengths(b, as_vector(b, arg(b, op, "length")), size_of(b, x, 1));
    makes_sequences_of(b, op, x);
    Value *rows = merge_axes(b, x->rank == 2 ? unsqueeze(b, x, INTS(2)) : x, 0, 2);
    result(b, op, 0,
           emit(b, OP_Compress, VALUES(rows, as_vector(b, is_real)), ATTRS(attr_int("axis", 0))));
}

/* A negative width stands for the longest length. */
static void lower_sequence_mask(Builder *b, const Op *op)
{
    Value *lengths = cast(b, arg(b, op, "x"), I64);
    Value *width = arg_scalar(b, op, "max_len", I64, -1);
    if (may_be_below(b, width, 0)) {
        Value *longest =
            reduce(b, OP_ReduceMax, lengths, ints_range(b->ctx, 0, lengths->rank), false);
        width = where(b, with_number(b, OP_Less, width, 0), longest, width);
    }
    result(b, op, 0,
           cast(b, within_lengths(b, lengths, width), arg_dtype(b, op, "out_dtype", I64)));
}

const Lowering lod_lowerings[] = {
    {lower_lod_reset, .legacy = "lod_reset(x, y)", .ignore = "append"},
    {lower_sequence_expand, .legacy = "sequence_expand|sequence_expand_as(x, y)",
     .ignore = "ref_level"},
    {lower_sequence_pool, .legacy = "sequence_pool(x) Out MaxIndex"},
    {lower_sequence_conv, .legacy = "sequence_conv(x, padding_data, filter)"},
    {lower_row_conv, .legacy = "row_conv(x, filter)"},
    {lower_add_position_encoding, "add_position_encoding(x)"},
    {lower_sequence_concat, .legacy = "sequence_concat(x)"},
    {lower_sequence_reshape, .legacy = "sequence_reshape(x)"},
    {lower_sequence_slice, .legacy = "sequence_slice(x, offset, length)"},
    {lower_sequence_reverse, .legacy = "sequence_reverse(x) Y"},
    {lower_sequence_softmax, .legacy = "sequence_softmax(x)", .ignore = "data_format"},
    {lower_sequence_pad, .legacy = "sequence_pad(x, pad_value) Out Length"},
    {lower_sequence_unpad, .legacy = "sequence_unpad(x, length)"},
    {lower_sequence_mask, .pir = "sequence_mask(x, max_len)",
     .legacy = "sequence_mask(x, max_len=MaxLenTensor|maxlen) Y"},
    {0},
};
