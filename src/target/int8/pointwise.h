#ifndef P2O_TARGET_INT8_POINTWISE_H
#define P2O_TARGET_INT8_POINTWISE_H

#include "target/int8/rounding.h"

/* The convolution as a product of levels. NULL unless it is pointwise and that is exact. */
Value *as_integer_product(Builder *b, const Node *conv);

#endif
