/* A loop as its trips, one after the other. It is done while building, so that the counter is a
 * constant in each trip, and the sizes that follow from it are static. */
#ifndef P2O_IR_WORDS_UNROLL_H
#define P2O_IR_WORDS_UNROLL_H

#include "ir/words/words.h"

Value *as_condition(Builder *b, Value *value); /* a bool scalar */
/* Whether the data decides a size of one of them, as it does the count of detections. */
bool any_is_sized_by_data(const Builder *b, Values values);
/* Like `loop`, with a condition from `as_condition`. No values, and no nodes, if the trips have no
 * known bound or would be too many, or if the data sizes what they carry. */
Values unrolled(Builder *b, Value *trips, Value *condition, Values carried, LoopBody build,
                const void *data);

#endif
