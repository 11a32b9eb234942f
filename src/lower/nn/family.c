#include "lower/families.h"

const Lowering *const nn_family[] = {NULL};
