/* Forms for RKNN, which computes in float16 and fuses much. */
#include "target/rewrite.h"

static bool is_constant_matrix(const Value *value)
{
    return value->contents && value->rank == 2;
}

/* A thin-plate spline multiplies its points by an inverse and then by a basis. What lies between
 * is large and cancels, whereas the product of the two matrices has weights of about 1. */
static Values multiply_constants_first(Builder *b, const Node *node, const Target *target)
{
    (void)target;
    const Node *inner = made_by(node->inputs.v[1], OP_MatMul);
    Value *basis = node->inputs.v[0];
    if (!inner || !is_constant_matrix(basis) || !is_constant_matrix(inner->inputs.v[0]) ||
        inner->inputs.v[0]->dims[1] > basis->dims[1] || inner->inputs.v[1]->rank < 2)
        return NO_VALUES;
    return one_value(b, matmul(b, matmul(b, basis, inner->inputs.v[0]), inner->inputs.v[1]));
}

/* A step that changes nothing, and hides a pattern that the toolkit would fuse. */
static Value *parted(Builder *b, Value *x)
{
    return with_number(b, OP_Max, x, dtype_lowest(x->dtype));
}

static Values part_from_source(Builder *b, const Node *node, const Target *target)
{
    static const char uses[] =
        "like-terms of-fixed-query of-padded-channels of-picked of-run-time-conv";
    const char *use = lacked_use(b, target, node);
    if (!use || !has_word(uses, use))
        return NO_VALUES;
    Values inputs = clone_values(b, node->inputs);
    inputs.v[0] = parted(b, inputs.v[0]);
    return emit_like(b, node, inputs);
}

/* Sums that form a vector get the wrong order if they are reshaped, scaled and transposed. */
static Values part_from_readers(Builder *b, const Node *sum, const Target *target)
{
    const Value *y = sum->outputs.v[0];
    bool is_vector = element_count(y) > 3 && ints_find(dims_of(y), element_count(y)) >= 0;
    bool may_become_one = has_odd_axes(target, sum->inputs.v[0]);
    if (!is_float(y->dtype) || !(is_vector || may_become_one) ||
        find_attr(sum, "noop_with_empty_axes")) /* only the node made here spells it out */
        return NO_VALUES;
    Node marked = with_attr(b->ctx, sum, attr_int("noop_with_empty_axes", 0));
    return one_value(b, parted(b, emit_like(b, &marked, sum->inputs).v[0]));
}

/* It takes two slices that are joined again for a roll, which it can do only with four axes. */
static Values roll_by_gathering(Builder *b, const Node *node, const Target *target)
{
    if (!same_text(lacked_use(b, target, node), "rolling"))
        return NO_VALUES;
    Value *x = rolled_tensor(node);
    int axis = axis_index(b, node_int(node, "axis", 0), x->rank);
    Values places = {0};
    for (int i = 0; i < 2; i++) {
        const Node *slicing = node->inputs.v[i]->producer;
        Values inputs = clone_values(b, slicing->inputs);
        inputs.v[0] = with_rank(b, positions_along(b, x, axis), x->rank);
        PUSH(b->ctx, places, as_vector(b, emit_like(b, slicing, inputs).v[0]));
    }
    return one_value(b, gather(b, x, concat(b, places, 0), axis));
}

/* It takes a mean over the batch and other axes for that of a layer norm. */
static Values average_batch_last(Builder *b, const Node *node, const Target *target)
{
    Value *x = node->inputs.v[0];
    Ints axes;
    if (!same_text(lacked_use(b, target, node), "across-batch") ||
        !known_ints(b, node->inputs.v[1], &axes))
        return NO_VALUES;
    axes = axis_indices(b, axes, x->rank);
    for (int axis = x->rank - 1; axis >= 0; axis--)
        if (ints_find(axes, axis) >= 0)
            x = reduce(b, OP_ReduceMean, x, INTS(axis), node_int(node, "keepdims", 1));
    return one_value(b, x);
}

/* It crashes on choosing one number. */
static Values choose_twice(Builder *b, const Node *node, const Target *target)
{
    if (!same_text(lacked_use(b, target, node), "of-one"))
        return NO_VALUES;
    Values inputs = clone_values(b, node->inputs);
    for (int i = 0; i < 3; i++) {
        Value *one = as_vector(b, i ? inputs.v[i] : cast(b, inputs.v[i], F32));
        inputs.v[i] = concat(b, VALUES(one, one), 0);
    }
    Value *both = where(b, is_above(b, inputs.v[0], 0.5), inputs.v[1], inputs.v[2]);
    return one_value(b, reshape_to(b, slice_axis(b, both, 0, 0, 1), dims_of(node->outputs.v[0])));
}

const Rewrite rknn_rewrites[] = {
    {OP_Add, LACKS_OPERATOR, part_from_source},
    {OP_BatchNormalization, LACKS_OPERATOR, part_from_source},
    {OP_Concat, LACKS_OPERATOR, roll_by_gathering},
    {OP_Conv, LACKS_OPERATOR, part_from_source},
    {OP_Gather, LACKS_OPERATOR, part_from_source},
    {OP_MatMul, HALF_PRECISION, multiply_constants_first},
    {OP_ReduceMean, LACKS_OPERATOR, average_batch_last},
    {OP_ReduceSum, HALF_PRECISION, part_from_readers},
    {OP_Softmax, LACKS_OPERATOR, part_from_source},
    {OP_Where, LACKS_OPERATOR, choose_twice},
    {0},
};
