#include "lower/families.h"

const Lowering *const control_family[] = {NULL};
