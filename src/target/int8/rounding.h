/* What is known of a quantiser of activations. */
#ifndef P2O_TARGET_INT8_ROUNDING_H
#define P2O_TARGET_INT8_ROUNDING_H

#include "ir/levels.h"

/* `source` is divided by `step`, rounded, and kept within two levels. */
typedef struct {
    Value *source; /* NULL for no rounding */
    Value *step;
    double low, high;
} Rounding;

/* What `value` is, if an int8 QuantizeLinear and its DequantizeLinear make it with one step. */
Rounding rounding_of(Builder *b, const Value *value);
/* Rounding keeps the order of numbers, so a Relu or a Clip before it only narrows the levels. */
Rounding before_clips(Builder *b, Rounding rounding);
/* A level that the source never rounds below, even without `low`. */
double lowest_level(Builder *b, Rounding rounding);
/* The rounded source, by way of uint8 levels of which `zero` stands for 0. */
Value *rounded_to_uint8(Builder *b, Rounding rounding, int zero);
/* Whether the node gives some of its inputs' elements, the same whether they are rounded or not. */
bool only_selects(const Node *node);

#endif
