#include "lower/families.h"
#include "lower/shape/shape.h"

const Lowering *const shape_family[] = {
    diagonal_lowerings, gather_lowerings,  join_lowerings,  pad_lowerings,  repeat_lowerings,
    reshape_lowerings,  scatter_lowerings, slice_lowerings, sort_lowerings, NULL,
};
