/* Giving one ONNX type to what different paths through a program produce. Paddle needs none. */
#ifndef P2O_LOWER_CONTROL_PATHS_H
#define P2O_LOWER_CONTROL_PATHS_H

#include "lower/control/array.h"

/* `value`, or where that is NULL what stands for an unwritten `var`: an empty array, or the
 * placeholder that Paddle itself gives a Python variable that has no value yet. */
Value *or_unwritten(Builder *b, const Var *var, Value *value);
Value *passed_value(Builder *b, const Var *var); /* the same for the variable's own value */
bool is_placeholder(Builder *b, const Value *value);
/* From 2.6 on, Paddle also marks "no value" with a single 0 that it declares as a larger tensor. */
bool is_stand_in(Builder *b, const Var *var, const Value *value);
/* Lowers a region whose results may be unwritten. */
Values lower_path(Builder *b, const Region *region, Values arguments);

/* The same tensor, of which no more is known than `dims` says. */
Value *with_relaxed_shape(Builder *b, Value *value, Ints dims);
/* A tensor of this type for a path that has no value to give. */
Value *filler(Builder *b, DType dtype, Ints dims);

bool have_one_type(const Value *first, const Value *second);
/* Whether `value` is a single number that can take the type of `like`. */
bool can_coerce(Builder *b, const Value *value, const Value *like);
/* Tells where that may change a result. `var` is what holds `value`. */
Value *coerce(Builder *b, const Var *var, Value *value, const Value *like);

#endif
