#include "lower/families.h"

const Lowering *const detection_family[] = {NULL};
