/* What the neural network lowerings share. An image is [N, C, spatial axes...]. */
#ifndef P2O_LOWER_NN_H
#define P2O_LOWER_NN_H

#include "ir/words/formulas.h"
#include "ir/words/images.h"
#include "lower/lowering.h"

/* The argument "x" with its channels on axis 1. A `rank` of 0 takes any from 2 up. */
Value *arg_image(Builder *b, const Op *op, int rank);
/* Sets the first result, with its channels where the operator's layout has them. */
void result_image(Builder *b, const Op *op, Value *image);
/* A number for each of `count` axes, none below `least`, which is also the default. */
Ints arg_per_axis(Builder *b, const Op *op, const char *name, int count, int64_t least);
int64_t arg_positive(Builder *b, const Op *op, const char *name, int64_t fallback);

Value *softmax(Builder *b, OnnxOp op, Value *x, int axis); /* or LogSoftmax */
Value *log_softmax(Builder *b, Value *x, int axis);        /* with Paddle's clamp */
void note_training_mode(Builder *b);

/* How a kernel slides over an image. */
typedef struct {
    Ints kernel;
    Ints strides;
    Ints before;
    Ints after;
    bool is_same;           /* the padding algorithm is SAME */
    bool has_run_time_pads; /* so `before` and `after` do not hold: ask `pads_along` */
} Sliding;

Sliding arg_sliding(Builder *b, const Op *op, const Value *image, Ints kernel);
/* The scalars before and after spatial axis `index`. */
Values pads_along(Builder *b, const Sliding *sliding, Value *image, int index);
/* Whether `sliding_attrs` can say the padding. */
bool fits_attrs(const Sliding *sliding);
Attrs sliding_attrs(Builder *b, const Sliding *sliding);

#endif
