#include "lower/families.h"

const Lowering *const sequence_family[] = {NULL};
