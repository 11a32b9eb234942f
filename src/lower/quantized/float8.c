/* The levels of float8. They stay in wider floats, as in Paddle, so every opset has them. */
#include "lower/quantized/grid.h"

enum { LARGEST_E4M3 = 448, LARGEST_E5M2 = 57344 };

bool is_float8(Grid grid)
{
    return !grid.is_symmetric && (grid.top == LARGEST_E4M3 || grid.top == LARGEST_E5M2);
}

/* A logarithm that rounds across a power of two does no harm: both steps lead to that power. */
Value *to_float8_levels(Builder *b, Value *x, Grid grid)
{
    const double log_of_two = 0.69314718055994530942;
    bool is_e4m3 = grid.top == LARGEST_E4M3;
    Value *range =
        grid.axis == WHOLE_TENSOR ? grid.range : along_axis(b, grid.range, grid.axis, x->rank);
    Value *factor = times(b, unary(b, OP_Reciprocal, widened(b, range)), grid.top);
    Value *exact = clamped(b, mul(b, widened(b, x), factor), -grid.top, grid.top);
    Value *normal = with_number(b, OP_Max, absolute(b, exact), is_e4m3 ? 0x1p-6 : 0x1p-14);
    Value *exponent = unary(b, OP_Floor, over(b, unary(b, OP_Log, normal), log_of_two));
    Value *step = binary(b, OP_Pow, scalar_like(b, exact, 2), plus(b, exponent, is_e4m3 ? -3 : -2));
    return cast(b, mul(b, unary(b, OP_Round, divide(b, exact, step)), step), x->dtype);
}
