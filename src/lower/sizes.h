/* What the lowerings of operators that move elements share. */
#ifndef P2O_LOWER_SIZES_H
#define P2O_LOWER_SIZES_H

#include "ir/words/indexing.h"
#include "lower/lowering.h"

/* The length of a vector, which is at most a number for each side of each axis. */
int length_of(Builder *b, Value *vector);
/* Puts `fallback`, a scalar or a vector of the same length, where `sizes` has -1. */
Value *or_else(Builder *b, Value *sizes, Value *fallback);
/* Expands all of them to one shape. */
Values broadcast_all(Builder *b, Values values);
/* Drops or adds leading axes of size 1. */
Value *with_exact_rank(Builder *b, Value *x, int rank);
/* The same of a value that is to be broadcast, whose own rank a squeeze may have left open. */
Value *with_broadcast_rank(Builder *b, Value *x, int rank);
/* The coordinates of the elements that are not zero, a row for each axis. */
Value *nonzero(Builder *b, Value *x);
/* For each of `values`, how many along the last axis of `sorted` come before it. */
Value *count_before(Builder *b, Value *sorted, Value *values, bool counts_equal);

#endif
