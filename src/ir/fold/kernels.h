/* Elementwise arithmetic on arrays, for folding and for weight recipes. */
#ifndef P2O_IR_FOLD_KERNELS_H
#define P2O_IR_FOLD_KERNELS_H

#include <stddef.h>

#include "base/dtype.h"
#include "ir/operators.h"

enum { MOST_OPERANDS = 3 };

typedef struct {
    DType dtype;
    const void *v;
} Items;

/* Whether `run_kernel` has the operator for operands of that dtype. */
bool can_compute(OnnxOp op, DType dtype);
/* Every operand has `count` elements; those that the operator does not take are zeroed. Integer
 * division by zero gives 0, so look before you fold it. */
void run_kernel(OnnxOp op, const Items operands[MOST_OPERANDS], int count, DType dtype, void *out);

/* The loops that whole weights pass through. They are in bulk.c, which is compiled for speed. */
bool run_bulk_kernel(OnnxOp op, const Items operands[MOST_OPERANDS], int count, DType dtype,
                     void *out);
float largest_finite_magnitude(const float *items, int count);
/* Raises `largest` to the items' magnitudes: one for each item, or one for all. NaN is the most. */
void raise_magnitudes(float *largest, bool is_each, const float *items, int count);
bool fit_int8(const float *items, int count); /* exactly */
void repeat_first_element(void *items, size_t size, size_t count);

#endif
