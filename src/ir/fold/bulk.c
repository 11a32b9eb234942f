#include <math.h>
#include <string.h>

#include "base/half.h"
#include "ir/fold/kernels.h"

#define EACH(Type, expression)                                                                     \
    for (int i = 0; i < count; i++)                                                                \
        ((Type *)out)[i] = (expression);                                                           \
    return true

static bool fits_int32(const float *items, int count)
{
    int fits = 1;
    for (int i = 0; i < count; i++)
        fits &= fabsf(items[i]) < 0x1p31F;
    return fits;
}

/* A call left in a loop would keep it from vectorising. */
__attribute__((flatten)) static bool cast_all(Items from, int count, DType dtype,
                                              void *restrict out)
{
    const float *x = from.v;
    if (from.dtype == I32 && dtype == F32) {
        EACH(float, (float)((const int32_t *)from.v)[i]);
    }
    if (from.dtype == I8 && dtype == F32) {
        EACH(float, ((const int8_t *)from.v)[i]);
    }
    if (from.dtype != F32)
        return false;
    if (dtype == F16) {
        EACH(uint16_t, float16_from_float(x[i]));
    }
    if (dtype == I32 && fits_int32(x, count)) {
        EACH(int32_t, (int32_t)x[i]);
    }
    if ((dtype == I8 || dtype == U8) && fits_int32(x, count)) {
        EACH(uint8_t, (uint8_t)(int32_t)x[i]);
    }
    return false;
}

bool run_bulk_kernel(OnnxOp op, const Items operands[MOST_OPERANDS], int count, DType dtype,
                     void *restrict out)
{
    const float *x = operands[0].v;
    const float *y = operands[1].v;
    if (op == OP_Cast)
        return cast_all(operands[0], count, dtype, out);
    if (operands[0].dtype != F32)
        return false;
    switch (op) {
    case OP_Add: EACH(float, x[i] + y[i]);
    case OP_Sub: EACH(float, x[i] - y[i]);
    case OP_Mul: EACH(float, x[i] * y[i]);
    case OP_Div: EACH(float, x[i] / y[i]);
    case OP_Min: EACH(float, __builtin_isnan(x[i]) || x[i] < y[i] ? x[i] : y[i]);
    case OP_Max: EACH(float, __builtin_isnan(x[i]) || x[i] > y[i] ? x[i] : y[i]);
    case OP_Round: EACH(float, rintf(x[i]));
    case OP_Sqrt: EACH(float, sqrtf(x[i]));
    default: return false;
    }
}

/* Magnitudes order as their bits do, and a maximum of integers vectorises. */
static int32_t magnitude_bits(const float *item)
{
    int32_t bits;
    memcpy(&bits, item, sizeof bits);
    return bits & INT32_MAX;
}

float largest_finite_magnitude(const float *items, int count)
{
    const int32_t infinity = 0x7F800000;
    int32_t largest = 0;
    for (int i = 0; i < count; i++) {
        int32_t bits = magnitude_bits(&items[i]);
        bits = bits < infinity ? bits : 0;
        largest = bits > largest ? bits : largest;
    }
    float magnitude;
    memcpy(&magnitude, &largest, sizeof magnitude);
    return magnitude;
}

void raise_magnitudes(float *restrict largest, bool is_each, const float *items, int count)
{
    int32_t most = magnitude_bits(largest);
    for (int i = 0; i < count && is_each; i++) {
        int32_t old = magnitude_bits(&largest[i]);
        int32_t bits = magnitude_bits(&items[i]);
        bits = bits > old ? bits : old;
        memcpy(&largest[i], &bits, sizeof bits);
    }
    if (is_each)
        return;
    for (int i = 0; i < count; i++)
        most = magnitude_bits(&items[i]) > most ? magnitude_bits(&items[i]) : most;
    memcpy(largest, &most, sizeof most);
}

bool fit_int8(const float *items, int count)
{
    int fits = 1;
    for (int i = 0; i < count; i++)
        fits &= (items[i] == rintf(items[i])) & (items[i] >= INT8_MIN) & (items[i] <= INT8_MAX);
    return fits;
}

void repeat_first_element(void *items, size_t size, size_t count)
{
    if (size == sizeof(uint32_t)) {
        uint32_t *words = items;
        uint32_t first = words[0];
        for (size_t i = 1; i < count; i++)
            words[i] = first;
        return;
    }
    for (size_t i = 1; i < count; i++)
        memcpy((char *)items + i * size, items, size);
}
