/* Operators that move an image's elements between its channels, its pixels and its patches. */
#include "lower/nn/nn.h"

static void lower_pixel_shuffle(Builder *b, const Op *op)
{
    Attrs attrs = ATTRS(attr_int("blocksize", arg_positive(b, op, "upscale_factor", 1)),
                        attr_string("mode", "CRD"));
    result_image(b, op, emit(b, OP_DepthToSpace, VALUES(arg_image(b, op, 4)), attrs));
}

/* SpaceToDepth puts the place in the block before the channel, and Paddle puts it after. */
static void lower_pixel_unshuffle(Builder *b, const Op *op)
{
    int64_t factor = arg_positive(b, op, "downscale_factor", 1);
    Value *stacked =
        emit(b, OP_SpaceToDepth, VALUES(arg_image(b, op, 4)), ATTRS(attr_int("blocksize", factor)));
    result_image(b, op, shuffle_channels(b, stacked, int_scalar(b, factor * factor)));
}

static void lower_channel_shuffle(Builder *b, const Op *op)
{
    Value *groups = int_scalar(b, arg_positive(b, op, "groups", 1));
    result_image(b, op, shuffle_channels(b, arg_image(b, op, 4), groups));
}

/* The first share of the channels comes from the frame before, and the second from the next. */
static void lower_temporal_shift(Builder *b, const Op *op)
{
    Value *x = arg_image(b, op, 4);
    int64_t frames = arg_positive(b, op, "seg_num", 0);
    Value *ratio = arg_scalar(b, op, "shift_ratio", F32, 0.25);
    Value *share = mul(b, cast(b, size_of(b, x, 1), F32), ratio);
    Value *bounds[] = {NULL, cast(b, share, I64), cast(b, times(b, share, 2), I64), NULL};
    Value *clips = reshape(b, x, SHAPE(b, VECTOR(b, -1, frames), sizes_of(b, x, 1, 4)));
    clips = pad_axis(b, clips, 1, 1, 1, NULL);
    static const int first_frames[] = {0, 2, 1};
    Values parts = {0};
    for (int i = 0; i < 3; i++) {
        Value *channels = slice_between(b, clips, 2, bounds[i], bounds[i + 1]);
        PUSH(b->ctx, parts, slice_axis(b, channels, 1, first_frames[i], first_frames[i] + frames));
    }
    result_image(b, op, reshape(b, concat(b, parts, 2), shape_of(b, x)));
}

typedef struct {
    Ints kernel;
    Ints strides;
    Ints dilations;
    Ints pads; /* top, left, bottom, right */
} Patches;

static Patches arg_patches(Builder *b, const Op *op)
{
    Patches patches = {.kernel = arg_per_axis(b, op, "kernel_sizes", 2, 1)};
    patches.strides = arg_per_axis(b, op, "strides", 2, 1);
    patches.dilations = arg_per_axis(b, op, "dilations", 2, 1);
    patches.pads = arg_per_axis(b, op, "paddings", 4, 0);
    return patches;
}

/* How many patches fit down and across. `sizes` has heights and widths on its last axis. */
static Value *patch_counts(Builder *b, const Patches *patches, Value *sizes)
{
    int64_t spare[2];
    for (int i = 0; i < 2; i++)
        spare[i] = patches->pads.v[i] + patches->pads.v[2 + i] -
                   patches->dilations.v[i] * (patches->kernel.v[i] - 1) - 1;
    Value *travel = add(b, sizes, VECTOR(b, spare[0], spare[1]));
    return plus(b, divide(b, travel, int_vector(b, patches->strides)), 1);
}

/* Gives [N, C, rows, kernel height, columns, kernel width]. `after` pads the bottom and right. */
static Value *cut_patches(Builder *b, const Patches *patches, Value *x, Value *counts, Value *after)
{
    Value *before = VECTOR(b, 0, 0, patches->pads.v[0], patches->pads.v[1], 0, 0);
    x = pad(b, x, SHAPE(b, before, after), NULL);
    for (int i = 1; i >= 0; i--) {
        Value *starts = times(b, iota(b, item_of(b, counts, i)), (double)patches->strides.v[i]);
        Value *taps = iota(b, int_scalar(b, patches->kernel.v[i]));
        taps = times(b, taps, (double)patches->dilations.v[i]);
        x = gather(b, x, add(b, unsqueeze(b, starts, INTS(1)), taps), 2 + i);
    }
    return x;
}

static Value *padding_after(Builder *b, const Patches *patches)
{
    return int_vector(b, ints_part(patches->pads, 2, 4));
}

static Value *patch_length(Builder *b, const Patches *patches, Value *x)
{
    return mul(b, size_of(b, x, 1), int_scalar(b, patches->kernel.v[0] * patches->kernel.v[1]));
}

static void lower_unfold(Builder *b, const Op *op)
{
    Value *x = arg_image(b, op, 4);
    Patches patches = arg_patches(b, op);
    Value *counts = patch_counts(b, &patches, sizes_of(b, x, 2, 4));
    Value *cut = cut_patches(b, &patches, x, counts, padding_after(b, &patches));
    Value *count = mul(b, item_of(b, counts, 0), item_of(b, counts, 1));
    Value *shape = SHAPE(b, int_scalar(b, 0), patch_length(b, &patches, x), count);
    result(b, op, 0, reshape(b, transpose(b, cut, INTS(0, 1, 3, 5, 2, 4)), shape));
}

static void lower_fold(Builder *b, const Op *op)
{
    Value *x = of_rank(b, arg(b, op, "x"), 3);
    Patches patches = arg_patches(b, op);
    Ints sizes = arg_per_axis(b, op, "output_sizes", 2, 1);
    Dim channels = dim_scaled(b, x->dims[1], 1, 0, dims_product(b, patches.kernel));
    Attrs attrs = ATTRS(attr_ints("dilations", patches.dilations), attr_ints("pads", patches.pads),
                        attr_ints("strides", patches.strides));
    result(b, op, 0,
           emit_typed(b, OP_Col2Im, VALUES(x, int_vector(b, sizes), int_vector(b, patches.kernel)),
                      attrs, x->dtype, INTS(x->dims[0], channels, sizes.v[0], sizes.v[1])));
}

static Value *patch_rows(Builder *b, const Patches *patches, Value *x, Value *counts, Value *after)
{
    Value *cut = transpose(b, cut_patches(b, patches, x, counts, after), INTS(0, 2, 4, 1, 3, 5));
    return reshape(b, cut, SHAPE(b, int_scalar(b, -1), patch_length(b, patches, x)));
}

/* Each image has its own number of patches: cuts the most that any has, and drops the surplus. */
static Value *ragged_patch_rows(Builder *b, const Patches *patches, Value *x, Value *sizes)
{
    Value *counts = patch_counts(b, patches, sizes);
    Value *most = reduce(b, OP_ReduceMax, counts, INTS(0), false);
    Value *reach =
        add(b, mul(b, most, int_vector(b, patches->strides)), int_vector(b, patches->kernel));
    Value *after = maximum(b, sub(b, reach, sizes_of(b, x, 2, 4)), int_scalar(b, 0));
    Value *wanted[2];
    for (int i = 0; i < 2; i++) {
        Value *places = along_axis(b, iota(b, item_of(b, most, i)), 1 + i, 3);
        wanted[i] = less(b, places, along_axis(b, pick(b, counts, 1, i), 0, 3));
    }
    Value *keep = as_vector(b, logical_and(b, wanted[0], wanted[1]));
    return emit(b, OP_Compress, VALUES(patch_rows(b, patches, x, most, after), keep),
                ATTRS(attr_int("axis", 0)));
}

/* The images' real sizes, Y, count only in a batch of more than one. */
static void lower_im2sequence(Builder *b, const Op *op)
{
    Value *x = arg_image(b, op, 4);
    Patches patches = arg_patches(b, op);
    Value *sizes = sizes_of(b, x, 2, 4);
    Value *real_sizes = optional_arg(b, op, "y");
    makes_sequences_of(b, op, x);
    if (!real_sizes || x->dims[0] == 1) {
        Value *counts = patch_counts(b, &patches, sizes);
        result(b, op, 0, patch_rows(b, &patches, x, counts, padding_after(b, &patches)));
        return;
    }
    Value *shrink = int_vector(b, arg_per_axis(b, op, "out_stride", 2, 1));
    real_sizes = cast(b, of_rank(b, real_sizes, 2), I64);
    real_sizes = divide(b, add(b, real_sizes, plus(b, shrink, -1)), shrink);
    sizes = where(b, with_number(b, OP_Greater, size_of(b, x, 0), 1), real_sizes, sizes);
    result(b, op, 0, ragged_patch_rows(b, &patches, x, sizes));
}

const Lowering rearrange_lowerings[] = {
    {lower_pixel_shuffle, .both = "pixel_shuffle(x)"},
    {lower_pixel_unshuffle, .both = "pixel_unshuffle(x)"},
    {lower_channel_shuffle, .both = "channel_shuffle(x)"},
    {lower_channel_shuffle, .both = "shuffle_channel(x, groups=group)"},
    {lower_temporal_shift, .both = "temporal_shift(x)"},
    {lower_unfold, .pir = "unfold(x)", .legacy = "unfold() Y"},
    {lower_fold, .pir = "fold(x)", .legacy = "fold() Y"},
    {lower_im2sequence, .both = "im2sequence(x, y, kernel_sizes=kernels)", .ignore = "out_stride"},
    {0},
};
