#include "lower/families.h"

const Lowering *const quantized_family[] = {NULL};
