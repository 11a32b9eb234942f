/* Operators that repeat elements, or turn them along an axis. */
#include "lower/sizes.h"

static void lower_expand(Builder *b, const Op *op)
{
    Value *x = arg(b, op, "x");
    Value *model = optional_arg(b, op, "y");
    Value *shape = arg_vector(b, op, "shape");
    result(b, op, 0,
           expand(b, x, model ? shape_of(b, model) : or_else(b, shape, int_scalar(b, 1))));
}

static void lower_broadcast_tensors(Builder *b, const Op *op)
{
    result_list(b, op, 0, broadcast_all(b, arg_list(b, op, "x")));
}

/* The shorter of the shape and the repeats gets leading ones. */
static void lower_tile(Builder *b, const Op *op)
{
    Value *x = arg(b, op, "x");
    Value *repeats = arg_vector(b, op, "repeats");
    int count = length_of(b, repeats);
    int rank = (int)max_int(count, x->rank);
    repeats = SHAPE(b, repeated(b, 1, rank - count), repeats);
    result(b, op, 0, rank ? tile(b, with_rank(b, x, rank), repeats) : x);
}

/* In Paddle 1.x, each size of the target may be any multiple of the tensor's. */
static void lower_tile_as(Builder *b, const Op *op)
{
    Value *x = arg(b, op, "x");
    Value *target = of_rank(b, arg(b, op, "target_tensor"), x->rank);
    result(b, op, 0, tile(b, x, divide(b, shape_of(b, target), shape_of(b, x))));
}

static void lower_meshgrid(Builder *b, const Op *op)
{
    Values inputs = arg_list(b, op, "x");
    Values sizes = {0};
    for (int i = 0; i < inputs.n; i++)
        PUSH(b->ctx, sizes, shape_of(b, as_vector(b, inputs.v[i])));
    Value *shape = join_sizes(b, sizes);
    int rank = length_of(b, shape);
    Values grids = {0};
    for (int i = 0; i < rank; i++)
        PUSH(b->ctx, grids, expand(b, along_axis(b, as_vector(b, inputs.v[i]), i, rank), shape));
    result_list(b, op, 0, grids);
}

static Value *repeat_equally(Builder *b, Value *x, int axis, Value *count)
{
    Value *repeats = SHAPE(b, repeated(b, 1, axis + 1), count, repeated(b, 1, x->rank - axis - 1));
    return merge_axes(b, tile(b, unsqueeze(b, x, INTS(axis + 1)), repeats), axis, axis + 2);
}

/* A position copies the slice whose run it falls in: the number of runs that end by then. */
static Value *repeat_each(Builder *b, Value *x, int axis, Value *counts)
{
    Value *ends = binary(b, OP_CumSum, counts, int_scalar(b, 0));
    Value *positions = iota(b, reduce(b, OP_ReduceSum, counts, INTS(0), false));
    return gather(b, x, count_before(b, ends, positions, true), axis);
}

static void lower_repeat_interleave(Builder *b, const Op *op)
{
    Value *x = arg(b, op, "x");
    x = x->rank ? x : as_vector(b, x);
    int axis = arg_axis(b, op, "axis", x->rank, 0);
    Value *counts = arg_vector(b, op, "repeats");
    bool is_one_count = dim_at(b, counts, 0) == 1;
    result(b, op, 0, (is_one_count ? repeat_equally : repeat_each)(b, x, axis, counts));
}

static Value *roll_axis(Builder *b, Value *x, int64_t axis, Value *shift)
{
    Value *size = maximum(b, size_of(b, x, axis), int_scalar(b, 1));
    Value *cut = binary(b, OP_Mod, number_minus(b, 0, shift), size);
    Values parts =
        VALUES(slice_between(b, x, axis, cut, NULL), slice_between(b, x, axis, NULL, cut));
    return assume_dim(concat(b, parts, axis), (int)axis, dim_at(b, x, axis));
}

/* With no axes, it rolls the flattened tensor. */
static void lower_roll(Builder *b, const Op *op)
{
    Value *x = arg(b, op, "x");
    Value *shifts = arg_vector(b, op, "shifts");
    Ints axes = arg_axes(b, op, "axis", x);
    if (axes.n == 0 || x->rank == 0) {
        Value *flat = roll_axis(b, as_vector(b, x), 0, item_of(b, shifts, 0));
        x = reshape_exactly(b, flat, shape_of(b, x));
    }
    for (int i = 0; i < axes.n && x->rank; i++)
        x = roll_axis(b, x, axes.v[i], item_of(b, shifts, i));
    result(b, op, 0, x);
}

/* Walks each axis backwards from its last element. An axis that is named twice turns once. */
static void lower_flip(Builder *b, const Op *op)
{
    Value *x = arg(b, op, "x");
    Ints named = arg_axes(b, op, "axis", x);
    Ints axes = x->rank ? sorted_axes(b, named, x->rank) : NO_INTS;
    Value *back = repeated(b, -1, axes.n);
    Value *past_first = repeated(b, INT64_MIN, axes.n);
    result(b, op, 0, axes.n ? slice(b, x, back, past_first, int_vector(b, axes), back) : x);
}

const Lowering repeat_lowerings[] = {
    {lower_expand, .pir = "expand(x, shape)",
     .legacy = "expand_v2(x, shape=Shape|expand_shapes_tensor|shape)", .sizes = SIZES_OF_RESULT},
    {lower_expand, .pir = "expand_as(x, y, shape=target_shape)",
     .legacy = "expand_as_v2(x, y=Y|target_tensor, shape=target_shape)", .sizes = SIZES_OF_RESULT},
    {lower_broadcast_tensors, .both = "broadcast_tensors(x)"},
    {lower_tile, .pir = "tile(x, repeats)",
     .legacy = "tile(x, repeats=RepeatTimes|repeat_times_tensor|repeat_times)",
     .sizes = SIZES_OF_RESULT},
    {lower_tile, .legacy = "expand(x, repeats=ExpandTimes|expand_times_tensor|expand_times)",
     .sizes = SIZES_OF_RESULT},
    {lower_tile_as, .legacy = "expand_as(x, target_tensor)"},
    {lower_meshgrid, .both = "meshgrid(x)"},
    {lower_repeat_interleave, .pir = "repeat_interleave(x)",
     .legacy = "repeat_interleave(x, repeats=RepeatsTensor|Repeats, axis=dim)",
     .ignore = "output_size"},
    {lower_repeat_interleave, .pir = "repeat_interleave_with_tensor_index(x, repeats)",
     .ignore = "output_size"},
    {lower_roll, .pir = "roll(x, shifts)",
     .legacy = "roll(x, shifts=ShiftsTensor|shifts, axis=axis|dims)"},
    {lower_flip, .pir = "flip(x)", .legacy = "flip|reverse(x, axis=axis|dims)"},
    {lower_flip, .pir = "reverse(x, axis)"},
    {0},
};
