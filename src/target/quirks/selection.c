/* TopK and NonMaxSuppression, where a runtime has rules of its own. */
#include <float.h>
#include <math.h>

#include "target/rewrite.h"

/* Sorts by each element's rank, in which equal ones count by their places. That compares all pairs,
 * so longer axes are left to the runtime's order. */
static Values break_ties(Builder *b, const Node *node, const Target *target)
{
    enum { MOST_PAIRS = 1 << 20 };
    (void)target;
    Value *x = node->inputs.v[0];
    int axis = axis_index(b, node_int(node, "axis", -1), x->rank);
    bool is_ranked = find_attr(node, "sorted"); /* only the node made here spells it out */
    if (is_ranked || element_count(x) <= 0 || element_count(x) > MOST_PAIRS / x->dims[axis])
        return NO_VALUES;
    Value *own = unsqueeze(b, x, INTS(axis + 1));
    Value *other = unsqueeze(b, x, INTS(axis));
    Value *is_earlier = less(b, positions_along(b, other, axis + 1), positions_along(b, own, axis));
    Value *is_better =
        node_int(node, "largest", 1) ? greater(b, other, own) : greater(b, own, other);
    Value *is_ahead = logical_or(b, is_better, logical_and(b, equal(b, other, own), is_earlier));
    Value *ranks = reduce(b, OP_ReduceSum, cast(b, is_ahead, F32), INTS(axis + 1), false);
    Attrs attrs = ATTRS(attr_int("axis", axis), attr_int("sorted", 1));
    Value *places =
        emit_many(b, OP_TopK, VALUES(negated(b, ranks), node->inputs.v[1]), attrs, 2).v[1];
    return clone_values(b, VALUES(gather_elements(b, x, places, axis), places));
}

/* ONNX and Paddle keep a box whose overlap is the threshold itself. */
static Values raise_threshold(Builder *b, const Node *node, const Target *target)
{
    (void)target;
    double threshold;
    if (find_attr(node, "center_point_box") || !known_float(b, input_of(node, 3), &threshold) ||
        threshold >= 1)
        return NO_VALUES; /* only the node made here spells it out */
    Values inputs = clone_values(b, node->inputs);
    inputs.v[3] = float_vector(b, F32, FLOATS(fmaxf(nextafterf((float)threshold, 2), FLT_MIN)));
    return one_value(b, emit(b, node->op, inputs, ATTRS(attr_int("center_point_box", 0))));
}

/* OpenCV 5 takes two boxes without area for equal. Each becomes a cell of its own, far from all. */
static Values set_empty_boxes_apart(Builder *b, const Node *node, const Target *target)
{
    if (!same_text(lacked_use(b, target, node), "any-area"))
        return NO_VALUES;
    Values inputs = clone_values(b, node->inputs);
    Values corners = split_evenly(b, inputs.v[0], 2, 4);
    Value *area = mul(b, sub(b, corners.v[2], corners.v[0]), sub(b, corners.v[3], corners.v[1]));
    Value *places = cast(b, positions_along(b, area, 1), F32);
    Value *cells = add(b, mul(b, places, float_vector(b, F32, FLOATS(2, 0, 2, 0))),
                       float_vector(b, F32, FLOATS(0, -0x1p22, 1, 1 - 0x1p22)));
    inputs.v[0] = where(b, is_above(b, absolute(b, area), 0), inputs.v[0], cells);
    return one_value(b, emit(b, node->op, inputs, ATTRS(attr_int("center_point_box", 0))));
}

/* Only the order of the scores matters, and which of them pass the threshold. */
static Values score_by_rank(Builder *b, const Node *node, const Target *target)
{
    Value *scores = node->inputs.v[1];
    if (!same_text(lacked_use(b, target, node), "negative-scores"))
        return NO_VALUES;
    Value *count = size_of(b, scores, 2);
    Value *order = cast(b, top_k(b, scores, count, 2, true).v[1], F32);
    Value *ranks = top_k(b, negated(b, order), count, 2, true).v[1];
    Values inputs = clone_values(b, node->inputs);
    inputs.v[1] =
        mul(b, cast(b, sub(b, count, ranks), F32), cast(b, greater(b, scores, inputs.v[4]), F32));
    inputs.v[4] = float_vector(b, F32, FLOATS(0));
    return emit_like(b, node, inputs);
}

const Rewrite selection_rewrites[] = {
    {OP_NonMaxSuppression, LACKS_OPERATOR, score_by_rank},
    {OP_NonMaxSuppression, LACKS_OPERATOR, set_empty_boxes_apart},
    {OP_NonMaxSuppression, SUPPRESSES_AT_THRESHOLD, raise_threshold},
    {OP_TopK, UNSTABLE_TOP_K, break_ties},
    {0},
};
