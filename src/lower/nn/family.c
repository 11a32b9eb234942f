#include "lower/families.h"
#include "lower/nn/nn.h"

const Lowering *const nn_family[] = {
    nn_activation_lowerings, conv_lowerings, interpolate_lowerings, norm_lowerings, pool_lowerings,
    rearrange_lowerings,     NULL,
};
