/* Computes at conversion time what does not depend on the inputs' data. */
#ifndef P2O_IR_FOLD_FOLD_H
#define P2O_IR_FOLD_FOLD_H

#include "ir/infer/infer.h"

/* Where the node is not needed, puts constants or earlier values in place of its outputs and gives
 * true. Otherwise notes what is known of its output's elements. Declines on any doubt. */
bool fold(Builder *b, Node *node);

/* The parts of it. Each gives the node's one output, or NULL. */
Value *fold_arithmetic(Builder *b, const Node *node);
Value *fold_movement(Builder *b, const Node *node);
/* Each gives what is known of the output's elements, or NULL. */
Element *track_arithmetic(Builder *b, const Node *node);
Element *track_movement(Builder *b, const Node *node);

/* Copies items of `size` bytes that have the shape `from` so that they fill the shape `to`. */
void broadcast_items(const void *items, int size, Ints from, Ints to, void *out);
bool has_constant_inputs(const Node *node);

#endif
