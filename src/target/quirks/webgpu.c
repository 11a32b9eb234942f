/* What ONNX Runtime's WebGPU back end gets wrong. */
#include "target/rewrite.h"

/* It fuses a second activation into a convolution, in the first's place. */
static Values part_activations(Builder *b, const Node *node, const Target *target)
{
    if (!same_text(lacked_use(b, target, node), "second"))
        return NO_VALUES;
    Values inputs = clone_values(b, node->inputs);
    inputs.v[0] = unary(b, OP_Neg, unary(b, OP_Neg, inputs.v[0]));
    return emit_like(b, node, inputs);
}

/* It reads channels three at a time where it cannot by four, which is right only for three. */
static Values pad_channels(Builder *b, const Node *conv, const Target *target)
{
    if (!same_text(lacked_use(b, target, conv), "triples"))
        return NO_VALUES;
    Values inputs = clone_values(b, conv->inputs);
    int64_t missing = 4 - inputs.v[1]->dims[1] % 4;
    for (int i = 0; i < 2; i++)
        inputs.v[i] = pad_axis(b, inputs.v[i], 1, 0, missing, NULL);
    return emit_like(b, conv, inputs);
}

/* It takes no extreme of an empty tensor, such as the boxes of a picture without any. */
static Values reduce_with_spare_row(Builder *b, const Node *node, const Target *target)
{
    Ints axes;
    if (!same_text(lacked_use(b, target, node), "no-rows") ||
        !known_ints(b, input_of(node, 1), &axes))
        return NO_VALUES;
    Value *x = node->inputs.v[0];
    Ints ends = ints_filled(b->ctx, x->rank, INT64_MAX);
    Ints pads = ints_filled(b->ctx, 2 * x->rank, 0);
    axes = axis_indices(b, axes, x->rank);
    for (int axis = 0; axis < x->rank; axis++)
        if (ints_find(axes, axis) < 0 && !follows_from_inputs(b, x->dims[axis])) {
            pads.v[x->rank + axis] = 1;
            ends.v[axis] = -1;
        }
    Value *y = reduce(b, node->op, pad(b, x, int_vector(b, pads), NULL), axes, true);
    y = slice(b, y, repeated(b, 0, x->rank), int_vector(b, ends),
              int_vector(b, ints_range(b->ctx, 0, x->rank)), NULL);
    return one_value(b, node_int(node, "keepdims", 1) ? y : squeeze(b, y, axes));
}

const Rewrite webgpu_rewrites[] = {
    {OP_Clip, LACKS_OPERATOR, part_activations},
    {OP_Conv, LACKS_OPERATOR, pad_channels},
    {OP_Elu, LACKS_OPERATOR, part_activations},
    {OP_Gelu, LACKS_OPERATOR, part_activations},
    {OP_HardSigmoid, LACKS_OPERATOR, part_activations},
    {OP_HardSwish, LACKS_OPERATOR, part_activations},
    {OP_LeakyRelu, LACKS_OPERATOR, part_activations},
    {OP_ReduceMax, LACKS_OPERATOR, reduce_with_spare_row},
    {OP_ReduceMin, LACKS_OPERATOR, reduce_with_spare_row},
    {OP_Relu, LACKS_OPERATOR, part_activations},
    {OP_Sigmoid, LACKS_OPERATOR, part_activations},
    {OP_Softplus, LACKS_OPERATOR, part_activations},
    {OP_Tanh, LACKS_OPERATOR, part_activations},
    {0},
};
