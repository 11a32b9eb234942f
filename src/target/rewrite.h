/* Rewrites of the nodes that a target lacks, or gets wrong. */
#ifndef P2O_TARGET_REWRITE_H
#define P2O_TARGET_REWRITE_H

#include "ir/words/formulas.h"
#include "ir/words/images.h"
#include "ir/words/indexing.h"
#include "target/target.h"

/* A node is offered to each row of its operator whose reason holds, until one gives values for its
 * outputs. The nodes that a rewrite emits are offered in turn, so it may use any operator, and must
 * not give back the use it was called for. A row that cannot help gives no values.
 *
 * Fitting itself casts around dtypes that have no kernel, turns constant inputs into attributes,
 * makes axes non-negative and drops attributes that have their default value. A node that the
 * target still lacks is reported, with the lowest opset that would do. */
typedef struct {
    OnnxOp op;
    unsigned reasons;
    Values (*rewrite)(Builder *b, const Node *node, const Target *target);
} Rewrite;

/* Each ends in a zeroed row. */
#define TABLE(name) extern const Rewrite name[];
#include "target/rewrites.def"

/* Whether casts around the node would not do: the operator is absent, or would narrow float64. */
bool lacks_exactly(Builder *b, const Target *target, const Node *node);
/* Computes in a dtype that has a kernel. No values where there is none. */
Values cast_around(Builder *b, const Node *node, const Target *target);

Values gemm_as_product(Builder *b, const Node *node, const Target *target);

/* For ALL_IN_FLOATS. No values for a node that has nothing but floats, or no such form. */
Values in_floats(Builder *b, const Node *node, const Target *target);
Value *floats_behind(const Value *x); /* NULL unless `in_floats` made `x` */

/* The notice that results hold only for finite numbers and small integers. */
void tell_of_arithmetic(Builder *b, const Target *target);

/* For tract: a cast to int64 whose result is not a formula of sizes, which it could not give out.
 */
Value *as_int64_numbers(Builder *b, Value *x, const Target *target);
/* Also for tract, which would work out an output made of sizes before it knows them. */
Value *after_its_tensor(Builder *b, Value *y);

#endif
