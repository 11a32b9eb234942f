/* The vocabulary of lowerings and rewrites. Words fold where they can, so write the dynamic case
 * once: static shapes and constant arguments come out as constants. Arithmetic on a weight, and
 * reshaping it, slicing it or joining it on its first axis, folds too, without reading it.
 * Indices and sizes are int64. A scalar is 0-D, a vector 1-D. */
#ifndef P2O_IR_WORDS_WORDS_H
#define P2O_IR_WORDS_WORDS_H

#include "ir/constants.h"

/* Elementwise. Operands broadcast as in NumPy and must have one dtype. */

Value *unary(Builder *b, OnnxOp op, Value *x);
Value *binary(Builder *b, OnnxOp op, Value *x, Value *y);
Value *cast(Builder *b, Value *x, DType dtype);
Value *add(Builder *b, Value *x, Value *y);
Value *sub(Builder *b, Value *x, Value *y);
Value *mul(Builder *b, Value *x, Value *y);
Value *divide(Builder *b, Value *x, Value *y); /* integers truncate */
Value *minimum(Builder *b, Value *x, Value *y);
Value *maximum(Builder *b, Value *x, Value *y);
Value *less(Builder *b, Value *x, Value *y);
Value *less_equal(Builder *b, Value *x, Value *y);
Value *greater(Builder *b, Value *x, Value *y);
Value *greater_equal(Builder *b, Value *x, Value *y);
Value *equal(Builder *b, Value *x, Value *y);
Value *logical_and(Builder *b, Value *x, Value *y);
Value *logical_or(Builder *b, Value *x, Value *y);
Value *logical_not(Builder *b, Value *x);
Value *where(Builder *b, Value *condition, Value *x, Value *y);
Value *clip(Builder *b, Value *x, Value *low, Value *high); /* scalar bounds; either may be NULL */
/* The same with a number, taken in the dtype of `x`. Adding 0 and scaling by 1 make no node. */
Value *with_number(Builder *b, OnnxOp op, Value *x, double number);
Value *plus(Builder *b, Value *x, double number);
Value *times(Builder *b, Value *x, double number);
Value *over(Builder *b, Value *x, double number);
Value *number_minus(Builder *b, double number, Value *x);

/* Sizes, as values */

Value *shape_of(Builder *b, Value *x);
Value *sizes_of(Builder *b, Value *x, int from, int to);     /* the vector shape[from:to] */
Value *size_of(Builder *b, Value *x, int64_t axis);          /* a scalar */
Value *size_product(Builder *b, Value *x, int from, int to); /* a scalar */
/* Joins integer scalars and vectors into one int64 vector. */
Value *join_sizes(Builder *b, Values parts);
#define SHAPE(b, ...) join_sizes(b, VALUES(__VA_ARGS__))
Value *item_of(Builder *b, Value *vector, int64_t index); /* a scalar */

/* Moving elements */

/* As in ONNX and Paddle, -1 takes the rest and 0 keeps the size of that axis, even when the 0 is
 * computed at run time. */
Value *reshape(Builder *b, Value *x, Value *shape);
Value *reshape_to(Builder *b, Value *x, Ints shape);
/* For tensors that may be empty: 0 means 0, and a -1 beside it takes what the axes that are
 * not empty leave. Costs nodes below opset 14. */
Value *reshape_exactly(Builder *b, Value *x, Value *shape);
Value *without_rest(Builder *b, Value *x, Value *shape); /* that shape, with its -1 worked out */
Value *as_scalar(Builder *b, Value *x);                  /* of one element */
Value *as_vector(Builder *b, Value *x);
Value *squeeze(Builder *b, Value *x, Ints axes); /* no axes, no change */
Value *unsqueeze(Builder *b, Value *x, Ints axes);
Value *with_rank(Builder *b, Value *x, int rank); /* adds leading axes */
/* A vector, shaped to broadcast along `axis` of a tensor of that rank. */
Value *along_axis(Builder *b, Value *vector, int64_t axis, int rank);
Value *transpose(Builder *b, Value *x, Ints permutation);
Value *move_axis(Builder *b, Value *x, int64_t from, int64_t to);
Value *swap_axes(Builder *b, Value *x, int64_t first, int64_t second);
Value *concat(Builder *b, Values parts, int64_t axis);
Value *stack(Builder *b, Values parts, int64_t axis);
Values split(Builder *b, Value *x, int64_t axis, Value *sizes);
Values split_evenly(Builder *b, Value *x, int64_t axis, int count);
/* Vectors, with ONNX's rules. `steps` may be NULL. */
Value *slice(Builder *b, Value *x, Value *starts, Value *ends, Value *axes, Value *steps);
Value *slice_axis(Builder *b, Value *x, int64_t axis, int64_t start, int64_t end);
/* Bounds of one element each. A NULL one is that end of the axis. */
Value *slice_between(Builder *b, Value *x, int64_t axis, Value *start, Value *end);
Value *gather(Builder *b, Value *x, Value *indices, int64_t axis);
Value *gather_elements(Builder *b, Value *x, Value *indices, int64_t axis);
Value *pick(Builder *b, Value *x, int64_t axis, int64_t index); /* drops the axis */
Value *expand(Builder *b, Value *x, Value *shape);
Value *tile(Builder *b, Value *x, Value *repeats);
/* `pads` has every axis's leading count, then every trailing one. `fill` is a scalar, NULL for 0.
 */
Value *pad(Builder *b, Value *x, Value *pads, Value *fill);
Value *pad_axis(Builder *b, Value *x, int64_t axis, int64_t before, int64_t after, Value *fill);

/* Making and reducing */

Value *full(Builder *b, Value *shape, Value *fill);
Value *full_like(Builder *b, Value *like, double number);
Value *range(Builder *b, Value *start, Value *limit, Value *step); /* scalars of one dtype */
Value *iota(Builder *b, Value *count);                             /* 0, 1, ..., count - 1 */
/* `op` is ReduceSum or one of its kin. No axes, no change. */
Value *reduce(Builder *b, OnnxOp op, Value *x, Ints axes, bool keep_dims);
Value *arg_extreme(Builder *b, OnnxOp op, Value *x, int64_t axis, bool keep_dims);
/* The values, then their indices, sorted. Of equal values, the lower index comes first. */
Values top_k(Builder *b, Value *x, Value *k, int64_t axis, bool largest);
Value *matmul(Builder *b, Value *x, Value *y);

/* `x`, by way of a node that stops the run unless the scalar `condition` holds. */
Value *guarded(Builder *b, Value *x, Value *condition);

/* Control flow. A callback builds a subgraph, and may be called more than once or not at all. */

typedef Values (*Branch)(Builder *b, bool taken, const void *data);
/* Both sides must give values of the same dtypes and ranks. */
Values branch(Builder *b, Value *condition, Branch build, const void *data);

typedef struct {
    Value *go_on;   /* the condition for the next trip; NULL for true */
    Values carried; /* of the same dtypes and ranks as came in; sizes may change */
    Values scanned; /* stacked over all trips */
} Trip;
/* The lists in a Trip must outlive the callback: make them with `clone_values`. */
typedef Trip (*LoopBody)(Builder *b, Value *index, Values carried, const void *data);
/* Runs at most `trips` times while `condition` holds; either may be NULL. Gives the final carried
 * values, then the scanned ones. */
Values loop(Builder *b, Value *trips, Value *condition, Values carried, LoopBody build,
            const void *data);

#endif
