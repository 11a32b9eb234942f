/* The rules of simplifying. Each gives the value that replaces a node's one output, or NULL. */
#ifndef P2O_OPTIMIZE_RULES_H
#define P2O_OPTIMIZE_RULES_H

#include "ir/fold/fold.h"
#include "ir/passes.h"

/* These emit only what every opset has, and so may follow fitting to the target too. */
Value *simplify_movement(Builder *b, const Node *node);
Value *simplify_sizes(Builder *b, const Node *node);

Value *simplify_arithmetic(Builder *b, const Node *node);
Value *fuse_spelled_out(Builder *b, const Node *node);
Value *fold_into_layer(Builder *b, const Node *node);
Value *merge_products(Builder *b, const Node *node);

void hoist_invariants(Builder *b, Graph *graph);
/* Makes nodes that compute the same share one result. Tells whether there were any. */
bool share_duplicates(Builder *b, Graph *graph);

/* The node that makes `value`, if it is an `op` and nothing else reads the value. */
Node *only_made_by(const Value *value, OnnxOp op);
/* For Add, Sub, Mul or Div with a constant, on the right unless the order does not matter: gives
 * the other operand, or NULL for another node. `node` may be NULL. */
Value *beside_constant(const Node *node, Value **constant);
/* The same for a constant of one element that leaves the rank alone. */
Value *beside_number(Builder *b, const Node *node, double *number);

/* The same for Mul and Div alone, as a moderate factor. */
Value *scaled_operand(Builder *b, const Node *node, double *factor);

#endif
