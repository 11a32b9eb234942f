#include "lower/families.h"

const Lowering *const shape_family[] = {NULL};
