/* Adds nodes to a graph. Every node passes through `emit`: check, infer, fold, append. */
#ifndef P2O_IR_BUILDER_H
#define P2O_IR_BUILDER_H

#include "base/map.h"
#include "ir/graph.h"

typedef struct Builder {
    Ctx *ctx;
    Graph *graph;     /* where nodes go */
    int unroll_limit; /* a loop is unrolled if its trips make no more nodes */

    LIST(struct Symbol *) symbols;
    Map derived_dims; /* so that the same arithmetic gives the same symbol */
    struct Scratch *scratch;
    Map constants; /* so that equal small constants are one value */
    Map folded;
    int64_t folded_bytes;
    int node_count;
    int last_mark;
} Builder;

/* The result may be a constant or an earlier value, where the node folds. Inputs whose types do not
 * fit the operator fail as an invalid operator. Axes may be negative. */
Value *emit(Builder *b, OnnxOp op, Values inputs, Attrs attrs);
Values emit_many(Builder *b, OnnxOp op, Values inputs, Attrs attrs, int output_count);
/* Appends a node just as it is given, with outputs from `new_value`. It is for the operators whose
 * rule is `given`, and for the forms of older opsets. */
Node *emit_given(Builder *b, OnnxOp op, Values inputs, Attrs attrs, Values outputs);
/* The same for one output. A dimension of ANY_SIZE becomes a new symbol. */
Value *emit_typed(Builder *b, OnnxOp op, Values inputs, Attrs attrs, DType dtype, Ints dims);

/* A copy of a list literal that can be returned from a function. */
Values clone_values(Builder *b, Values values);

#define ANY_SIZE ((Dim)-1)
Value *new_value(Builder *b, DType dtype, Ints dims);
Value *new_value_like(Builder *b, const Value *like);
/* Records a size that the caller can prove for a value it has just made. Returns `value`. */
Value *assume_dim(Value *value, int axis, Dim dim);

/* Arithmetic on sizes that may be symbols. */
Dim new_symbol(Builder *b);
Dim new_input_symbol(Builder *b);
/* False for a size that the data decides, such as a count of detections, which is often 0. */
bool follows_from_inputs(const Builder *b, Dim dim);
/* About how many times smaller than an input's size a symbol is. It only serves to guess costs. */
float dim_stride(const Builder *b, Dim dim);
/* One symbol for each distinct `recipe` (any text that names a function), `dims` and `numbers`. */
Dim derived_dim(Builder *b, const char *recipe, Ints dims, Ints numbers);
Dim dim_sum(Builder *b, Dim first, Dim second);
Dim dim_product(Builder *b, Dim first, Dim second);
Dim dims_product(Builder *b, Ints dims);
Dim dim_quotient(Builder *b, Dim dividend, Dim divisor); /* known to leave no remainder */
/* floor((dim * factor + offset) / divisor), for a positive factor and divisor. */
Dim dim_scaled(Builder *b, Dim dim, int64_t factor, int64_t offset, int64_t divisor);

/* Fails as an invalid operator: for a use that Paddle would reject too. Check every length, rank
 * and divisor that comes from the file before relying on it. */
#define REQUIRE(b, condition, ...)                                                                 \
    ((condition) ? (void)0 : fail((b)->ctx, CODE_INVALID_OPERATOR, __VA_ARGS__))
/* Fails for a use that Paddle accepts and that we cannot convert. */
#define REFUSE(b, ...) fail((b)->ctx, CODE_UNSUPPORTED_ARGUMENT, __VA_ARGS__)

/* Fails for a dtype that a Graph cannot hold. */
void check_dtype(Builder *b, DType dtype);
/* Counts a negative axis from the end. Fails when it is out of range. */
int axis_index(Builder *b, int64_t axis, int rank);
Ints axis_indices(Builder *b, Ints axes, int rank);
Ints sorted_axes(Builder *b, Ints axes, int rank); /* and each only once */
Dim dim_at(Builder *b, const Value *value, int64_t axis);
/* Fails, asking for a static shape, when the size is a symbol. */
int64_t static_dim(Builder *b, const Value *value, int64_t axis);
/* Returns `value`, or fails when its rank is another. */
Value *of_rank(Builder *b, Value *value, int rank);

#endif
