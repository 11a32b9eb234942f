/* Words for boxes, which are (x1, y1, x2, y2) along the last axis.
 * `end` is 1 where x2 and y2 name the last pixel inside a box, and 0 where they lie past it. */
#ifndef P2O_LOWER_DETECTION_BOXES_H
#define P2O_LOWER_DETECTION_BOXES_H

#include "lower/lowering.h"

/* Each has (x, y) along its last axis. */
typedef struct {
    Value *low;
    Value *high;
} Corners;

typedef struct {
    Value *center;
    Value *size;
} Extent;

/* The argument, which must have that rank and four numbers a box. */
Value *arg_boxes(Builder *b, const Op *op, const char *name, int rank);

Value *pair(Builder *b, DType dtype, double x, double y);
Corners corners_of(Builder *b, Value *boxes);
Value *boxes_of(Builder *b, Corners corners);
Extent extent_of(Builder *b, Value *boxes, int end);
Corners corners_around(Builder *b, Extent extent, int end);
/* Moves and scales `priors` by regression deltas. Growth is capped at exp(`max_growth`). */
Value *apply_deltas(Builder *b, Value *priors, Value *deltas, int end, double max_growth);
/* `image` starts with height and width along its last axis. */
Value *clip_to_image(Builder *b, Value *boxes, Value *image, int end);
/* `info` has the height, the width and the scale of a resized image along its last axis. */
Value *clip_to_original_image(Builder *b, Value *boxes, Value *info);
/* Keeps a last axis of 1. A flipped box has no area. */
Value *area_of(Builder *b, Value *boxes, int end);

/* The planes x1, y1, x2, y2 and area, along a new first axis. */
Value *planes_of(Builder *b, Value *boxes, int end);
/* Paddle's intersection over union, of planes that broadcast. It is NaN for boxes without area that
 * touch, and may be negative or above 1 for flipped ones. */
Value *overlap_of(Builder *b, Value *first, Value *second, int end);

/* In place of a box, `multiclass_nms` takes the corners (x, y) of a polygon. Its planes are these.
 */
bool is_polygons(const Value *boxes);
Value *polygon_overlap_of(Builder *b, Value *first, Value *second);

/* Of an NCHW feature map. */
Value *width_and_height(Builder *b, Value *map, DType dtype);
/* [H, W, 2]: the column and the row of each of its cells. */
Value *cells_of(Builder *b, Value *map, DType dtype);

#endif
