#include "lower/families.h"

extern const Lowering quantize_lowerings[];

const Lowering *const quantized_family[] = {quantize_lowerings, NULL};
