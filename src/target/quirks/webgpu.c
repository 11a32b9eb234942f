/* ONNX Runtime's WebGPU back end fuses a second activation into a convolution, in the first's
 * place. */
#include "target/rewrite.h"

static Values part_activations(Builder *b, const Node *node, const Target *target)
{
    if (!same_text(lacked_use(b, target, node), "second"))
        return NO_VALUES;
    Values inputs = clone_values(b, node->inputs);
    inputs.v[0] = unary(b, OP_Neg, unary(b, OP_Neg, inputs.v[0]));
    return emit_like(b, node, inputs);
}

const Rewrite webgpu_rewrites[] = {
    {OP_Clip, LACKS_OPERATOR, part_activations},
    {OP_Elu, LACKS_OPERATOR, part_activations},
    {OP_Gelu, LACKS_OPERATOR, part_activations},
    {OP_HardSigmoid, LACKS_OPERATOR, part_activations},
    {OP_HardSwish, LACKS_OPERATOR, part_activations},
    {OP_LeakyRelu, LACKS_OPERATOR, part_activations},
    {OP_Relu, LACKS_OPERATOR, part_activations},
    {OP_Sigmoid, LACKS_OPERATOR, part_activations},
    {OP_Softplus, LACKS_OPERATOR, part_activations},
    {OP_Tanh, LACKS_OPERATOR, part_activations},
    {0},
};
