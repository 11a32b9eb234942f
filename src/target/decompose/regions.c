/* DeformConv and pooling over regions, for the opsets that lack them or a part of them. */
#include <string.h>

#include "target/rewrite.h"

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
static Values rewrite_deform_conv(Builder *b, const Node *node, const Target *target)
{
    (void)target;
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

/* Pooling over regions, one box in each trip of a Loop */

/* A row for each box. */
typedef struct {
    const Node *node;
    Value *images;
    Value *starts; /* (x, y), in cells */
    Value *sizes;
} Regions;

/* The part of an axis of the feature map that one box reads. */
typedef struct {
    Value *first;
    Value *stop;
} Span;

/* Of a box's (x, y), the one for the axis 2 or 3 of the feature map. */
static Value *coordinate(Builder *b, Value *points, Value *box, int axis)
{
    return item_of(b, gather(b, points, box, 0), 3 - axis);
}

static Value *cropped_map(Builder *b, const Regions *regions, Value *box, Span down, Span across)
{
    Value *image = gather(b, regions->images, box, 0);
    return slice(b, input_of(regions->node, 0), SHAPE(b, image, down.first, across.first),
                 SHAPE(b, plus(b, image, 1), down.stop, across.stop), VECTOR(b, 0, 2, 3), NULL);
}

/* The Reshape gives the result its sizes even when there is no box. */
static Value *pool_each(Builder *b, const Regions *regions, LoopBody pool)
{
    Value *count = size_of(b, regions->images, 0);
    Value *stacked = loop(b, count, NULL, NO_VALUES, pool, regions).v[0];
    Ints bins = ints_part(dims_of(regions->node->outputs.v[0]), 2, 4);
    Value *channels = size_of(b, input_of(regions->node, 0), 1);
    return reshape(b, stacked, SHAPE(b, int_scalar(b, -1), channels, int_vector(b, bins)));
}

/* 0, 1, ..., count - 1 */
static Value *steps_like(Builder *b, const Value *like, Value *count)
{
    return cast(b, iota(b, cast(b, count, I64)), like->dtype);
}

static Value *bin_count(Builder *b, const Regions *regions, int axis)
{
    return scalar_like(b, regions->sizes, (double)regions->node->outputs.v[0]->dims[axis]);
}

/* [bins, cells of the span]: the share of each cell in each bin. */
static Value *bin_weights(Builder *b, const Regions *regions, Value *box, int axis, Span *span)
{
    Value *bins = bin_count(b, regions, axis);
    Value *bin = divide(b, coordinate(b, regions->sizes, box, axis), bins);
    int64_t ratio = node_int(regions->node, "sampling_ratio", 0);
    Value *samples = ratio > 0 ? scalar_like(b, bin, (double)ratio) : unary(b, OP_Ceil, bin);

    /* [samples, bins, 1]. A box of no size has no samples, so one is taken and given no weight. */
    Value *taken = with_number(b, OP_Max, samples, 1);
    Value *within = along_axis(b, divide(b, plus(b, steps_like(b, bin, taken), 0.5), taken), 0, 3);
    Value *in_bins = add(b, along_axis(b, steps_like(b, bin, bins), 0, 2), within);
    Value *at = add(b, coordinate(b, regions->starts, box, axis), mul(b, bin, in_bins));

    Value *limit = cast(b, size_of(b, input_of(regions->node, 0), axis), at->dtype);
    Value *is_outside = logical_or(b, is_below(b, at, -1), greater(b, at, limit));
    Value *counts = logical_and(b, logical_not(b, is_outside), is_above(b, samples, 0));
    at = with_number(b, OP_Max, minimum(b, at, plus(b, limit, -1)), 0);
    Value *last = unary(b, OP_Ceil, reduce(b, OP_ReduceMax, at, INTS(0, 1, 2), false));
    span->first = cast(b, reduce(b, OP_ReduceMin, at, INTS(0, 1, 2), false), I64);
    span->stop = plus(b, cast(b, last, I64), 1);

    Value *cells = cast(b, range(b, span->first, span->stop, int_scalar(b, 1)), at->dtype);
    Value *nearness = unary(b, OP_Relu, number_minus(b, 1, absolute(b, sub(b, at, cells))));
    return reduce(b, OP_ReduceMean, mul(b, nearness, cast(b, counts, at->dtype)), INTS(0), false);
}

/* Bilinear sampling treats the axes apart, so aligning one box is two matrix products. */
static Trip align_box(Builder *b, Value *box, Values carried, const void *data)
{
    (void)carried;
    Span down;
    Span across;
    Value *rows = bin_weights(b, data, box, 2, &down);
    Value *columns = swap_axes(b, bin_weights(b, data, box, 3, &across), 0, 1);
    Value *pooled = matmul(b, rows, matmul(b, cropped_map(b, data, box, down, across), columns));
    return (Trip){.scanned = clone_values(b, VALUES(pooled))};
}

static Value *old_roi_align(Builder *b, const Node *node, Value *rois, double scale)
{
    Attrs attrs = ATTRS(attr_int("output_height", node_int(node, "output_height", 1)),
                        attr_int("output_width", node_int(node, "output_width", 1)),
                        attr_int("sampling_ratio", node_int(node, "sampling_ratio", 0)),
                        attr_float("spatial_scale", scale));
    return emit(b, OP_RoiAlign, VALUES(input_of(node, 0), rois, input_of(node, 2)), attrs);
}

/* Below opset 16 the mode is "output_half_pixel". Moving the boxes by half a cell makes that
 * "half_pixel", except that it widens a box to one cell: the few thinner ones are pooled again. */
static Values rewrite_roi_align(Builder *b, const Node *node, const Target *target)
{
    const char *mode = node_string(node, "coordinate_transformation_mode", NULL);
    bool has_node = has_kernel(target, OP_RoiAlign, F32);
    if (!mode || (target->opset >= 16 && has_node))
        return NO_VALUES;
    double scale = node_float(node, "spatial_scale", 1);
    bool is_aligned = strcmp(mode, "half_pixel") == 0;
    if (!is_aligned && target->opset < 16)
        return one_value(b, old_roi_align(b, node, input_of(node, 1), scale));

    Value *rois = plus(b, times(b, input_of(node, 1), scale), is_aligned ? -0.5 : 0);
    Values corners = split_evenly(b, rois, 1, 2);
    Value *sizes = sub(b, corners.v[1], corners.v[0]);
    Regions all = {node, input_of(node, 2), corners.v[0],
                   is_aligned ? sizes : with_number(b, OP_Max, sizes, 1)};
    if (!has_node && target->opset >= 16)
        return one_value(b, pool_each(b, &all, align_box));

    Value *is_thin = is_below(b, minimum(b, pick(b, sizes, 1, 0), pick(b, sizes, 1, 1)), 1);
    Value *rows = as_vector(b, unary(b, OP_NonZero, is_thin));
    Regions thin = {node, gather(b, all.images, rows, 0), gather(b, all.starts, rows, 0),
                    gather(b, sizes, rows, 0)};
    Values inputs = VALUES(old_roi_align(b, node, rois, 1), unsqueeze(b, rows, INTS(1)),
                           pool_each(b, &thin, align_box));
    return one_value(b, emit(b, OP_ScatterND, inputs, NO_ATTRS));
}

/* The cells of each bin, counted from the start of a span that is never empty. */
static Windows bin_windows(Builder *b, const Regions *regions, Value *box, int axis, Span *span)
{
    Value *bins = bin_count(b, regions, axis);
    Value *bin = divide(b, coordinate(b, regions->sizes, box, axis), bins);
    Value *edges = mul(b, steps_like(b, bin, plus(b, bins, 1)), bin);
    Value *origin = coordinate(b, regions->starts, box, axis);
    Value *cells = size_of(b, input_of(regions->node, 0), axis);
    Value *bounds[2];
    for (int is_end = 0; is_end < 2; is_end++) {
        Value *own = slice_axis(b, edges, 0, is_end, is_end ? INT64_MAX : -1);
        Value *cell = cast(b, add(b, unary(b, is_end ? OP_Ceil : OP_Floor, own), origin), I64);
        bounds[is_end] = with_number(b, OP_Max, minimum(b, cell, cells), 0);
    }
    span->first = minimum(b, pick(b, bounds[0], 0, 0), plus(b, cells, -1));
    span->stop = maximum(b, pick(b, bounds[1], 0, -1), plus(b, span->first, 1));
    Value *longest = reduce(b, OP_ReduceMax, sub(b, bounds[1], bounds[0]), INTS(0), false);
    return (Windows){sub(b, bounds[0], span->first), sub(b, bounds[1], span->first),
                     with_number(b, OP_Max, longest, 1), .may_be_empty = true};
}

static Trip max_pool_box(Builder *b, Value *box, Values carried, const void *data)
{
    (void)carried;
    Span down;
    Span across;
    Windows bins[] = {bin_windows(b, data, box, 2, &down), bin_windows(b, data, box, 3, &across)};
    Value *maxima = max_of_windows(b, cropped_map(b, data, box, down, across), bins, NULL);
    Value *is_filled = logical_and(b, unsqueeze(b, less(b, bins[0].starts, bins[0].ends), INTS(1)),
                                   less(b, bins[1].starts, bins[1].ends));
    return (Trip){
        .scanned = clone_values(b, VALUES(where(b, is_filled, maxima, scalar_like(b, maxima, 0))))};
}

/* Also for float64, which has no kernel at any opset. */
static Values rewrite_max_roi_pool(Builder *b, const Node *node, const Target *target)
{
    if (!lacks_exactly(b, target, node))
        return NO_VALUES;
    Values columns = split(b, input_of(node, 1), 1, VECTOR(b, 1, 4));
    Value *scaled = times(b, columns.v[1], node_float(node, "spatial_scale", 1));
    Values corners = split_evenly(b, cast(b, rounded_half_away(b, scaled), F32), 1, 2);
    Value *sizes = with_number(b, OP_Max, plus(b, sub(b, corners.v[1], corners.v[0]), 1), 1);
    Regions regions = {node, cast(b, as_vector(b, columns.v[0]), I64), corners.v[0], sizes};
    return one_value(b, pool_each(b, &regions, max_pool_box));
}

const Rewrite region_rewrites[] = {
    {OP_DeformConv, LACKS_OPERATOR, rewrite_deform_conv},
    {OP_MaxRoiPool, LACKS_OPERATOR | LACKS_DTYPE, rewrite_max_roi_pool},
    {OP_RoiAlign, LACKS_OPERATOR | LACKS_USE | LACKS_DTYPE, rewrite_roi_align},
    {0},
};
