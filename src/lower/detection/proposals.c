/* The region proposals of two-stage detectors, and their way through a feature pyramid. */
#include <math.h>

#include "lower/detection/boxes.h"
#include "lower/detection/rows.h"
#include "lower/detection/suppress.h"

enum { WITH_IMAGE_SHAPE, WITH_IMAGE_SCALE };

/* log(1000 / 16): no proposal outgrows its anchor by more. */
static const double MAX_GROWTH = 4.135166556742356;

/* Paddle takes 0, too, for no limit. */
static int64_t arg_limit(Builder *b, const Op *op, const char *name)
{
    int64_t limit = arg_int(b, op, name, 0);
    return limit > 0 ? limit : -1;
}

/* An NCHW argument in the order of the anchors: by cell, then by channel. */
static Value *arg_by_anchor(Builder *b, const Op *op, const char *name, Ints shape)
{
    return reshape_to(b, move_axis(b, of_rank(b, arg(b, op, name), 4), 1, 3), shape);
}

static Value *arg_of_anchors(Builder *b, const Op *op, const char *name, Value *indices)
{
    return gather(b, reshape_to(b, arg(b, op, name), INTS(-1, 4)), indices, 0);
}

/* [N, K, 4]: the boxes that the anchors at `indices` [N, K] predict. */
static Value *predicted_boxes(Builder *b, const Op *op, Value *indices, int end)
{
    Value *all_deltas = arg_by_anchor(b, op, "bbox_deltas", INTS(0, -1, 4));
    Value *fourfold = expand(b, unsqueeze(b, indices, INTS(2)), VECTOR(b, 1, 1, 4));
    Value *deltas = mul(b, gather_elements(b, all_deltas, fourfold, 1),
                        arg_of_anchors(b, op, "variances", indices));
    return apply_deltas(b, arg_of_anchors(b, op, "anchors", indices), deltas, end, MAX_GROWTH);
}

/* [N, K] */
static Value *is_large_enough(Builder *b, const Op *op, Value *boxes, Value *image, int end)
{
    Corners corners = corners_of(b, boxes);
    Value *size = sub(b, corners.high, corners.low);
    if (variant(b).form == WITH_IMAGE_SCALE)
        size = divide(b, size, slice_axis(b, image, 2, 2, 3));
    Value *shorter = plus(b, reduce(b, OP_ReduceMin, size, INTS(2), false), end);
    return with_number(b, OP_GreaterOrEqual, shorter, fmax(arg_float(b, op, "min_size", 0), 1));
}

static void lower_generate_proposals(Builder *b, const Op *op)
{
    int end = arg_bool(b, op, "pixel_offset", true);
    Value *image = unsqueeze(b, of_rank(b, arg(b, op, "im_shape"), 2), INTS(1));
    Value *all = arg_by_anchor(b, op, "scores", INTS(0, -1));
    Value *count = at_most(b, size_of(b, all, 1), arg_limit(b, op, "pre_nms_top_n"));
    Values best = top_k(b, all, count, 1, true);
    Value *boxes = clip_to_image(b, predicted_boxes(b, op, best.v[1], end), image, end);
    Value *is_valid = is_large_enough(b, op, boxes, image, end);

    /* One more box, of zeros, is the proposal of an image that has no other. */
    Value *has_none = with_number(b, OP_Equal, count_along(b, is_valid, 1), 0);
    is_valid = concat(b, VALUES(is_valid, unsqueeze(b, has_none, INTS(1))), 1);
    boxes = pad_axis(b, boxes, 1, 0, 1, NULL);
    Value *scores =
        where(b, is_valid, pad_axis(b, best.v[0], 1, 0, 1, NULL), scalar_like(b, all, -INFINITY));

    Greedy greedy = {{boxes, unsqueeze(b, scores, INTS(1)), end, -INFINITY, -1},
                     arg_float(b, op, "nms_thresh", 0),
                     arg_float(b, op, "eta", 1),
                     arg_limit(b, op, "post_nms_top_n")};
    Value *places = greedy.threshold > 0
                        ? gather(b, suppress_greedily(b, &greedy), VECTOR(b, 0, 2), 1)
                        : places_of(b, is_valid);
    makes_sequences_of(b, op, all);
    result(b, op, 0, at_places(b, boxes, places));
    result(b, op, 1, unsqueeze(b, at_places(b, scores, places), INTS(1)));
    result(b, op, 2, rows_per_image(b, pick(b, places, 1, 0), size_of(b, all, 0)));
}

/* The level of each box, counted from the lowest. It goes up by one each time that the box's side
 * doubles; comparing with powers of 2 spares a logarithm that runtimes round differently. */
static Value *levels_of(Builder *b, const Op *op, Value *rois, int levels)
{
    double lowest = arg_float(b, op, "min_level", 0) - arg_float(b, op, "refer_level", 0);
    REQUIRE(b, fabs(lowest) < 64, "refer_level is out of range");
    Floats steps = {0};
    for (int level = 1; level < levels; level++)
        PUSH(b->ctx, steps, ldexp(1, (int)lowest + level));
    Value *side = unary(b, OP_Sqrt, area_of(b, rois, arg_bool(b, op, "pixel_offset", true)));
    Value *scale = plus(b, over(b, side, arg_float(b, op, "refer_scale", 1)), 1e-6);
    return count_along(b, greater_equal(b, scale, float_vector(b, rois->dtype, steps)), 1);
}

static void lower_distribute_fpn_proposals(Builder *b, const Op *op)
{
    Value *rois = arg_boxes(b, op, "fpn_rois", 2);
    Value *counts = arg_counts(b, op, "rois_num");
    int levels = result_vars(b, op, 0).n;
    REQUIRE(b,
            levels > 0 &&
                levels - 1 == arg_float(b, op, "max_level", 0) - arg_float(b, op, "min_level", 0),
            "it needs one output for each level");
    if (!counts && wants_result(b, op, 1)) {
        take_one_image(b, NULL);
        rois = of_one_sequence(b, op, rois);
    }
    Value *images = images_of_rows(b, counts ? counts : VECTOR(b, 1), rois);
    Value *batch = counts ? size_of(b, counts, 0) : int_scalar(b, 1);
    Value *level_of_row = levels_of(b, op, rois, levels);
    Values rows = {0};
    Values level_rois = {0};
    Values level_counts = {0};
    for (int level = 0; level < levels; level++) {
        Value *own =
            as_vector(b, unary(b, OP_NonZero, with_number(b, OP_Equal, level_of_row, level)));
        PUSH(b->ctx, rows, own);
        PUSH(b->ctx, level_rois, gather(b, rois, own, 0));
        PUSH(b->ctx, level_counts, rows_per_image(b, gather(b, images, own, 0), batch));
    }
    result_list(b, op, 0, level_rois);
    if (result_vars(b, op, 1).n)
        result_list(b, op, 1, level_counts);
    result(b, op, 2, unsqueeze(b, cast(b, ascending_order(b, concat(b, rows, 0)), I32), INTS(1)));
}

/* The best of all levels and of the whole batch, grouped by image. */
static void lower_collect_fpn_proposals(Builder *b, const Op *op)
{
    Values rois = arg_list(b, op, "multi_level_rois");
    Values counts = arg_list(b, op, "multi_level_rois_num");
    REQUIRE(b, rois.n > 0 && (!counts.n || counts.n == rois.n), "its lists do not pair up");
    Value *scores = as_vector(b, concat(b, arg_list(b, op, "multi_level_scores"), 0));
    Value *count = at_most(b, size_of(b, scores, 0), arg_int(b, op, "post_nms_top_n", -1));
    /* Of equal scores, Paddle puts the later first. */
    Value *backwards = sub(b, plus(b, size_of(b, scores, 0), -1), iota(b, size_of(b, scores, 0)));
    Value *best =
        gather(b, backwards, top_k(b, gather(b, scores, backwards, 0), count, 0, true).v[1], 0);
    if (counts.n) {
        Values images = {0};
        for (int level = 0; level < rois.n; level++)
            PUSH(b->ctx, images, images_of_rows(b, counts.v[level], rois.v[level]));
        Value *best_images = gather(b, concat(b, images, 0), best, 0);
        best = gather(b, best, ascending_order(b, best_images), 0);
        result(b, op, 1, rows_per_image(b, best_images, size_of(b, as_vector(b, counts.v[0]), 0)));
    } else {
        take_one_image(b, NULL);
        best = of_one_sequence(b, op, best);
        result(b, op, 1, cast(b, as_vector(b, count), I32));
    }
    result(b, op, 0, gather(b, concat(b, rois, 0), best, 0));
}

#define PROPOSAL_LIMITS "pre_nms_top_n=pre_nms_topN, post_nms_top_n=post_nms_topN"
#define PROPOSAL_OUTPUTS "RpnRois RpnRoiProbs RpnRoisNum"

const Lowering proposal_lowerings[] = {
    {lower_generate_proposals,
     .pir = "generate_proposals(scores, bbox_deltas, im_shape, anchors, variances)",
     .legacy = "generate_proposals_v2(" PROPOSAL_LIMITS ") " PROPOSAL_OUTPUTS,
     .needs_float32 = true},
    {lower_generate_proposals,
     .legacy = "generate_proposals(im_shape=ImInfo, " PROPOSAL_LIMITS ") " PROPOSAL_OUTPUTS,
     .variant.form = WITH_IMAGE_SCALE, .needs_float32 = true},
    {lower_distribute_fpn_proposals, .pir = "distribute_fpn_proposals(fpn_rois, rois_num)",
     .legacy = "distribute_fpn_proposals() MultiFpnRois MultiLevelRoIsNum RestoreIndex",
     .needs_float32 = true},
    {lower_collect_fpn_proposals,
     .legacy = "collect_fpn_proposals(post_nms_top_n=post_nms_topN) FpnRois RoisNum",
     .needs_float32 = true},
    {0},
};
