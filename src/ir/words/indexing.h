/* Words for working with indices and sizes, which lowerings and rewrites share. */
#ifndef P2O_IR_WORDS_INDEXING_H
#define P2O_IR_WORDS_INDEXING_H

#include "ir/words/words.h"

/* Bounds this far from 0 stand for "to the end of the axis". */
#define FAR_BOUND INT32_MAX

/* False when every element is sure to be `limit` or more. `limit` is 0 or less. */
bool may_be_below(Builder *b, Value *integers, int64_t limit);
/* Whether Paddle's rules for an empty axis are worth nodes here. A convolution has a picture. */
bool may_be_empty(Builder *b, const Value *x, int axis);

/* Counts negative indices from the end of an axis of that size. Gives int64. */
Value *from_start(Builder *b, Value *indices, Value *size);
/* The shape of `x`, with another size for one axis. */
Value *shape_with(Builder *b, Value *x, int axis, Value *size);
/* Makes one axis of those from `from` up to `to`. */
Value *merge_axes(Builder *b, Value *x, int from, int to);
/* Column minus row, for each element of a matrix of these sizes. */
Value *diagonal_numbers(Builder *b, Value *rows, Value *columns);

/* `gather` takes negative indices only as constants, so that it stays one node in every opset.
 * This takes them at run time too. */
Value *gather_signed(Builder *b, Value *x, Value *indices, int64_t axis);

/* `reduction` is "none", "add", "mul", "min" or "max". */
Value *scatter_nd(Builder *b, Value *x, Value *indices, Value *updates, const char *reduction);
Value *scatter_elements(Builder *b, Value *x, Value *indices, Value *updates, int axis,
                        const char *reduction);
/* The inverse of `gather` with a vector of indices. */
Value *scatter_slices(Builder *b, Value *x, Value *indices, Value *updates, int axis,
                      const char *reduction);

#endif
