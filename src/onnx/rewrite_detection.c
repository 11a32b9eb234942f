/* DeformConv and RoiAlign, for the opsets that lack them or a part of them. */
#include <string.h>

#include "onnx/rewrite.h"

/* DeformConv */

/* Where each tap of the kernel reads along one spatial axis, on GridSample's scale of -1 to 1.
 * `offsets` is [N * groups, kernel height, kernel width, out height, out width]. */
static Value *tap_positions(Builder *b, const Node *node, Value *offsets, int axis)
{
    Value *taps = times(b, iota(b, size_of(b, offsets, 1 + axis)),
                        (double)node_ints(node, "dilations").v[axis]);
    Value *windows = times(b, iota(b, size_of(b, offsets, 3 + axis)),
                           (double)node_ints(node, "strides").v[axis]);
    Value *regular = add(b, along_axis(b, taps, 1 + axis, 5), along_axis(b, windows, 3 + axis, 5));
    double to_center = 0.5 - (double)node_ints(node, "pads").v[axis];
    Value *pixels = add(b, offsets, plus(b, cast(b, regular, offsets->dtype), to_center));
    Value *size = cast(b, size_of(b, input_of(node, 0), 2 + axis), offsets->dtype);
    return plus(b, divide(b, pixels, times(b, size, 0.5)), -1);
}

/* Samples every tap into a channel of its own, which leaves a 1 x 1 convolution. */
static Values rewrite_deform_conv(Builder *b, const Node *node, int opset)
{
    (void)opset;
    Value *x = input_of(node, 0);
    Value *filter = input_of(node, 1);
    Value *offsets = input_of(node, 2);
    Value *mask = input_of(node, 4);
    DType precise = x->dtype == F64 ? F64 : F32;
    Value *groups = int_scalar(b, node_int(node, "offset_group", 1));
    Value *maps = mul(b, size_of(b, x, 0), groups);
    Value *out_size = sizes_of(b, offsets, 2, 4);
    Value *taps = size_product(b, filter, 2, 4);
    Value *stacked_size = SHAPE(b, mul(b, taps, item_of(b, out_size, 0)), item_of(b, out_size, 1));

    offsets = reshape(b, cast(b, offsets, precise),
                      SHAPE(b, maps, sizes_of(b, filter, 2, 4), int_scalar(b, 2), out_size));
    Value *grid_shape = SHAPE(b, maps, stacked_size, int_scalar(b, 1));
    Value *down = reshape(b, tap_positions(b, node, pick(b, offsets, 3, 0), 0), grid_shape);
    Value *across = reshape(b, tap_positions(b, node, pick(b, offsets, 3, 1), 1), grid_shape);
    Value *channels = size_of(b, x, 1);
    Value *grouped = reshape(b, cast(b, x, precise),
                             SHAPE(b, maps, divide(b, channels, groups), sizes_of(b, x, 2, 4)));
    Value *samples = binary(b, OP_GridSample, grouped, concat(b, VALUES(across, down), 3));
    samples = cast(b, samples, x->dtype);
    if (mask)
        samples = mul(b, samples, reshape(b, mask, SHAPE(b, maps, int_scalar(b, 1), stacked_size)));

    Value *columns =
        reshape(b, samples, SHAPE(b, size_of(b, x, 0), mul(b, channels, taps), out_size));
    Values inputs = VALUES(columns, reshape_to(b, filter, INTS(0, -1, 1, 1)));
    Attrs attrs =
        ATTRS(attr_ints("kernel_shape", INTS(1, 1)), attr_int("group", node_int(node, "group", 1)));
    return one_value(b, emit(b, OP_Conv, inputs, attrs));
}

/* RoiAlign */

typedef struct {
    const Node *node;
    Value *starts; /* [R, 2], as (x, y) in cells */
    Value *sizes;  /* [R, 2] */
    Value *rows;   /* which of the R boxes to pool */
} Pooling;

/* [bins, cells]: the share of each cell in each bin, along the axis 2 or 3 of the feature map. */
static Value *bin_weights(Builder *b, const Pooling *pooling, Value *row, int axis)
{
    const Node *node = pooling->node;
    Value *x = input_of(node, 0);
    Value *start = item_of(b, gather(b, pooling->starts, row, 0), 3 - axis);
    Value *size = item_of(b, gather(b, pooling->sizes, row, 0), 3 - axis);
    int64_t bins = node_int(node, axis == 2 ? "output_height" : "output_width", 1);
    int64_t ratio = node_int(node, "sampling_ratio", 0);
    Value *bin = over(b, size, (double)bins);
    Value *samples = ratio > 0 ? scalar_like(b, x, (double)ratio) : unary(b, OP_Ceil, bin);

    /* [samples, bins, 1]. A box of no size has no samples, so one is taken and given no weight. */
    Value *count = with_number(b, OP_Max, samples, 1);
    Value *within = divide(b, plus(b, cast(b, iota(b, cast(b, count, I64)), x->dtype), 0.5), count);
    Value *bin_starts = along_axis(b, cast(b, iota(b, int_scalar(b, bins)), x->dtype), 0, 2);
    Value *at = add(b, start, mul(b, bin, add(b, bin_starts, along_axis(b, within, 0, 3))));

    Value *cells = size_of(b, x, axis);
    Value *limit = cast(b, cells, x->dtype);
    Value *is_outside = logical_or(b, with_number(b, OP_Less, at, -1), greater(b, at, limit));
    Value *counts =
        logical_and(b, logical_not(b, is_outside), with_number(b, OP_Greater, samples, 0));
    Value *inside = clip(b, at, scalar_like(b, x, 0), plus(b, limit, -1));
    Value *distance = unary(b, OP_Abs, sub(b, inside, cast(b, iota(b, cells), x->dtype)));
    Value *weights =
        mul(b, unary(b, OP_Relu, number_minus(b, 1, distance)), cast(b, counts, x->dtype));
    return reduce(b, OP_ReduceMean, weights, INTS(0), false);
}

/* Bilinear sampling treats the axes apart, so pooling one box is two matrix products. */
static Trip pool_box(Builder *b, Value *index, Values carried, const void *data)
{
    const Pooling *pooling = data;
    Value *row = gather(b, pooling->rows, index, 0);
    Value *image = gather(b, input_of(pooling->node, 2), as_vector(b, row), 0);
    Value *map = gather(b, input_of(pooling->node, 0), image, 0);
    Value *narrowed = matmul(b, map, swap_axes(b, bin_weights(b, pooling, row, 3), 0, 1));
    Value *pooled = matmul(b, bin_weights(b, pooling, row, 2), narrowed);
    return (Trip){.carried = kept(b, VALUES(concat(b, VALUES(carried.v[0], pooled), 0)))};
}

static Value *old_roi_align(Builder *b, const Node *node, Value *rois, double scale)
{
    Attrs attrs = ATTRS(attr_int("output_height", node_int(node, "output_height", 1)),
                        attr_int("output_width", node_int(node, "output_width", 1)),
                        attr_int("sampling_ratio", node_int(node, "sampling_ratio", 0)),
                        attr_float("spatial_scale", scale));
    return emit(b, OP_RoiAlign, VALUES(input_of(node, 0), rois, input_of(node, 2)), attrs);
}

/* The old RoiAlign is "output_half_pixel". Moving the boxes by half a cell makes it "half_pixel",
 * except that it widens a box to one cell: the few thinner ones are pooled again, one by one. */
static Values rewrite_roi_align(Builder *b, const Node *node, int opset)
{
    (void)opset;
    const char *mode = node_string(node, "coordinate_transformation_mode", NULL);
    double scale = node_float(node, "spatial_scale", 1);
    if (!mode)
        return NO_VALUES;
    if (strcmp(mode, "half_pixel") != 0)
        return one_value(b, old_roi_align(b, node, input_of(node, 1), scale));

    Value *rois = plus(b, times(b, input_of(node, 1), scale), -0.5);
    Value *pooled = old_roi_align(b, node, rois, 1);
    Values corners = split_evenly(b, rois, 1, 2);
    Value *sizes = sub(b, corners.v[1], corners.v[0]);
    Value *is_thin = with_number(b, OP_Less, reduce(b, OP_ReduceMin, sizes, INTS(1), false), 1);
    Pooling pooling = {node, corners.v[0], sizes, as_vector(b, unary(b, OP_NonZero, is_thin))};
    Values none = VALUES(slice_axis(b, pooled, 0, 0, 0));
    Value *thin = loop(b, size_of(b, pooling.rows, 0), NULL, none, pool_box, &pooling).v[0];
    Values inputs = VALUES(pooled, unsqueeze(b, pooling.rows, INTS(1)), thin);
    return one_value(b, emit(b, OP_ScatterND, inputs, NO_ATTRS));
}

const Rewrite detection_rewrites[] = {
    {OP_DeformConv, 19, rewrite_deform_conv},
    {OP_RoiAlign, 16, rewrite_roi_align},
    {0},
};
