/* Each is `reduce`, with the nodes that it takes to be exact. */
#ifndef P2O_LOWER_REDUCE_EXACT_H
#define P2O_LOWER_REDUCE_EXACT_H

#include "lower/operands.h"

Value *exact_sum(Builder *b, OnnxOp op, Value *x, Ints axes, bool keep_dims);
Value *exact_product(Builder *b, OnnxOp op, Value *x, Ints axes, bool keep_dims);
Value *extreme_or_nan(Builder *b, OnnxOp op, Value *x, Ints axes, bool keep_dims);
Value *mean_or_nan(Builder *b, OnnxOp op, Value *x, Ints axes, bool keep_dims);

#endif
