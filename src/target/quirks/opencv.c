/* Forms that OpenCV has, and gets wrong. */
#include "target/rewrite.h"

/* OpenCV 4 leaves the result unwritten when one of these makes a vector of a matrix. It is given
 * static shapes, so other models are spared the node. */
static Values squeeze_separately(Builder *b, const Node *node, const Target *target)
{
    (void)target;
    Value *x = node->inputs.v[0];
    if (x->rank != 2 || element_count(x) <= 0 || node_int(node, "keepdims", 1))
        return NO_VALUES;
    int64_t axis = node_int(node, "axis", 0);
    return one_value(b, squeeze(b, arg_extreme(b, node->op, x, axis, true), INTS(axis)));
}

/* OpenCV 4 takes a vector for a column, so a constant one gets the other operand's rank. */
static Values align_ranks(Builder *b, const Node *node, const Target *target)
{
    (void)target;
    Values inputs = clone_values(b, node->inputs);
    int rank = node->outputs.v[0]->rank;
    bool has_changed = false;
    for (int i = 0; i < inputs.n; i++)
        if (inputs.v[i]->rank == 1 && rank > 1 && inputs.v[i]->contents) {
            inputs.v[i] = with_rank(b, inputs.v[i], rank);
            has_changed = true;
        }
    return has_changed ? emit_like(b, node, inputs) : NO_VALUES;
}

/* OpenCV 4 skips a Cast, and the next node then takes the int8 levels for floats. */
static Values round_in_floats(Builder *b, const Node *node, const Target *target)
{
    const Node *quantize = made_by(node->inputs.v[0], OP_QuantizeLinear);
    if (!quantize || quantize->inputs.v[1]->rank > 0 || !has_operator(target, OP_Round))
        return NO_VALUES;
    Value *levels = unary(b, OP_Round, divide(b, quantize->inputs.v[0], quantize->inputs.v[1]));
    return one_value(b, cast(b, clamped(b, levels, INT8_MIN, INT8_MAX), node->outputs.v[0]->dtype));
}

/* OpenCV 5 fuses a sum into the convolution before it, and then cannot broadcast. */
static Values subtract_negative(Builder *b, const Node *node, const Target *target)
{
    if (!same_text(lacked_use(b, target, node), "broadcast-residual"))
        return NO_VALUES;
    return one_value(b, sub(b, node->inputs.v[0], negated(b, node->inputs.v[1])));
}

const Rewrite opencv_rewrites[] = {
    {OP_ArgMax, OPENCV_4_BUGS, squeeze_separately},
    {OP_ArgMin, OPENCV_4_BUGS, squeeze_separately},
    {OP_Cast, OPENCV_4_BUGS, round_in_floats},
    {OP_Add, LACKS_OPERATOR, subtract_negative},
    {OP_Add, NO_VECTORS, align_ranks},
    {OP_Div, NO_VECTORS, align_ranks},
    {OP_Max, NO_VECTORS, align_ranks},
    {OP_Min, NO_VECTORS, align_ranks},
    {OP_Mul, NO_VECTORS, align_ranks},
    {OP_Sub, NO_VECTORS, align_ranks},
    {0},
};
