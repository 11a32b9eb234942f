/* Element types, and reading and writing single elements. */
#ifndef P2O_BASE_DTYPE_H
#define P2O_BASE_DTYPE_H

#include <stdbool.h>
#include <stdint.h>

/* Numbered as in ONNX. Only a Program has complex types: a Graph holds a complex tensor as a real
 * one with a last axis of 2. */
typedef enum {
    NO_DTYPE = 0,
    F32 = 1,
    U8 = 2,
    I8 = 3,
    I16 = 5,
    I32 = 6,
    I64 = 7,
    BOOL = 9,
    F16 = 10,
    F64 = 11,
    C64 = 14,
    C128 = 15,
    BF16 = 16,
} DType;

int dtype_size(DType dtype);
const char *dtype_name(DType dtype); /* "float32" */
/* From Paddle's number or name for a type. NO_DTYPE for one that is not listed above. */
DType dtype_of_paddle_number(int64_t number);
DType dtype_of_name(const char *name);

bool is_float(DType dtype);
bool is_integer(DType dtype); /* not BOOL */
bool is_complex(DType dtype);
/* The largest and the most negative finite values. */
double dtype_highest(DType dtype);
double dtype_lowest(DType dtype);

/* Element `index` of an aligned array, converted as C would. A float becomes an integer by
 * truncation, and saturates at the ends of int64. */
double load_float(DType dtype, const void *items, int64_t index);
int64_t load_int(DType dtype, const void *items, int64_t index);
void store_float(DType dtype, void *items, int64_t index, double value);
void store_int(DType dtype, void *items, int64_t index, int64_t value);
int64_t truncated(double value);

#endif
