#include "lower/families.h"

const Lowering *const math_family[] = {NULL};
