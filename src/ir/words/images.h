/* Pooling, resizing and normalizing spelled out in plain operators. Lowerings use these words where
 * ONNX's own operator would compute something else, and rewrites where an opset lacks it.
 * An image is [N, C, spatial axes...]. */
#ifndef P2O_IR_WORDS_IMAGES_H
#define P2O_IR_WORDS_IMAGES_H

#include "ir/words/words.h"

/* Windows along one axis. The bounds are vectors, cut to the axis, and a window may be empty. */
typedef struct {
    Value *starts;
    Value *ends;
    Value *longest;  /* a scalar that no window's length exceeds */
    Value *divisors; /* of an average; NULL for each window's length */
    bool may_be_empty;
} Windows;

/* `count` windows of `length` elements, `stride` apart, the first starting at `-before`. */
Windows sliding_windows(Builder *b, Value *size, Value *count, int64_t length, int64_t stride,
                        Value *before);
/* These take the windows of each spatial axis. */
Value *average_of_windows(Builder *b, Value *image, const Windows *windows);
/* `positions`, unless NULL, labels each element and becomes the label of the first maximum. */
Value *max_of_windows(Builder *b, Value *image, const Windows *windows, Value **positions);
/* Each element's row-major position among the axes from `first` on, in the shape of `x`. */
Value *positions_in(Builder *b, Value *x, int first);

typedef enum { NEAREST, LINEAR, CUBIC } Interpolation;
typedef enum { ASYMMETRIC, HALF_PIXEL, ALIGN_CORNERS } Alignment;

typedef struct {
    Interpolation interpolation;
    Alignment alignment;
    Value *sizes;  /* of the result's spatial axes */
    Value *scales; /* float32 or float64; NULL to step by the ratio of the sizes */
} Resizing;

Value *scaled_sizes(Builder *b, Value *image, Value *scales);
/* Rounds source coordinates in float32 just as Paddle does. */
Value *resize_by_gathers(Builder *b, Value *image, Resizing how);

typedef enum { OUTSIDE_ZEROS, OUTSIDE_BORDER, OUTSIDE_REFLECTION } Outside;

typedef struct {
    Interpolation interpolation; /* not CUBIC */
    Outside outside;
    bool align_corners;
    /* For NEAREST */
    bool halves_away_from_zero; /* or else to even */
    bool ends_at_centers;       /* the outer half of a border pixel is outside the image */
} GridSampling;

Value *sample_by_gathers(Builder *b, Value *image, Value *grid, GridSampling how);

/* Reads the channels as a matrix with that many rows, and transposes it. */
Value *shuffle_channels(Builder *b, Value *image, Value *rows);

typedef struct {
    Value *mean;
    Value *variance;
    Value *standardized;
} Moments;

/* The mean and the variance keep the reduced axes. */
Moments moments_of(Builder *b, Value *x, Ints axes, double epsilon);
/* x * scale + bias, where either may be NULL. With `axis` >= 0 they are vectors along it. */
Value *scale_and_shift(Builder *b, Value *x, Value *scale, Value *bias, int axis);

#endif
