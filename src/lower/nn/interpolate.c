/* Resizing, and sampling at a grid. */
#include <float.h>
#include <math.h>

#include "lower/nn/nn.h"

/* Version 1 has a single scale, and steps by the ratio of the sizes even when that is given. */
enum { VERSION_2, VERSION_1 };

/* Rounding is compared over this many elements of an axis whose size is not known. */
enum { LONGEST_AXIS = 1 << 13 };

/* A scale in float64 can give another size and step than in float32. */
static DType dtype_of_scales(Builder *b, const Op *op, Floats scales)
{
    for (int i = 0; i < scales.n; i++)
        if (!is_legacy(op) && (float)scales.v[i] != scales.v[i] && follows(b, SCALES_ARE_DOUBLES))
            return F64;
    return F32;
}

/* One scale for each spatial axis, or NULL. */
static Value *arg_scales(Builder *b, const Op *op, int count)
{
    Floats listed = arg_floats(b, op, "scale_list", NO_FLOATS);
    Value *scales = optional_arg(b, op, "scale_tensor");
    if (scales)
        scales = cast(b, as_vector(b, scales), F32);
    else if (listed.n >= (variant(b).form == VERSION_1 ? 1 : count) && listed.v[0] > 0)
        scales = float_vector(b, dtype_of_scales(b, op, listed), listed);
    else
        return NULL;
    if (variant(b).form == VERSION_1 || element_count(scales) == 1)
        return gather(b, scales, repeated(b, 0, count), 0);
    return slice_axis(b, scales, 0, 0, count);
}

static Resizing arg_resizing(Builder *b, const Op *op, Value *image)
{
    static const char *const size_names[] = {"out_d", "out_h", "out_w"};
    static const Interpolation methods[] = {LINEAR, LINEAR, LINEAR, NEAREST, CUBIC};
    int count = image->rank - 2;
    REQUIRE(b, count >= 1 && count <= 3, "the input must have 3 to 5 axes");
    int method = arg_choice(b, op, "interp_method", "bilinear|linear|trilinear|nearest|bicubic");
    Resizing how = {.interpolation = methods[method]};
    bool is_mode_0 = arg_int(b, op, "align_mode", 1) == 0;
    if (arg_bool(b, op, "align_corners", true))
        how.alignment = ALIGN_CORNERS;
    else if (how.interpolation == CUBIC || (how.interpolation == LINEAR && is_mode_0))
        how.alignment = HALF_PIXEL;

    bool has_size_list = has_arg(b, op, "size_tensor");
    how.scales = has_size_list ? NULL : arg_scales(b, op, count);
    if (has_size_list || has_arg(b, op, "out_size")) {
        how.sizes = arg_vector(b, op, has_size_list ? "size_tensor" : "out_size");
    } else if (!how.scales) {
        Ints sizes = {0};
        for (int i = 3 - count; i < 3; i++)
            PUSH(b->ctx, sizes, arg_positive(b, op, size_names[i], 0));
        how.sizes = int_vector(b, sizes);
    }
    if (how.sizes && element_count(how.sizes) != count)
        how.sizes = reshape_to(b, slice_axis(b, how.sizes, 0, 0, count), INTS(count));
    return how;
}

static bool are_multiples(Floats numbers, double unit)
{
    for (int i = 0; i < numbers.n; i++)
        if (numbers.v[i] < unit || numbers.v[i] != (double)truncated(numbers.v[i] / unit) * unit)
            return false;
    return numbers.n > 0;
}

/* The scales that take a static image to static sizes, which spares Resize the batch size. */
static bool scales_to_sizes(Builder *b, const Value *image, Value *sizes, Floats *scales)
{
    if (!known_floats(b, sizes, scales))
        return false;
    for (int i = 0; i < scales->n; i++) {
        double from = (double)image->dims[2 + i];
        double to = scales->v[i];
        REQUIRE(b, to > 0, "the output size must be positive");
        if (from <= 0 || to > LONGEST_AXIS)
            return false;
        float scale = (float)(to / from);
        scales->v[i] = scale * from < to ? scale * (1 + FLT_EPSILON) : scale;
    }
    return true;
}

/* Paddle multiplies by a rounded step where ONNX divides by the scale, so a coordinate that should
 * be whole may fall on either side. Tells whether both pick the same elements. */
static bool picks_alike(const Value *image, Resizing how, Floats scales)
{
    for (int i = 0; i < scales.n; i++) {
        float scale = (float)scales.v[i];
        float from = is_known(image->dims[2 + i]) ? (float)image->dims[2 + i] : LONGEST_AXIS;
        int64_t count = truncated(from * scale);
        float to = (float)count;
        if (count > LONGEST_AXIS * 64)
            return false;
        /* Nothing is rounded when a power of two scales the axis to a whole size. */
        int exponent;
        bool is_exact = frexp(scales.v[i], &exponent) == 0.5 && to == from * scale;
        if (is_exact && how.alignment != ALIGN_CORNERS)
            continue;
        for (int k = 1; k < count; k++) {
            float at = (float)k;
            double paddle = at * (how.scales ? (float)(1 / scales.v[i]) : from / to);
            double onnx = at / scale;
            if (how.alignment == ALIGN_CORNERS) {
                paddle = (double)(at * ((from - 1) / (to - 1))) + 0.5;
                onnx = (double)(at * (from - 1) / (to - 1)) + 0.5;
            }
            if (truncated(paddle) != truncated(onnx))
                return false;
        }
    }
    return true;
}

/* A size times a scale can be whole in one precision and just under that in another. Paddle
 * multiplies in `dtype`; ONNX Runtime in float32, and ONNX's checker in float64. */
static bool sizes_alike(const Value *image, Floats scales, DType dtype)
{
    for (int i = 0; i < scales.n; i++) {
        Dim size = image->dims[2 + i];
        float scale = (float)scales.v[i];
        int64_t at_run_time = truncated((float)size * scale);
        bool agree = at_run_time == truncated((double)size * scale) &&
                     (dtype == F32 || at_run_time == truncated((double)size * scales.v[i]));
        if (is_known(size) ? !agree : scale != scales.v[i])
            return false;
    }
    return true;
}

/* On an axis that shrinks to one element, Paddle samples at the start rather than the middle. */
static bool may_leave_one(Builder *b, Resizing how, Floats scales)
{
    Floats least = scales;
    known_floats(b, how.sizes, &least);
    for (int i = 0; i < least.n; i++)
        if (least.v[i] < 2)
            return true;
    return least.n == 0;
}

static Value *resize_node(Builder *b, Value *image, Resizing how, Floats scales)
{
    static const char *const modes[] = {"nearest", "linear", "cubic"};
    static const char *const alignments[] = {"asymmetric", "half_pixel", "align_corners"};
    bool is_guarded = how.alignment == HALF_PIXEL && may_leave_one(b, how, scales);
    Attrs attrs =
        ATTRS(attr_string("mode", modes[how.interpolation]),
              attr_string("coordinate_transformation_mode",
                          is_guarded ? "pytorch_half_pixel" : alignments[how.alignment]),
              attr_string("nearest_mode",
                          how.alignment == ALIGN_CORNERS ? "round_prefer_ceil" : "floor"));
    attrs.n -= how.interpolation != NEAREST;
    if (scales.n == 0 && !how.scales) {
        Value *shape = SHAPE(b, sizes_of(b, image, 0, 2), how.sizes);
        return emit(b, OP_Resize, VALUES(image, NULL, NULL, shape), attrs);
    }
    Value *spatial = scales.n ? float_vector(b, F32, scales) : how.scales;
    Value *all = concat(b, VALUES(float_vector(b, F32, FLOATS(1, 1)), spatial), 0);
    return emit(b, OP_Resize, VALUES(image, NULL, all), attrs);
}

/* Whether a Transpose may reach the image with no convolution between. A long way counts as one. */
static bool may_follow_transpose(const Value *image, int *budget)
{
    const Node *node = image->producer;
    if (!node || image->contents || node->op == OP_Conv || node->op == OP_ConvTranspose)
        return false;
    bool follows = node->op == OP_Transpose || (*budget)-- <= 0;
    for (int i = 0; i < node->inputs.n && !follows; i++) {
        const Value *input = node->inputs.v[i];
        follows = input && input->rank > 2 && may_follow_transpose(input, budget);
    }
    return follows;
}

/* ONNX Runtime's optimiser moves a Transpose past a Resize, whose cubic kernel then cannot shrink.
 */
static bool may_shrink_channels_last(const Value *image, Floats scales)
{
    bool may_shrink = scales.n == 0;
    for (int i = 0; i < scales.n; i++)
        may_shrink |= scales.v[i] < 1;
    int budget = 32;
    return may_shrink && may_follow_transpose(image, &budget);
}

/* Whether Resize, with these scales or else with sizes, gives Paddle's numbers. */
static bool fits_resize_node(Builder *b, Value *image, Resizing how, Floats scales)
{
    if (how.scales && !sizes_alike(image, scales, how.scales->dtype))
        return false;
    if (how.interpolation == CUBIC && may_shrink_channels_last(image, scales))
        return false;
    if (how.interpolation != NEAREST)
        return how.interpolation == LINEAR || how.alignment != HALF_PIXEL ||
               !may_leave_one(b, how, scales);
    Ints sizes;
    /* Aligned corners put no element halfway between two when the scale is even. */
    if (how.alignment == ALIGN_CORNERS && !known_ints(b, how.sizes, &sizes))
        return are_multiples(scales, 2);
    return scales.n > 0 && picks_alike(image, how, scales);
}

static Value *resize(Builder *b, Value *image, Resizing how)
{
    bool has_sizes = how.sizes != NULL;
    Floats scales = {0};
    if (!has_sizes) {
        how.sizes = scaled_sizes(b, image, how.scales);
        if (known_floats(b, how.scales, &scales))
            for (int i = 0; i < scales.n; i++)
                REQUIRE(b, scales.v[i] > 0, "the scale must be positive");
    }
    bool is_whole = are_multiples(scales, 1);
    /* Doubling repeats each element whether or not the corners are aligned. */
    if (how.interpolation == NEAREST && is_whole && is_all(b, how.scales, 2))
        how.alignment = ASYMMETRIC;
    if (!is_whole && (variant(b).form == VERSION_1 || how.alignment == ALIGN_CORNERS))
        how.scales = NULL;
    if (!how.scales && !scales_to_sizes(b, image, how.sizes, &scales))
        scales = NO_FLOATS;
    /* Resize cannot take its size from one argument and its step from another. */
    if ((has_sizes && how.scales) || !fits_resize_node(b, image, how, scales))
        return resize_by_gathers(b, image, how);
    return resize_node(b, image, how, scales);
}

static void lower_interp(Builder *b, const Op *op)
{
    Value *image = arg_image(b, op, 0);
    Resizing how = arg_resizing(b, op, image);
    bool blends_integers = how.interpolation != NEAREST && !is_float(image->dtype);
    Value *resized = resize(b, blends_integers ? cast(b, image, F32) : image, how);
    result_image(b, op, cast(b, resized, image->dtype));
}

static void lower_grid_sample(Builder *b, const Op *op)
{
    static const char *const paddings[] = {"zeros", "border", "reflection"};
    Value *image = arg(b, op, "x");
    Value *grid = of_rank(b, arg(b, op, "grid"), image->rank);
    REQUIRE(b, image->rank == 4 || image->rank == 5, "the input must have 4 or 5 axes");
    GridSampling how = {.align_corners = arg_bool(b, op, "align_corners", true)};
    how.interpolation = arg_choice(b, op, "mode", "bilinear|nearest") ? NEAREST : LINEAR;
    how.outside = (Outside)arg_choice(b, op, "padding_mode", "zeros|border|reflection");
    /* Paddle 2 finds the nearest pixel by other rules than Paddle 3 and ONNX. */
    if (how.interpolation == NEAREST && !follows(b, GRID_SAMPLE_ROUNDS_TO_EVEN)) {
        how.halves_away_from_zero = true;
        how.ends_at_centers = image->rank == 5;
        result(b, op, 0, sample_by_gathers(b, image, grid, how));
        return;
    }
    Attrs attrs = ATTRS(attr_string("mode", how.interpolation == NEAREST ? "nearest" : "linear"),
                        attr_string("padding_mode", paddings[how.outside]),
                        attr_int("align_corners", how.align_corners));
    result(b, op, 0, emit(b, OP_GridSample, VALUES(image, grid), attrs));
}

/* The coordinates in [-1, 1] of an axis's elements. */
static Value *unit_coordinates(Builder *b, Value *count, DType dtype, bool align_corners)
{
    Value *size = cast(b, count, dtype);
    Value *last = plus(b, size, -1);
    Value *doubled = times(b, cast(b, iota(b, count), dtype), 2);
    return divide(b, sub(b, doubled, last), align_corners ? last : size);
}

/* Each column of theta but the last multiplies one coordinate, the innermost first. */
static void lower_affine_grid(Builder *b, const Op *op)
{
    Value *theta = of_rank(b, arg(b, op, "theta"), 3);
    Value *shape = arg_vector(b, op, "output_shape");
    bool align_corners = arg_bool(b, op, "align_corners", true);
    int64_t rows = is_known(shape->dims[0]) ? shape->dims[0] - 2 : static_dim(b, theta, 1);
    REQUIRE(b, rows == 2 || rows == 3, "output_shape must have 4 or 5 sizes");
    int count = (int)rows;
    theta = unsqueeze(b, theta, ints_range(b->ctx, 1, 1 + count));
    Value *grid = pick(b, theta, -1, count);
    for (int i = 0; i < count; i++) {
        Value *size = item_of(b, shape, 1 + count - i);
        Value *coordinates = unit_coordinates(b, size, theta->dtype, align_corners);
        coordinates = along_axis(b, coordinates, count - i, count + 2);
        grid = add(b, grid, mul(b, pick(b, theta, -1, i), coordinates));
    }
    result(b, op, 0, grid);
}

/* Each of these counts only when no source of the size with a higher priority is given. */
static const char outranked[] = "out_d out_h out_w scale Scale scale_tensor OutSize out_size";

const Lowering interpolate_lowerings[] = {
    {lower_interp,
     .pir = "linear_interp|bilinear_interp|trilinear_interp|nearest_interp|bicubic_interp"
            "(x, out_size, size_tensor, scale_tensor, scale_list=scale)",
     .legacy = "linear_interp_v2|bilinear_interp_v2|trilinear_interp_v2|nearest_interp_v2|"
               "bicubic_interp_v2(scale_tensor=Scale, scale_list=scale)",
     .ignore = outranked, .variant.form = VERSION_2, .sizes = SIZES_OF_RESULT},
    {lower_interp,
     .legacy = "linear_interp|bilinear_interp|trilinear_interp|nearest_interp|bicubic_interp"
               "(scale_tensor=Scale, scale_list=scale)",
     .ignore = outranked, .variant.form = VERSION_1, .sizes = SIZES_OF_RESULT},
    {lower_grid_sample, .pir = "grid_sample(x, grid)", .legacy = "grid_sampler() Output"},
    {lower_affine_grid, .pir = "affine_grid(theta, output_shape)",
     .legacy = "affine_grid(output_shape=OutputShape|output_shape) Output",
     .sizes = SIZES_OF_RESULT},
    {0},
};
