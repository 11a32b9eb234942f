/* Between a network's raw outputs and boxes in an image. */
#include <math.h>

#include "ir/words/formulas.h"
#include "ir/words/indexing.h"
#include "lower/detection/boxes.h"
#include "lower/detection/rows.h"

/* sigmoid(x) ^ exponent. Runtimes' Sigmoid is too coarse near 0 to take a root of. */
static Value *sigmoid_power(Builder *b, Value *x, double exponent)
{
    return with_number(b, OP_Pow, plus(b, unary(b, OP_Exp, negated(b, x)), 1), -exponent);
}

/* [N, anchors * fields, H, W] as [N, anchors, H * W, fields]. */
static Value *by_anchor(Builder *b, Value *x, int64_t anchors, int64_t fields)
{
    return swap_axes(b, reshape_to(b, x, INTS(0, anchors, fields, -1)), 2, 3);
}

static Value *yolo_boxes(Builder *b, const Op *op, Value *shift, Value *growth, Floats anchors)
{
    Value *x = arg(b, op, "x");
    Value *image = cast(b, of_rank(b, arg(b, op, "img_size"), 2), x->dtype);
    image = unsqueeze(b, gather(b, image, VECTOR(b, 1, 0), 1), INTS(1, 2));
    Value *cell_size = divide(b, image, width_and_height(b, x, x->dtype));

    double stretch = arg_float(b, op, "scale_x_y", 1);
    Value *cells = plus(b, reshape_to(b, cells_of(b, x, x->dtype), INTS(-1, 2)), (1 - stretch) / 2);
    Value *center = add(b, times(b, unary(b, OP_Sigmoid, shift), stretch), cells);
    Value *priors = over(b, float_tensor(b, x->dtype, INTS(anchors.n / 2, 1, 2), anchors),
                         arg_float(b, op, "downsample_ratio", 32));
    /* A box that is clipped anyway stays finite, since runtimes make NaN of clipping infinity. */
    bool clips = arg_bool(b, op, "clip_bbox", true);
    growth = clips ? with_number(b, OP_Min, growth, 60) : growth;
    Extent extent = {mul(b, center, cell_size),
                     mul(b, unary(b, OP_Exp, growth), mul(b, priors, cell_size))};
    Corners corners = corners_around(b, extent, 0);
    if (clips) {
        corners.low = unary(b, OP_Relu, corners.low);
        corners.high = minimum(b, corners.high, plus(b, image, -1));
    }
    return boxes_of(b, corners);
}

static void lower_yolo_box(Builder *b, const Op *op)
{
    enum { SHIFT, GROWTH, OBJECT, CLASSES };
    Value *x = of_rank(b, arg(b, op, "x"), 4);
    Floats anchors = arg_floats(b, op, "anchors", NO_FLOATS);
    int64_t count = anchors.n / 2;
    int64_t classes = arg_int(b, op, "class_num", 1);
    REQUIRE(b, count > 0 && anchors.n % 2 == 0 && classes > 0 && classes < INT32_MAX,
            "it needs pairs of anchors and at least one class");
    bool iou_aware = arg_bool(b, op, "iou_aware", false);
    double iou_share = arg_float(b, op, "iou_aware_factor", 0.5);

    Value *heads = iou_aware ? slice_axis(b, x, 1, count, INT64_MAX) : x;
    Value **field =
        split(b, by_anchor(b, heads, count, 5 + classes), 3, VECTOR(b, 2, 2, 1, classes)).v;
    Value *confidence = unary(b, OP_Sigmoid, field[OBJECT]);
    if (iou_aware) {
        Value *iou = by_anchor(b, slice_axis(b, x, 1, 0, count), count, 1);
        confidence = mul(b, sigmoid_power(b, field[OBJECT], 1 - iou_share),
                         sigmoid_power(b, iou, iou_share));
    }
    Value *is_faint = is_below(b, confidence, arg_float(b, op, "conf_thresh", 0.01F));
    Value *zero = scalar_like(b, x, 0);
    Value *boxes =
        where(b, is_faint, zero, yolo_boxes(b, op, field[SHIFT], field[GROWTH], anchors));
    Value *scores =
        mul(b, unary(b, OP_Sigmoid, field[CLASSES]), where(b, is_faint, zero, confidence));
    result(b, op, 0, reshape_to(b, boxes, INTS(0, -1, 4)));
    result(b, op, 1, reshape_to(b, scores, INTS(0, -1, classes)));
}

/* [targets, priors, 4]. Unlike a prior's center, a target's does not count the last pixel. */
static Value *encoded(Builder *b, Value *priors, Value *targets, int end)
{
    Extent prior = extent_of(b, priors, end);
    Extent target = extent_of(b, unsqueeze(b, targets, INTS(1)), 0);
    Value *shift = divide(b, sub(b, target.center, prior.center), prior.size);
    Value *ratio = absolute(b, divide(b, plus(b, target.size, end), prior.size));
    return concat(b, VALUES(shift, unary(b, OP_Log, ratio)), 2);
}

static void lower_box_coder(Builder *b, const Op *op)
{
    bool decodes = arg_choice(b, op, "code_type", "encode_center_size|decode_center_size");
    Value *priors = arg_boxes(b, op, "prior_box", 2);
    Value *targets = arg_boxes(b, op, "target_box", decodes ? 3 : 2);
    int end = !arg_bool(b, op, "box_normalized", true);
    bool prior_per_row = arg_int(b, op, "axis", 0) != 0;
    Value *variance = optional_arg(b, op, "prior_box_var");
    Floats shared_variance = arg_floats(b, op, "variance", NO_FLOATS);
    if (!variance)
        variance = shared_variance.n ? float_vector(b, priors->dtype, shared_variance)
                                     : scalar_like(b, priors, 1);
    if (!decodes) {
        result(b, op, 0, divide(b, encoded(b, priors, targets, end), variance));
        return;
    }
    if (prior_per_row) {
        priors = unsqueeze(b, priors, INTS(1));
        variance = variance->rank == 2 ? unsqueeze(b, variance, INTS(1)) : variance;
    }
    result(b, op, 0, apply_deltas(b, priors, mul(b, targets, variance), end, INFINITY));
}

/* A LoD gives the boxes' images. Without it, boxes [N, ..., 4] can be of one image or of N, and
 * boxes [M, 4] of one. Any other number of images fails in a Reshape. */
static void lower_box_clip(Builder *b, const Op *op)
{
    Value *boxes = arg(b, op, "input");
    Value *info = of_rank(b, arg(b, op, "im_info"), 2);
    REQUIRE(b, boxes->rank >= 2, "the boxes need at least 2 axes");
    if (boxes->rank == 2) {
        take_one_image(b, info);
        info = reshape_to(b, info, INTS(3));
    } else {
        diagnose(b->ctx, CODE_ONE_SEQUENCE,
                 "ONNX has no LoD, so the boxes must be of one image, or of one image for each "
                 "index of their first axis");
        info = unsqueeze(b, info, ints_range(b->ctx, 1, boxes->rank - 1));
    }
    result(b, op, 0, reshape(b, clip_to_original_image(b, boxes, info), shape_of(b, boxes)));
}

/* A box for each class, and that of the best class but the background. Where no score is above -1,
 * the prior stays. */
static void lower_decode_and_assign(Builder *b, const Op *op)
{
    Value *priors = unsqueeze(b, arg_boxes(b, op, "prior_box", 2), INTS(1));
    Value *scores = of_rank(b, arg(b, op, "box_score"), 2);
    Value *targets = arg(b, op, "target_box");
    Value *variance = slice_axis(b, as_vector(b, arg(b, op, "prior_box_var")), 0, 0, 4);
    Value *deltas = reshape_exactly(b, targets, SHAPE(b, shape_of(b, scores), int_scalar(b, 4)));
    Value *boxes =
        apply_deltas(b, priors, mul(b, deltas, variance), 1, arg_float(b, op, "box_clip", 4.135F));
    result(b, op, 0, merge_axes(b, boxes, 1, 3));

    Value *rivals =
        pad_axis(b, slice_axis(b, scores, 1, 1, INT64_MAX), 1, 1, 0, scalar_like(b, scores, -1));
    Value *best = unsqueeze(b, arg_extreme(b, OP_ArgMax, rivals, 1, true), INTS(2));
    Value *choices = concat(b, VALUES(priors, slice_axis(b, boxes, 1, 1, INT64_MAX)), 1);
    Value *chosen = gather_elements(b, choices, expand(b, best, VECTOR(b, 1, 1, 4)), 1);
    result(b, op, 1, squeeze(b, chosen, INTS(1)));
}

/* EAST's offsets, in pairs of x and y, as places in an image four times the map's size. */
static void lower_polygon_box_transform(Builder *b, const Op *op)
{
    Value *x = of_rank(b, arg(b, op, "input"), 4);
    Value *corners = move_axis(b, times(b, cells_of(b, x, x->dtype), 4), 2, 0);
    Value *repeats = SHAPE(b, over(b, size_of(b, x, 1), 2), VECTOR(b, 1, 1));
    result(b, op, 0, sub(b, tile(b, corners, repeats), x));
}

static Value *area_between(Builder *b, Value *low, Value *high, int end, bool may_be_negative)
{
    Value *size = plus(b, sub(b, high, low), end);
    size = may_be_negative ? size : unary(b, OP_Relu, size);
    return mul(b, pick(b, size, -1, 0), pick(b, size, -1, 1));
}

/* Unlike the overlap in NMS, this takes the area of a flipped box as it comes. */
static void lower_iou_similarity(Builder *b, const Op *op)
{
    int end = !arg_bool(b, op, "box_normalized", true);
    Corners x = corners_of(b, unsqueeze(b, arg_boxes(b, op, "x", 2), INTS(1)));
    Corners y = corners_of(b, arg_boxes(b, op, "y", 2));
    Value *shared =
        area_between(b, maximum(b, x.low, y.low), minimum(b, x.high, y.high), end, false);
    Value *both = add(b, area_between(b, x.low, x.high, end, true),
                      area_between(b, y.low, y.high, end, true));
    result(b, op, 0, divide(b, shared, plus(b, sub(b, both, shared), 1e-10)));
}

const Lowering decode_lowerings[] = {
    {lower_yolo_box, .pir = "yolo_box(x, img_size)", .legacy = "yolo_box() Boxes Scores",
     .needs_float32 = true},
    {lower_box_coder, .pir = "box_coder(prior_box, prior_box_var, target_box)",
     .legacy = "box_coder() OutputBox", .needs_float32 = true},
    {lower_box_clip, .pir = "box_clip(input, im_info)", .legacy = "box_clip() Output",
     .needs_float32 = true},
    {lower_decode_and_assign, .legacy = "box_decoder_and_assign() DecodeBox OutputAssignBox",
     .needs_float32 = true},
    {lower_polygon_box_transform, .legacy = "polygon_box_transform() Output",
     .needs_float32 = true},
    {lower_iou_similarity, .legacy = "iou_similarity(x, y)", .needs_float32 = true},
    {0},
};
