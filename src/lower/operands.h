/* What the lowerings of arithmetic share. */
#ifndef P2O_LOWER_OPERANDS_H
#define P2O_LOWER_OPERANDS_H

#include "ir/words/formulas.h"
#include "ir/words/indexing.h"
#include "lower/lowering.h"

/* Of the first result: `fallback` and -1 when the file does not say. */
DType declared_dtype(Builder *b, const Op *op, DType fallback);
int declared_rank(Builder *b, const Op *op);

/* Paddle computes a real function of integers in float32. */
Value *float_arg(Builder *b, const Op *op, const char *name);

typedef struct {
    Value *x;
    Value *y;
} Operands;
/* The arguments `x` and `y`, of one dtype and aligned for NumPy's broadcasting. */
Operands operands(Builder *b, const Op *op);
/* `y` with trailing axes added, so that its first axis meets the legacy `axis` of a longer `x`. */
Value *aligned(Builder *b, const Op *op, Value *y, int y_rank, int x_rank);

/* `op` is Min or Max. */
Value *extreme(Builder *b, OnnxOp op, Value *x, Value *y);
Value *angle_of(Builder *b, Value *y, Value *x); /* atan2 */
/* `x` as [before, axis, after], for a scalar `axis` that is known only at run time. */
Value *around_axis(Builder *b, Value *x, Value *axis);
/* Reduces booleans by `op`, Or or And. */
Value *any_or_all(Builder *b, OnnxOp op, Value *x, Ints axes, bool keep_dims);

/* A complex argument, with its last axis of 2. */
Value *pairs_arg(Builder *b, const Op *op, const char *name);
Value *conjugate(Builder *b, Value *x);

/* The `shape` of an operator that makes a tensor, with its batch size where it takes one. */
Value *new_shape(Builder *b, const Op *op);
#define SHAPE_SPELLINGS "shape=ShapeTensor|ShapeTensorList|shape"

#endif
