/* Making and reading small constants. A scalar is 0-D, a vector 1-D. */
#ifndef P2O_IR_CONSTANTS_H
#define P2O_IR_CONSTANTS_H

#include "ir/builder.h"

Value *scalar(Builder *b, DType dtype, double value);
Value *scalar_like(Builder *b, const Value *like, double value);
Value *int_scalar(Builder *b, int64_t value);
Value *int_vector(Builder *b, Ints values);
#define VECTOR(b, ...) int_vector(b, INTS(__VA_ARGS__))
Value *repeated(Builder *b, int64_t value, int count);
Value *int_tensor(Builder *b, DType dtype, Ints dims, Ints values);
Value *float_tensor(Builder *b, DType dtype, Ints dims, Floats values);
Value *float_vector(Builder *b, DType dtype, Floats values);
/* A value of its own for the same elements, and so an initializer of its own. */
Value *unshared(Builder *b, const Value *constant);

/* Whether a value, which may be NULL, is a constant that can be read now. If so, gives a copy. */
bool known_ints(Builder *b, const Value *value, Ints *out);
bool known_floats(Builder *b, const Value *value, Floats *out);
/* The same for a constant of exactly one element. */
bool known_int(Builder *b, const Value *value, int64_t *out);
bool known_float(Builder *b, const Value *value, double *out);
/* Whether it is a small constant whose elements all equal `number`. */
bool is_all(Builder *b, const Value *value, double number);

#endif
