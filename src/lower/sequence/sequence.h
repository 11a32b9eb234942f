/* What the lowerings of recurrent layers, sequence operators and decoders share. */
#ifndef P2O_LOWER_SEQUENCE_SEQUENCE_H
#define P2O_LOWER_SEQUENCE_SEQUENCE_H

#include "ir/words/indexing.h"
#include "lower/lowering.h"

/* A LoD tensor, which Paddle 1.x cuts into sequences. All its rows are taken as one, with a notice.
 */
Value *arg_sequence(Builder *b, const Op *op, const char *name);
void take_one_sequence(Builder *b, const Op *op, const char *name); /* the notice alone */
/* Whether each of `count` steps, on a new last axis, comes before the length. */
Value *within_lengths(Builder *b, Value *lengths, Value *count);
Value *reversed_rows(Builder *b, Value *x);
/* Cuts the first axis into equal parts, and joins them in that order. */
Value *reorder_gates(Builder *b, Value *weight, Ints order);

#endif
