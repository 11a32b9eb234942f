/* Words for lists whose length depends on the data, and for the images that their rows are from. */
#ifndef P2O_LOWER_DETECTION_ROWS_H
#define P2O_LOWER_DETECTION_ROWS_H

#include "lower/lowering.h"

/* [count, rank]: the coordinates of the true elements, in order. */
Value *places_of(Builder *b, Value *mask);
Value *at_places(Builder *b, Value *x, Value *places);
Value *rows_where(Builder *b, Value *x, Value *mask);
/* These two give int32. */
Value *count_along(Builder *b, Value *mask, int64_t axis);
Value *rows_per_image(Builder *b, Value *images, Value *batch);
Value *any_of(Builder *b, Value *mask); /* a scalar */
/* A negative limit is none. */
Value *at_most(Builder *b, Value *count, int64_t limit);
/* The stable order that sorts a vector. */
Value *ascending_order(Builder *b, Value *keys);

/* The number of rows that each image has, as a vector, or NULL. */
Value *arg_counts(Builder *b, const Op *op, const char *name);
/* The image of each row of `rows`, from such counts. */
Value *images_of_rows(Builder *b, Value *counts, Value *rows);
/* [batch, rows]: whether the row is from the image. */
Value *membership(Builder *b, Value *images, Value *batch);
/* For an operator that needs a LoD to tell the images of its rows. `per_image`, unless NULL, has a
 * row for each image, and is refused if that is known to be more than one. */
void take_one_image(Builder *b, const Value *per_image);

#endif
