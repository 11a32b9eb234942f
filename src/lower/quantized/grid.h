/* Moving numbers onto and off the integer levels of a quantised model. Paddle keeps levels in
 * floats, and so do these words, as a Cast from int8 that the next word can look through. */
#ifndef P2O_LOWER_QUANTIZED_GRID_H
#define P2O_LOWER_QUANTIZED_GRID_H

#include "ir/levels.h"
#include "ir/words/formulas.h"
#include "lower/lowering.h"

typedef struct {
    Value *range; /* the magnitude that the level `top` stands for: a scalar, or one per channel */
    int axis;     /* of the channels, or WHOLE_TENSOR */
    double top;
    /* Levels end at -top and halves round away from zero. Otherwise at -top - 1, and to even. */
    bool is_symmetric;
} Grid;

/* The largest magnitude in each channel. A weight is read a piece at a time. */
Value *largest_magnitude(Builder *b, Value *x, int axis);
Value *to_levels(Builder *b, Value *x, Grid grid);
Value *from_levels(Builder *b, Value *levels, Grid grid);
bool is_float8(Grid grid);
Value *to_float8_levels(Builder *b, Value *x, Grid grid);

#endif
