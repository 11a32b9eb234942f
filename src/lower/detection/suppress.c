/* Greedy suppression. NonMaxSuppression does the work wherever it agrees with Paddle, and a Loop
 * that follows Paddle's rule to the letter takes over where it does not. */
#include "lower/detection/suppress.h"

#include "ir/words/formulas.h"
#include "lower/detection/boxes.h"
#include "lower/detection/rows.h"

static Value *above_floor(Builder *b, Candidates candidates, Value *scores)
{
    return is_above(b, scores, candidates.floor);
}

/* The `count` best along the last axis. NaN, which TopK cannot order, is no candidate. */
static Values best_of(Builder *b, Candidates candidates, Value *scores, Value *count)
{
    Value *floor = scalar_like(b, scores, candidates.floor);
    Value *ordered = where(b, above_floor(b, candidates, scores), scores, floor);
    return top_k(b, ordered, at_most(b, count, candidates.limit), -1, true);
}

/* In float32, which runtimes add up several times faster than integers. */
static Value *lane_lengths(Builder *b, Candidates candidates)
{
    Value *ones = cast(b, above_floor(b, candidates, candidates.scores), F32);
    return reduce(b, OP_ReduceSum, ones, INTS(2), false);
}

Values ranked(Builder *b, Candidates candidates)
{
    Value *longest = reduce(b, OP_ReduceMax, lane_lengths(b, candidates), INTS(0, 1), false);
    return best_of(b, candidates, candidates.scores, cast(b, longest, I64));
}

Value *unranked(Builder *b, Value *places, Value *indices)
{
    Value *box = unsqueeze(b, at_places(b, indices, places), INTS(1));
    return concat(b, VALUES(slice_axis(b, places, 1, 0, 2), box), 1);
}

Value *boxes_at(Builder *b, Value *boxes, Value *places)
{
    return at_places(b, boxes, gather(b, places, VECTOR(b, 0, 2), 1));
}

/* Paddle's rule */

typedef struct {
    const Greedy *greedy;
    Value *planes; /* [planes, B, C, K], of the ranked candidates */
    Value *ranks;  /* [K] */
    Value *scores; /* [B, C, K] */
} Walk;

/* What the loop carries. The last two are there only for a threshold that adapts. */
enum { KEPT, OPEN, WORST_OVERLAP, THRESHOLD };

static bool adapts(const Greedy *greedy)
{
    return greedy->eta < 1 && greedy->threshold > 0.5;
}

/* An image is done once enough kept boxes score above all that are open. With many classes, that
 * is long before any one lane has its share. `best` is each lane's best open candidate. */
static Value *has_unsettled_image(Builder *b, const Walk *walk, Values carried, Value *best)
{
    Candidates candidates = walk->greedy->candidates;
    Value *is_open = gather_elements(b, carried.v[OPEN], best, 2);
    Value *next_scores = where(b, is_open, gather_elements(b, walk->scores, best, 2),
                               scalar_like(b, walk->scores, candidates.floor));
    Value *highest = reduce(b, OP_ReduceMax, next_scores, INTS(1), true);
    Value *is_sure = logical_and(b, carried.v[KEPT], greater(b, walk->scores, highest));
    Value *count = reduce(b, OP_ReduceSum, cast(b, is_sure, F32), INTS(1, 2), true);
    return any_of(b, logical_and(b, is_open, is_below(b, count, (double)walk->greedy->survivors)));
}

/* Every lane keeps its best open candidate, and closes those that overlap it too much. */
static Trip keep_next(Builder *b, Value *index, Values carried, const void *data)
{
    (void)index;
    const Walk *walk = data;
    const Greedy *greedy = walk->greedy;
    Values next = clone_values(b, carried);
    Value *open = carried.v[OPEN];
    Value *best = arg_extreme(b, OP_ArgMax, cast(b, open, F32), 2, true);
    Value *box = gather_elements(b, walk->planes,
                                 expand(b, best, VECTOR(b, walk->planes->dims[0], 1, 1, 1)), 3);
    Value *overlap = overlap_of(b, walk->planes, box, greedy->candidates.end);
    Value *threshold = scalar_like(b, overlap, greedy->threshold);
    if (adapts(greedy)) {
        /* The lower threshold also applies to the boxes kept earlier. */
        Value *worst = carried.v[WORST_OVERLAP];
        Value *last = carried.v[THRESHOLD];
        overlap = where(b, less(b, overlap, worst), worst, overlap);
        threshold = where(b, is_above(b, last, 0.5), times(b, last, greedy->eta), last);
        next.v[WORST_OVERLAP] = overlap;
        next.v[THRESHOLD] = threshold;
    }
    Value *chosen = logical_and(b, open, equal(b, walk->ranks, best));
    next.v[KEPT] = logical_or(b, carried.v[KEPT], chosen);
    next.v[OPEN] =
        logical_and(b, binary(b, OP_Xor, open, chosen), less_equal(b, overlap, threshold));
    bool ends_early = greedy->is_cut_per_image && dim_at(b, walk->scores, 1) != 1;
    return (Trip){
        ends_early ? has_unsettled_image(b, walk, carried, best) : any_of(b, next.v[OPEN]), next};
}

static Value *paddle_suppression(Builder *b, const Greedy *greedy)
{
    Candidates candidates = greedy->candidates;
    Values best = ranked(b, candidates);
    Value *boxes = candidates.boxes;
    Value *first_box = mul(b, iota(b, size_of(b, boxes, 0)), size_of(b, boxes, 1));
    Value *planes = planes_of(
        b, reshape_to(b, boxes, INTS(-1, is_polygons(boxes) ? boxes->dims[2] : 4)), candidates.end);
    Walk walk = {greedy, gather(b, planes, add(b, best.v[1], along_axis(b, first_box, 0, 3)), 1),
                 iota(b, size_of(b, best.v[0], 2)), best.v[0]};

    Value *open = above_floor(b, candidates, best.v[0]);
    Values state = VALUES(full_like(b, open, 0), open, full_like(b, best.v[0], 0),
                          scalar_like(b, boxes, greedy->threshold));
    if (!adapts(greedy))
        state.n = WORST_OVERLAP;
    Value *trips = greedy->survivors < 0 ? NULL : int_scalar(b, greedy->survivors);
    state = loop(b, trips, any_of(b, open), state, keep_next, &walk);
    return unranked(b, places_of(b, state.v[KEPT]), best.v[1]);
}

/* ONNX's rule */

/* ONNX can limit only the survivors, so candidates past the limit lose their scores beforehand.
 * Sorting is the slow part, and is spent only on the few lanes that are too long. */
static Value *scores_within_limit(Builder *b, Candidates candidates)
{
    Value *scores = candidates.scores;
    Dim boxes = dim_at(b, scores, 2);
    if (candidates.limit < 0 || (is_known(boxes) && boxes <= candidates.limit))
        return scores;
    /* The first class is always sorted, because a TopK of no rows crashes ONNX Runtime 1.16. */
    Value *limits = where(b, with_number(b, OP_Equal, iota(b, size_of(b, scores, 1)), 0),
                          scalar(b, F32, -1), scalar(b, F32, (double)candidates.limit));
    Value *places = places_of(b, greater(b, lane_lengths(b, candidates), limits));
    Value *lanes = at_places(b, scores, places);
    Values best = best_of(b, candidates, lanes, size_of(b, scores, 2));
    Value *cut = emit(b, OP_ScatterElements,
                      VALUES(full_like(b, lanes, candidates.floor), best.v[1], best.v[0]),
                      ATTRS(attr_int("axis", 1)));
    return emit(b, OP_ScatterND, VALUES(scores, places, cut), NO_ATTRS);
}

Value *onnx_suppression(Builder *b, Candidates candidates, double threshold, int64_t survivors)
{
    /* ONNX would mirror a flipped box, so it is made one without area. */
    Corners corners = corners_of(b, cast(b, candidates.boxes, F32));
    corners.high = plus(b, maximum(b, corners.low, corners.high), candidates.end);
    Value *most = survivors < 0 ? sizes_of(b, corners.low, 1, 2) : VECTOR(b, survivors);
    Values inputs = VALUES(boxes_of(b, corners), cast(b, scores_within_limit(b, candidates), F32),
                           most, float_vector(b, F32, FLOATS(threshold)),
                           float_vector(b, F32, FLOATS(candidates.floor)));
    return emit(b, OP_NonMaxSuppression, inputs, NO_ATTRS);
}

/* Whether the rules may have disagreed, which always leaves a thin box among the survivors. ONNX
 * never drops a box without area. With an `end` of 1 it also sees an overlap in boxes less than a
 * pixel apart, which passes the threshold only if their widths add up to under 1 / threshold - 1.
 */
static Value *has_thin_survivor(Builder *b, const Greedy *greedy, Value *places)
{
    Corners corners = corners_of(b, boxes_at(b, greedy->candidates.boxes, places));
    double thin = greedy->candidates.end ? 1 / greedy->threshold - 1 : 0;
    Value *is_wide = is_above(b, sub(b, corners.high, corners.low), thin);
    return any_of(b, logical_not(b, is_wide));
}

typedef struct {
    const Greedy *greedy;
    Value *onnx_places;
} Choice;

static Values choose_rule(Builder *b, bool is_thin, const void *data)
{
    const Choice *choice = data;
    return clone_values(
        b, VALUES(is_thin ? paddle_suppression(b, choice->greedy) : choice->onnx_places));
}

Value *suppress_greedily(Builder *b, const Greedy *greedy)
{
    Candidates candidates = greedy->candidates;
    bool in_range = greedy->threshold > 0 && greedy->threshold <= 1;
    if (!in_range || adapts(greedy) || candidates.boxes->dtype == F64 ||
        is_polygons(candidates.boxes))
        return paddle_suppression(b, greedy);

    Choice choice = {greedy, onnx_suppression(b, candidates, greedy->threshold, greedy->survivors)};
    Value *places =
        branch(b, has_thin_survivor(b, greedy, choice.onnx_places), choose_rule, &choice).v[0];
    if (made_by(places, OP_If))
        set_attr(b->ctx, places->producer, attr_int("for_thin_boxes", 1));
    return places;
}
