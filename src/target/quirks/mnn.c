/* Forms that MNN has, and gets wrong. */
#include "target/rewrite.h"

/* NMS scatters the best scores back among lowest ones, and MNN scatters them wrongly. They are
 * those that come no later than the last of the best. */
static Values mask_the_best(Builder *b, const Node *node, const Target *target)
{
    (void)target;
    const Node *top = made_by(node->inputs.v[1], OP_TopK);
    if (!top || top->outputs.v[0] != node->inputs.v[2] || !node_int(top, "largest", 1) ||
        top->inputs.v[0]->rank != 2 || node_int(top, "axis", -1) == 0 ||
        node_int(node, "axis", 0) == 0 || !same_shape(top->inputs.v[0], node->inputs.v[0]) ||
        top->outputs.v[0]->dims[1] < 1 ||
        !same_text(node_string(node, "reduction", "none"), "none"))
        return NO_VALUES;
    Value *all = top->inputs.v[0];
    Value *last = slice_axis(b, top->outputs.v[0], 1, -1, INT64_MAX);
    Value *is_early = less_equal(b, iota(b, size_of(b, all, 1)),
                                 slice_axis(b, top->outputs.v[1], 1, -1, INT64_MAX));
    Value *is_best =
        logical_or(b, greater(b, all, last), logical_and(b, equal(b, all, last), is_early));
    return one_value(b, where(b, is_best, all, node->inputs.v[0]));
}

static Values compare_with_zero(Builder *b, const Node *node, const Target *target)
{
    (void)target;
    Value *x = node->inputs.v[0];
    if (node->outputs.v[0]->dtype != BOOL || x->dtype == BOOL)
        return NO_VALUES;
    return one_value(b, logical_not(b, with_number(b, OP_Equal, x, 0)));
}

/* It takes one matrix for all, or one for each, and nothing between. */
static Values expand_batches(Builder *b, const Node *node, const Target *target)
{
    (void)target;
    Value *x = node->inputs.v[0];
    Value *y = node->inputs.v[1];
    if (x->rank < 3 || y->rank < 3 || made_by(x, OP_Expand) || made_by(y, OP_Expand) ||
        x->contents || y->contents ||
        ints_equal(ints_part(dims_of(x), 0, x->rank - 2), ints_part(dims_of(y), 0, y->rank - 2)))
        return NO_VALUES;
    Value *whole = VECTOR(b, 1, 1);
    y = expand(b, y, SHAPE(b, sizes_of(b, x, 0, x->rank - 2), whole));
    x = expand(b, x, SHAPE(b, sizes_of(b, y, 0, y->rank - 2), whole));
    return made_by(x, OP_Expand) || made_by(y, OP_Expand) ? one_value(b, matmul(b, x, y))
                                                          : NO_VALUES;
}

/* When it broadcasts, it compares the floats' bits, whose order is the wrong one below zero. */
static Values compare_difference(Builder *b, const Node *node, const Target *target)
{
    if (!same_text(lacked_use(b, target, node), "broadcast"))
        return NO_VALUES;
    return one_value(b, is_above(b, sub(b, node->inputs.v[0], node->inputs.v[1]), 0));
}

/* It reads past the end of a choice that is neither one number nor of the result's shape. */
static Values expand_choices(Builder *b, const Node *node, const Target *target)
{
    (void)target;
    Values inputs = clone_values(b, node->inputs);
    bool has_changed = false;
    for (int i = 1; i < 3; i++) {
        const Value *choice = inputs.v[i];
        if (element_count(choice) == 1 || same_shape(choice, node->outputs.v[0]) ||
            made_by(choice, OP_Expand))
            continue;
        Value *wide = expand(b, inputs.v[i], shape_of(b, inputs.v[0]));
        inputs.v[i] = expand(b, wide, shape_of(b, node->inputs.v[3 - i]));
        has_changed |= !same_shape(inputs.v[i], choice);
    }
    return has_changed ? emit_like(b, node, inputs) : NO_VALUES;
}

/* A number over a packed picture reads the wrong lanes. */
static Values multiply_by_reciprocal(Builder *b, const Node *node, const Target *target)
{
    if (!same_text(lacked_use(b, target, node), "of-number"))
        return NO_VALUES;
    return one_value(b, mul(b, unary(b, OP_Reciprocal, node->inputs.v[1]), node->inputs.v[0]));
}

const Rewrite mnn_rewrites[] = {
    {OP_Div, LACKS_OPERATOR, multiply_by_reciprocal},
    {OP_Where, WEAK_BROADCASTS, expand_choices},
    {OP_Greater, LACKS_OPERATOR, compare_difference},
    {OP_Cast, TRUNCATES_TO_BOOL, compare_with_zero},
    {OP_MatMul, WEAK_BROADCASTS, expand_batches},
    {OP_ScatterElements, LACKS_OPERATOR, mask_the_best},
    {0},
};
