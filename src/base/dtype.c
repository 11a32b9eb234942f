#include "base/dtype.h"

#include <float.h>
#include <math.h>

#include "base/half.h"
#include "base/text.h"

static const struct {
    const char *name;
    int size;
    int paddle_number;
    double lowest;
    double highest;
} types[] = {
    [BOOL] = {"bool", 1, 0, 0, 1},
    [U8] = {"uint8", 1, 20, 0, UINT8_MAX},
    [I8] = {"int8", 1, 21, INT8_MIN, INT8_MAX},
    [I16] = {"int16", 2, 1, INT16_MIN, INT16_MAX},
    [I32] = {"int32", 4, 2, INT32_MIN, INT32_MAX},
    [I64] = {"int64", 8, 3, -0x1p63, 0x1p63},
    [F16] = {"float16", 2, 4, -65504, 65504},
    [BF16] = {"bfloat16", 2, 22, -0x1.FEp127, 0x1.FEp127},
    [F32] = {"float32", 4, 5, -FLT_MAX, FLT_MAX},
    [F64] = {"float64", 8, 6, -DBL_MAX, DBL_MAX},
    [C64] = {"complex64", 8, 23},
    [C128] = {"complex128", 16, 24},
};

int dtype_size(DType dtype)
{
    return types[dtype].size;
}

const char *dtype_name(DType dtype)
{
    return types[dtype].name ? types[dtype].name : "unknown";
}

DType dtype_of_paddle_number(int64_t number)
{
    for (int dtype = 0; dtype < COUNT_OF(types); dtype++)
        if (types[dtype].name && types[dtype].paddle_number == number)
            return (DType)dtype;
    return NO_DTYPE;
}

DType dtype_of_name(const char *name)
{
    for (int dtype = 0; dtype < COUNT_OF(types); dtype++)
        if (same_text(types[dtype].name, name))
            return (DType)dtype;
    return NO_DTYPE;
}

bool is_float(DType dtype)
{
    return dtype == F32 || dtype == F64 || dtype == F16 || dtype == BF16;
}

bool is_integer(DType dtype)
{
    return dtype == I64 || dtype == I32 || dtype == I16 || dtype == I8 || dtype == U8;
}

bool is_complex(DType dtype)
{
    return dtype == C64 || dtype == C128;
}

double dtype_highest(DType dtype)
{
    return types[dtype].highest;
}

double dtype_lowest(DType dtype)
{
    return types[dtype].lowest;
}

int64_t truncated(double value)
{
    if (isnan(value) || value <= -0x1p63)
        return INT64_MIN;
    return value >= 0x1p63 ? INT64_MAX : (int64_t)value;
}

static double load_real(DType dtype, const void *items, int64_t index)
{
    switch (dtype) {
    case F32: return ((const float *)items)[index];
    case F16: return float_from_float16(((const uint16_t *)items)[index]);
    case BF16: return float_from_bfloat16(((const uint16_t *)items)[index]);
    default: return ((const double *)items)[index];
    }
}

double load_float(DType dtype, const void *items, int64_t index)
{
    return is_float(dtype) ? load_real(dtype, items, index) : (double)load_int(dtype, items, index);
}

int64_t load_int(DType dtype, const void *items, int64_t index)
{
    switch (dtype) {
    case I64: return ((const int64_t *)items)[index];
    case I32: return ((const int32_t *)items)[index];
    case I16: return ((const int16_t *)items)[index];
    case I8: return (int64_t)((const int8_t *)items)[index];
    case U8: return ((const uint8_t *)items)[index];
    case BOOL: return ((const uint8_t *)items)[index] != 0;
    default: return truncated(load_real(dtype, items, index));
    }
}

static void store_real(DType dtype, void *items, int64_t index, double value)
{
    switch (dtype) {
    case F32: ((float *)items)[index] = (float)value; break;
    case F16: ((uint16_t *)items)[index] = float16_from_float((float)value); break;
    case BF16: ((uint16_t *)items)[index] = bfloat16_from_float((float)value); break;
    default: ((double *)items)[index] = value; break;
    }
}

void store_float(DType dtype, void *items, int64_t index, double value)
{
    if (is_float(dtype))
        store_real(dtype, items, index, value);
    else
        store_int(dtype, items, index, dtype == BOOL ? value != 0 : truncated(value));
}

void store_int(DType dtype, void *items, int64_t index, int64_t value)
{
    switch (dtype) {
    case I64: ((int64_t *)items)[index] = value; break;
    case I32: ((uint32_t *)items)[index] = (uint32_t)value; break;
    case I16: ((uint16_t *)items)[index] = (uint16_t)value; break;
    case I8:
    case U8: ((uint8_t *)items)[index] = (uint8_t)value; break;
    case BOOL: ((uint8_t *)items)[index] = value != 0; break;
    case F32: ((float *)items)[index] = (float)value; break; /* one rounding, not two */
    default: store_real(dtype, items, index, (double)value); break;
    }
}
