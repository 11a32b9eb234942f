/* Between a network's raw outputs and boxes in an image. */
#include <math.h>

#include "ir/formulas.h"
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
    Extent extent = {mul(b, center, cell_size),
                     mul(b, unary(b, OP_Exp, growth), mul(b, priors, cell_size))};
    Corners corners = corners_around(b, extent, 0);
    if (arg_bool(b, op, "clip_bbox", true)) {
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
        notify(b->ctx, CODE_ONE_SEQUENCE,
               "ONNX has no LoD, so the boxes must be of one image, or of one image for each "
               "index of their first axis");
        info = unsqueeze(b, info, ints_range(b->ctx, 1, boxes->rank - 1));
    }
    Values parts = split(b, info, -1, VECTOR(b, 2, 1));
    /* Paddle rounds halves up, where ONNX's Round goes to the even number. */
    Value *image = unary(b, OP_Floor, plus(b, divide(b, parts.v[0], parts.v[1]), 0.5));
    Value *clipped = clip_to_image(b, boxes, cast(b, image, boxes->dtype), 1);
    result(b, op, 0, reshape(b, clipped, shape_of(b, boxes)));
}

const Lowering decode_lowerings[] = {
    {lower_yolo_box, .pir = "yolo_box(x, img_size)", .legacy = "yolo_box() Boxes Scores",
     .needs_float32 = true},
    {lower_box_coder, .pir = "box_coder(prior_box, prior_box_var, target_box)",
     .legacy = "box_coder() OutputBox", .needs_float32 = true},
    {lower_box_clip, .pir = "box_clip(input, im_info)", .legacy = "box_clip() Output",
     .needs_float32 = true},
    {0},
};
