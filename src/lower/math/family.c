#include "lower/families.h"
#include "lower/math/common.h"

const Lowering *const math_family[] = {
    activation_lowerings, arithmetic_lowerings, comparison_lowerings, complex_lowerings,
    creation_lowerings,   einsum_lowerings,     matrix_lowerings,     random_lowerings,
    reduction_lowerings,  signal_lowerings,     unary_lowerings,      NULL,
};
