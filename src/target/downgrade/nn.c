/* Uses of layers that came later than the layer. */
#include "target/rewrite.h"

static Values rewrite_gemm(Builder *b, const Node *node, const Target *target)
{
    (void)target;
    Value *x = node->inputs.v[0];
    if (input_of(node, 2))
        return NO_VALUES;
    Value *zero = float_vector(b, x->dtype, FLOATS(0));
    return one_value(b, emit(b, OP_Gemm, VALUES(x, node->inputs.v[1], zero), node->attrs));
}

/* Before opset 13 the operator flattens all the axes from `axis` on. */
static Values softmax_on_last_axis(Builder *b, const Node *node, const Target *target)
{
    (void)target;
    Value *x = input_of(node, 0);
    int last = x->rank - 1;
    int axis = axis_index(b, node_int(node, "axis", -1), x->rank);
    if (axis == last && node_int(node, "axis", -1) == last)
        return NO_VALUES;
    Value *y =
        emit(b, node->op, VALUES(swap_axes(b, x, axis, last)), ATTRS(attr_int("axis", last)));
    return one_value(b, swap_axes(b, y, axis, last));
}

/* Before opset 11 the place in the block comes before the channel: reorder the channels so. */
static Values depth_to_space(Builder *b, const Node *node, const Target *target)
{
    (void)target;
    if (!same_text(node_string(node, "mode", "DCR"), "CRD"))
        return NO_VALUES;
    Value *x = input_of(node, 0);
    int64_t block = node_int(node, "blocksize", 1);
    x = shuffle_channels(b, x, over(b, size_of(b, x, 1), (double)(block * block)));
    return one_value(b, emit(b, OP_DepthToSpace, VALUES(x), ATTRS(attr_int("blocksize", block))));
}

const Rewrite older_layer_rewrites[] = {
    {OP_DepthToSpace, LACKS_USE, depth_to_space},
    {OP_Gemm, LACKS_USE, rewrite_gemm},
    {OP_LogSoftmax, LACKS_USE, softmax_on_last_axis},
    {OP_Softmax, LACKS_USE, softmax_on_last_axis},
    {0},
};
