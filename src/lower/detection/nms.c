/* The NMS operators: from boxes and scores to rows of (class, score, x1, y1, x2, y2). */
#include <math.h>

#include "ir/words/formulas.h"
#include "lower/detection/boxes.h"
#include "lower/detection/rows.h"
#include "lower/detection/suppress.h"

enum { IMAGE, CLASS, BOX }; /* the columns of a selection's places */
enum { OUT, INDEX, COUNTS };

/* The scores, with the background class's put out of the running. */
static Value *foreground_scores(Builder *b, const Op *op)
{
    Value *scores = arg(b, op, "scores");
    int64_t background = arg_int(b, op, "background_label", 0);
    Dim classes = dim_at(b, scores, 1);
    if (background < 0 || (is_known(classes) && background >= classes))
        return scores;
    Value *is_background = equal(b, iota(b, size_of(b, scores, 1)), int_scalar(b, background));
    Value *penalty =
        where(b, is_background, scalar_like(b, scores, -INFINITY), scalar_like(b, scores, 0));
    return add(b, scores, along_axis(b, penalty, 1, scores->rank));
}

static Candidates candidates_of(Builder *b, const Op *op, bool takes_polygons)
{
    Value *given = arg(b, op, "bboxes");
    return (Candidates){
        .boxes = takes_polygons && is_polygons(given) ? of_rank(b, given, 3)
                                                      : arg_boxes(b, op, "bboxes", 3),
        .scores = foreground_scores(b, op),
        .end = !arg_bool(b, op, "normalized", true),
        .floor = arg_float(b, op, "score_threshold", 0),
        .limit = arg_int(b, op, "nms_top_k", -1),
    };
}

static Selection reordered(Builder *b, Selection selection, Value *order)
{
    return (Selection){gather(b, selection.places, order, 0),
                       gather(b, selection.scores, order, 0)};
}

/* The positions of each image's `limit` best scores above `floor`, the best first. */
static Value *best_per_image(Builder *b, Selection selection, Value *batch, int64_t limit,
                             double floor)
{
    Value *scores = selection.scores;
    Value *is_own = membership(b, pick(b, selection.places, 1, IMAGE), batch);
    Value *table = where(b, is_own, scores, scalar_like(b, scores, floor));
    Values best = top_k(b, table, at_most(b, size_of(b, scores, 0), limit), 1, true);
    return rows_where(b, as_vector(b, best.v[1]), is_above(b, best.v[0], floor));
}

/* Without an Index output, Paddle says "nothing found" with the one number -1. */
static Value *marked_if_empty(Builder *b, Value *rows)
{
    Value *row = SHAPE(b, int_scalar(b, 1), size_of(b, rows, 1));
    Value *marked = concat(b, VALUES(rows, full(b, row, scalar_like(b, rows, -1))), 0);
    Value *ends = with_number(b, OP_Max, mul(b, size_of(b, rows, 0), row), 1);
    ends = minimum(b, ends, mul(b, row, VECTOR(b, INT32_MAX, 1))); /* tract does not clamp it */
    return slice(b, marked, VECTOR(b, 0, 0), ends, VECTOR(b, 0, 1), NULL);
}

/* `outer` and `inner` are the columns that index the first two axes of the boxes. */
static void give_detections(Builder *b, const Op *op, Selection found, Value *batch, int outer,
                            int inner)
{
    Value *boxes = arg(b, op, "bboxes");
    Value **column = split_evenly(b, found.places, 1, 3).v;
    Value *box = at_places(b, boxes, concat(b, VALUES(column[outer], column[inner]), 1));
    Value *score = unsqueeze(b, found.scores, INTS(1));
    Value *rows = concat(b, VALUES(cast(b, column[CLASS], box->dtype), score, box), 1);
    Value *index = add(b, mul(b, column[outer], size_of(b, boxes, 1)), column[inner]);
    if (outer == IMAGE)
        makes_sequences_of(b, op, boxes);
    result(b, op, OUT, result_vars(b, op, INDEX).n ? rows : marked_if_empty(b, rows));
    result(b, op, INDEX, cast(b, index, I32));
    result(b, op, COUNTS, rows_per_image(b, squeeze(b, column[IMAGE], INTS(1)), batch));
}

static Selection survivors_of(Builder *b, const Greedy *greedy)
{
    Value *places = suppress_greedily(b, greedy);
    return (Selection){places, at_places(b, greedy->candidates.scores, places)};
}

/* The second form: scores [M, C], and boxes [M, C, 4] that differ by class. Classes take the place
 * of images here, and images that of classes. Within a class, rows are in the boxes' order. */
static Selection survivors_of_rois(Builder *b, Greedy greedy, Value *counts, Value *batch)
{
    Candidates *candidates = &greedy.candidates;
    Value *scores = of_rank(b, candidates->scores, 2);
    Value *lanes = unsqueeze(b, swap_axes(b, scores, 0, 1), INTS(1));
    if (counts)
        lanes = where(b, membership(b, images_of_rows(b, counts, scores), batch), lanes,
                      scalar_like(b, scores, -INFINITY));
    else
        take_one_image(b, NULL);
    candidates->scores = lanes;
    candidates->boxes = swap_axes(b, candidates->boxes, 0, 1);

    Selection found = survivors_of(b, &greedy);
    found.places = gather(b, found.places, VECTOR(b, CLASS, IMAGE, BOX), 1);
    Value *key = pick(b, found.places, 1, IMAGE);
    key = add(b, mul(b, key, size_of(b, scores, 1)), pick(b, found.places, 1, CLASS));
    key = add(b, mul(b, key, size_of(b, scores, 0)), pick(b, found.places, 1, BOX));
    return reordered(b, found, ascending_order(b, key));
}

static void lower_multiclass_nms(Builder *b, const Op *op)
{
    /* No class can give an image more rows than the image keeps. */
    int64_t keep = arg_int(b, op, "keep_top_k", -1);
    bool is_batched = arg(b, op, "scores")->rank == 3;
    Greedy greedy = {candidates_of(b, op, is_batched), arg_float(b, op, "nms_threshold", 0.3F),
                     arg_float(b, op, "nms_eta", 1), keep};
    Value *scores = greedy.candidates.scores;
    Value *counts = arg_counts(b, op, "rois_num");
    greedy.is_cut_per_image = is_batched && keep >= 0;
    if (!is_batched && !counts)
        greedy.candidates.scores = of_one_sequence(b, op, scores);
    Value *batch = is_batched ? size_of(b, scores, 0)
                   : counts   ? size_of(b, counts, 0)
                              : int_scalar(b, 1);
    Selection found =
        is_batched ? survivors_of(b, &greedy) : survivors_of_rois(b, greedy, counts, batch);
    if (keep >= 0) {
        Value *best = best_per_image(b, found, batch, keep, greedy.candidates.floor);
        found = reordered(b, found, gather(b, best, ascending_order(b, best), 0));
    }
    give_detections(b, op, found, batch, is_batched ? IMAGE : BOX, is_batched ? BOX : CLASS);
}

/* Left open: equal scores in `matrix_nms` and `generate_proposals`. The lower index comes first.
 * Why: Paddle's sort is not stable. */
static void lower_matrix_nms(Builder *b, const Op *op)
{
    Candidates candidates = candidates_of(b, op, false);
    Value *batch = size_of(b, of_rank(b, candidates.scores, 3), 0);
    bool gaussian = arg_bool(b, op, "use_gaussian", false);
    Selection all = decay_scores(b, candidates, gaussian, arg_float(b, op, "gaussian_sigma", 2));
    int64_t keep = arg_int(b, op, "keep_top_k", -1);
    Value *best = best_per_image(b, all, batch, keep, arg_float(b, op, "post_threshold", 0));
    give_detections(b, op, reordered(b, all, best), batch, IMAGE, BOX);
}

/* Each level gives its best pairs of anchor and class, whose boxes go back to the image's scale. */
static Candidates retinanet_candidates(Builder *b, const Op *op)
{
    Values deltas = arg_list(b, op, "bboxes");
    Values scores = arg_list(b, op, "scores");
    Values anchors = arg_list(b, op, "anchors");
    REQUIRE(b, scores.n && deltas.n == scores.n && anchors.n == scores.n,
            "it needs boxes, scores and anchors for each level");
    double threshold = arg_float(b, op, "score_threshold", 0);
    Candidates all = {.end = 1, .floor = fmin(threshold, 0), .limit = -1};
    Values boxes = {0};
    Values lanes = {0};
    for (int i = 0; i < scores.n; i++) {
        Value *classes = size_of(b, of_rank(b, scores.v[i], 3), 2);
        Value *pairs = reshape_to(b, scores.v[i], INTS(0, -1));
        Value *count = at_most(b, size_of(b, pairs, 1), arg_int(b, op, "nms_top_k", -1));
        Values best = top_k(b, pairs, count, 1, true);
        Value *anchor = divide(b, best.v[1], classes);
        Value *rows = expand(b, unsqueeze(b, anchor, INTS(2)), VECTOR(b, 1, 1, 4));
        PUSH(b->ctx, boxes,
             apply_deltas(b, gather(b, anchors.v[i], anchor, 0),
                          gather_elements(b, deltas.v[i], rows, 1), 1, INFINITY));

        Value *score = unsqueeze(b, best.v[0], INTS(1));
        Value *class = unsqueeze(b, sub(b, best.v[1], mul(b, anchor, classes)), INTS(1));
        Value *is_own = equal(b, class, along_axis(b, iota(b, classes), 1, 3));
        Value *passes = is_above(b, score, i == scores.n - 1 ? 0 : threshold);
        PUSH(b->ctx, lanes,
             where(b, logical_and(b, is_own, passes), score, scalar_like(b, score, all.floor)));
    }
    Value *info = unsqueeze(b, of_rank(b, arg(b, op, "im_info"), 2), INTS(1));
    Value *unscaled = divide(b, concat(b, boxes, 1), slice_axis(b, info, 2, 2, 3));
    all.boxes = clip_to_original_image(b, unscaled, info);
    all.scores = concat(b, lanes, 2);
    return all;
}

/* An image's rows go by score, and classes count from 1. */
static void lower_retinanet_output(Builder *b, const Op *op)
{
    int64_t keep = arg_int(b, op, "keep_top_k", -1);
    Greedy greedy = {retinanet_candidates(b, op), arg_float(b, op, "nms_threshold", 0.3F),
                     arg_float(b, op, "nms_eta", 1), keep};
    Candidates all = greedy.candidates;
    Selection found = survivors_of(b, &greedy);
    found =
        reordered(b, found, best_per_image(b, found, size_of(b, all.scores, 0), keep, all.floor));
    Value *class = plus(b, slice_axis(b, found.places, 1, CLASS, CLASS + 1), 1);
    Values columns = VALUES(cast(b, class, all.boxes->dtype), unsqueeze(b, found.scores, INTS(1)),
                            boxes_at(b, all.boxes, found.places));
    result(b, op, OUT, concat(b, columns, 1));
}

/* The boxes come best first. This operator's overlap is ONNX's, unlike that of the others. */
static void lower_nms(Builder *b, const Op *op)
{
    Value *boxes = arg_boxes(b, op, "x", 2);
    double threshold = arg_float(b, op, "threshold", 1);
    if (!(threshold >= 0))
        REFUSE(b, "the threshold is negative");
    if (boxes->dtype == F64)
        diagnose(b->ctx, CODE_PRECISION_LOSS, "overlaps would be computed in float32");
    Value *count = size_of(b, boxes, 0);
    Value *scores = cast(b, sub(b, count, iota(b, count)), F32);
    Candidates all = {with_rank(b, boxes, 3), with_rank(b, scores, 3), .limit = -1};
    result(b, op, 0, pick(b, onnx_suppression(b, all, fmin(threshold, 1), -1), 1, BOX));
}

const Lowering nms_lowerings[] = {
    {lower_multiclass_nms, .pir = "multiclass_nms3(bboxes, scores, rois_num)",
     .legacy = "multiclass_nms|multiclass_nms2|multiclass_nms3() Out Index NmsRoisNum",
     .needs_float32 = true, .is_nms = true},
    {lower_matrix_nms, .pir = "matrix_nms(bboxes, scores)",
     .legacy = "matrix_nms() Out Index RoisNum", .needs_float32 = true, .is_nms = true,
     .needs_loop = true},
    {lower_retinanet_output, .legacy = "retinanet_detection_output()", .needs_float32 = true},
    {lower_nms, .pir = "nms(x)", .legacy = "nms(x=Boxes, threshold=iou_threshold) KeepBoxesIdxs",
     .needs_float32 = true},
    {0},
};
