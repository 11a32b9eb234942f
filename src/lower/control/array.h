/* Paddle's tensor arrays, without ONNX sequences, which loops cannot carry before opset 13.
 *
 * While its indices are constant, an array is a list of values and costs no node. Otherwise it is
 * packed into two tensors, which lets its items differ in size. Arrays never change once made. */
#ifndef P2O_LOWER_CONTROL_ARRAY_H
#define P2O_LOWER_CONTROL_ARRAY_H

#include "lower/lowering.h"

/* What all items have in common. A size in which they may differ is ANY_SIZE. */
typedef struct {
    DType dtype; /* NO_DTYPE for an array without items */
    Ints dims;
} ItemType;

typedef struct {
    Value handle; /* stands for the array where a variable is bound to a value */
    Values items; /* of a list; NULL for one that was skipped and never written */

    ItemType type;
    Value *elements; /* a vector of every item's elements in turn; NULL for a list */
    Value *table;    /* a row for each item: its count of elements, then its shape */
    Value *length;   /* once asked for */
} Array;

Array *array_of_list(Builder *b, Values items);
Array *array_of_parts(Builder *b, ItemType type, Value *elements, Value *table);
/* NULL for a tensor. */
Array *as_array(Value *value);

ItemType item_type(Builder *b, const Array *array);
/* Refuses types that differ in more than sizes. */
ItemType common_item_type(Builder *b, ItemType first, ItemType second);
/* `type` must allow for the array's items. */
Array *packed(Builder *b, Array *array, ItemType type);

/* Lengths and indices are int64 scalars, and indices are not negative. */
Value *array_length(Builder *b, Array *array);
Value *array_item(Builder *b, Array *array, Value *index);
Array *array_with_item(Builder *b, Array *array, Value *index, Value *item);
Array *array_part(Builder *b, Array *array, Value *start, Value *end); /* NULL is that end */
Array *arrays_joined(Builder *b, Array *first, Array *second);
/* A vector of each item's size along `axis`. */
Value *item_sizes(Builder *b, Array *array, int axis);
Value *array_stacked(Builder *b, Array *array, int axis);
Value *array_concatenated(Builder *b, Array *array, int axis);

#endif
