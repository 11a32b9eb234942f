/* Weights as int8 levels and the step between them. */
#ifndef P2O_IR_LEVELS_H
#define P2O_IR_LEVELS_H

#include "ir/words/words.h"

enum { WHOLE_TENSOR = -1 };

/* Of a float32 constant that can be read and is not empty. Each reads it a piece at a time. */

/* A vector with an element for each channel, which is NaN or infinite if any of the channel is. */
Value *channel_magnitudes(Builder *b, const Value *weight, int axis);
bool holds_levels(Builder *b, const Value *weight);

/* The same constant, such that no node on it folds. */
Value *packed_levels(Builder *b, const Value *levels);
/* levels * step, as a Cast and a Mul that stay in the file. Runtimes fold those as they load it,
 * and repeat a DequantizeLinear in every run. `axis` is that of a step that is a vector. */
Value *unpacked_at_load(Builder *b, const Value *levels, Value *step, int64_t axis);

/* The DequantizeLinear that makes `weight` of constants, or NULL. */
Node *weight_scaling(const Value *weight);
/* `zero` is the level that stands for 0. `axis` is that of a step that is a vector. */
Value *dequantized(Builder *b, Value *levels, Value *step, Value *zero, int axis);

#endif
