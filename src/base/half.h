/* The two 16-bit float formats. No branches, so that loops over these vectorise. */
#ifndef P2O_BASE_HALF_H
#define P2O_BASE_HALF_H

#include <stdint.h>

typedef union {
    float number;
    uint32_t bits;
} FloatBits;

enum { FLOAT_INFINITY = 0x7F800000, FLOAT_MAGNITUDE = 0x7FFFFFFF };

/* Rounds to nearest, ties to even. */
static inline uint16_t float16_from_float(float number)
{
    uint32_t bits = (FloatBits){number}.bits;
    uint32_t magnitude = bits & FLOAT_MAGNITUDE;
    /* Adding 0.5 leaves a subnormal's ten bits, rounded, at the bottom of the sum. */
    uint32_t subnormal = (FloatBits){(FloatBits){.bits = magnitude}.number + 0.5F}.bits & 0x7FF;
    uint32_t normal = (magnitude - (112U << 23) + 0xFFF + (magnitude >> 13 & 1)) >> 13;
    uint32_t half = (int32_t)magnitude < 113 << 23 ? subnormal : normal;
    half = (int32_t)magnitude >= 143 << 23 ? 0x7C00 : half;
    half = (int32_t)magnitude > FLOAT_INFINITY ? 0x7E00 : half;
    return (uint16_t)(half | (bits >> 16 & 0x8000));
}

static inline float float_from_float16(uint16_t half)
{
    uint32_t shifted = (uint32_t)(half & 0x7FFF) << 13;
    uint32_t finite = (FloatBits){(FloatBits){.bits = shifted}.number * 0x1p112F}.bits;
    uint32_t bits = (half & 0x7C00) == 0x7C00 ? shifted | FLOAT_INFINITY : finite;
    return (FloatBits){.bits = bits | (uint32_t)(half & 0x8000) << 16}.number;
}

static inline uint16_t bfloat16_from_float(float number)
{
    uint32_t bits = (FloatBits){number}.bits;
    uint32_t rounded = bits + 0x7FFF + (bits >> 16 & 1);
    return (uint16_t)((bits & FLOAT_MAGNITUDE) > FLOAT_INFINITY ? 0x7FC0 : rounded >> 16);
}

static inline float float_from_bfloat16(uint16_t half)
{
    return (FloatBits){.bits = (uint32_t)half << 16}.number;
}

#endif
