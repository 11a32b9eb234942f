/* Plainer forms, which more runtimes take. */
#include <stdlib.h>

#include "target/rewrite.h"

/* ncnn crashes on a Split that leaves its sizes to be worked out. */
static Values split_by_sizes(Builder *b, const Node *node, const Target *target)
{
    (void)target;
    int axis = axis_index(b, node_int(node, "axis", 0), node->inputs.v[0]->rank);
    Ints sizes = {0};
    for (int i = 0; i < node->outputs.n; i++)
        if (is_known(node->outputs.v[i]->dims[axis]))
            PUSH(b->ctx, sizes, node->outputs.v[i]->dims[axis]);
    if (input_of(node, 1) || sizes.n < node->outputs.n)
        return NO_VALUES;
    return split(b, node->inputs.v[0], axis, int_vector(b, sizes));
}

/* OpenCV 4 takes one axis at a time. */
static Values reshape_for_several_axes(Builder *b, const Node *node, const Target *target)
{
    (void)target;
    Value *x = node->inputs.v[0];
    const Value *y = node->outputs.v[0];
    bool is_simple = abs(x->rank - y->rank) < 2 || element_count(y) <= 0;
    return is_simple ? NO_VALUES : one_value(b, reshape_to(b, x, dims_of(y)));
}

/* OpenCV 4 and ncnn gather wrongly along an inner axis. A few known places can be sliced. */
static Values slice_known_places(Builder *b, const Node *node, const Target *target)
{
    (void)target;
    enum { MOST_SLICES = 8 };
    Value *x = node->inputs.v[0];
    Value *indices = node->inputs.v[1];
    int axis = axis_index(b, node_int(node, "axis", 0), x->rank);
    Ints places;
    if (!is_known(x->dims[axis]) || indices->rank > 1 || !known_ints(b, indices, &places) ||
        !places.n || places.n > MOST_SLICES)
        return NO_VALUES;
    Values parts = {0};
    for (int i = 0; i < places.n; i++) {
        int64_t start = places.v[i] + (places.v[i] < 0 ? x->dims[axis] : 0);
        PUSH(b->ctx, parts, slice_axis(b, x, axis, start, start + 1));
    }
    return one_value(b, squeeze(b, concat(b, parts, axis), indices->rank ? NO_INTS : INTS(axis)));
}

static Values multiply_matrices(Builder *b, const Node *node, const Target *target)
{
    (void)target;
    Value *x = node->inputs.v[0];
    Value *y = node->inputs.v[1];
    if (x->rank > 1 && y->rank > 1)
        return NO_VALUES;
    Value *product =
        matmul(b, x->rank > 1 ? x : with_rank(b, x, 2), y->rank > 1 ? y : unsqueeze(b, y, INTS(1)));
    Ints added = {0};
    if (x->rank == 1)
        PUSH(b->ctx, added, product->rank - 2);
    if (y->rank == 1)
        PUSH(b->ctx, added, product->rank - 1);
    return one_value(b, squeeze(b, product, added));
}

/* OpenVINO multiplies by the reciprocal, and a last bit in the step of a resize picks another
 * pixel. The remainder is exact once the quotient is split into two short halves. */
static Values divide_to_last_bit(Builder *b, const Node *node, const Target *target)
{
    if (!same_text(lacked_use(b, target, node), "of-sizes"))
        return NO_VALUES;
    Value *divisor = node->inputs.v[1];
    Value *inverse = unary(b, OP_Reciprocal, divisor);
    Value *rough = mul(b, node->inputs.v[0], inverse);
    Value *shifted = times(b, rough, 0x1p13 + 1);
    Value *high = sub(b, shifted, sub(b, shifted, rough));
    Value *rest = sub(b, node->inputs.v[0], mul(b, high, divisor));
    rest = sub(b, rest, mul(b, sub(b, rough, high), divisor));
    return one_value(b, add(b, rough, mul(b, rest, inverse)));
}

/* A runtime that spots a layer norm by its Pow may take other statistics for one. */
static Values square_otherwise(Builder *b, const Node *node, const Target *target)
{
    Value *x = node->inputs.v[0];
    if (!same_text(lacked_use(b, target, node), "square") || !same_shape(x, node->outputs.v[0]))
        return NO_VALUES;
    return one_value(b, is_integer(x->dtype) ? sub(b, mul(b, x, plus(b, x, 1)), x) : squared(b, x));
}

/* OpenCV 4 leaves a constant's part unwritten, and pnnx takes one of one element for a number. So
 * each is added to a zero that is computed. */
static Values join_computed_parts(Builder *b, const Node *node, const Target *target)
{
    Values parts = clone_values(b, node->inputs);
    Value *x = NULL;
    for (int i = 0; i < parts.n; i++)
        x = parts.v[i]->contents ? x : parts.v[i];
    if (!x || x->dtype != F32 || !same_text(lacked_use(b, target, node), "with-constant"))
        return NO_VALUES;
    Value *axes = int_vector(b, ints_range(b->ctx, 0, x->rank));
    Value *first = slice(b, x, repeated(b, 0, x->rank), repeated(b, 1, x->rank), axes,
                         repeated(b, 1, x->rank));
    Value *zero = clamped(b, first, 0, 0);
    for (int i = 0; i < parts.n; i++)
        if (parts.v[i]->contents)
            parts.v[i] = add(b, zero, parts.v[i]);
    return emit_like(b, node, parts);
}

/* RKNN drops such a node, and the broadcast with it. */
static Values widen_by_expanding(Builder *b, const Node *node, const Target *target)
{
    if (!same_text(lacked_use(b, target, node), "only-widening"))
        return NO_VALUES;
    Value *x = node->inputs.v[node->inputs.v[0]->contents != NULL];
    return one_value(b, expand(b, x, int_vector(b, dims_of(node->outputs.v[0]))));
}

static Values name_targets_for_nms(Builder *b, const Node *node, const Target *target)
{
    (void)target;
    if (find_attr(node, "for_thin_boxes"))
        diagnose(b->ctx, CODE_NMS_CONTROL_FLOW,
                 "NMS holds an If and a Loop, which only ONNX Runtime is known to run right");
    return NO_VALUES;
}

/* Takes the side of the If in lower/detection/suppress.c that ordinary boxes take. */
static Values suppress_by_onnx_rule(Builder *b, const Node *node, const Target *target)
{
    if (!find_attr(node, "for_thin_boxes"))
        return NO_VALUES;
    diagnose(b->ctx, CODE_NMS_RULE,
             "without control flow, NMS can keep other boxes than Paddle where one is flipped, has "
             "no area or is thinner than a pixel or two");
    if (target->quirks & UNSTABLE_TOP_K)
        diagnose(b->ctx, CODE_NMS_RULE,
                 "of boxes with equal scores, %s can keep others than Paddle", target->name);
    return clone_values(b, find_attr(node, "else_branch")->graph->outputs);
}

/* OpenCV 4 and RKNN change a constant to suit one reader, which spoils it for the others. */
static Values own_constants(Builder *b, const Node *node, const Target *target)
{
    (void)target;
    for (int i = 1; i < node->inputs.n; i++)
        if (node->inputs.v[i] && node->inputs.v[i]->contents && !node->inputs.v[i]->rank)
            node->inputs.v[i] = unshared(b, node->inputs.v[i]);
    return NO_VALUES;
}

const Rewrite plain_form_rewrites[] = {
    {OP_Clip, NO_VECTORS, own_constants},
    {OP_Equal, HALF_PRECISION, own_constants},
    {OP_Pad, NO_VECTORS, own_constants},
    {OP_If, LACKS_OPERATOR | PLAIN_NMS, suppress_by_onnx_rule},
    {OP_If, UNNAMED_RUNTIME, name_targets_for_nms},
    {OP_Gather, SIMPLE_MOVES, slice_known_places},
    {OP_Concat, LACKS_OPERATOR, join_computed_parts},
    {OP_MatMul, LACKS_OPERATOR, multiply_matrices},
    {OP_Mul, LACKS_OPERATOR, square_otherwise},
    {OP_Add, LACKS_OPERATOR, widen_by_expanding},
    {OP_Mul, LACKS_OPERATOR, widen_by_expanding},
    {OP_Div, LACKS_OPERATOR, divide_to_last_bit},
    {OP_Pow, LACKS_OPERATOR, square_otherwise},

    {OP_Squeeze, SIMPLE_MOVES, reshape_for_several_axes},
    {OP_Unsqueeze, SIMPLE_MOVES, reshape_for_several_axes},
    {OP_Split, SPLIT_NEEDS_SIZES, split_by_sizes},
    {0},
};
