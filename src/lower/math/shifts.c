/* Shifts of integers, as products and quotients: ONNX's BitShift takes no signed ones. */
#include "lower/operands.h"

/* The powers wrap around, as the results do. */
static Value *two_to_the(Builder *b, Value *exponents)
{
    Ints powers = ints_filled(b->ctx, 65, 0);
    for (int i = 0; i < 64; i++)
        powers.v[i] = (int64_t)(UINT64_C(1) << i);
    return gather(b, int_vector(b, powers), exponents, 0);
}

/* A count that is negative, or the width or more, shifts every bit out. */
static void lower_shift(Builder *b, const Op *op)
{
    Operands pair = operands(b, op);
    DType dtype = pair.x->dtype;
    double width = 8.0 * (double)dtype_size(dtype);
    bool keeps_sign = arg_bool(b, op, "is_arithmetic", true);
    Value *x = cast(b, pair.x, I64);
    Value *count = cast(b, pair.y, I64);
    Value *is_too_far = logical_or(b, is_below(b, count, 0), is_above(b, count, width));
    count = where(b, is_too_far, scalar_like(b, count, width), count);
    if (variant(b).op == OP_Mul) {
        result(b, op, 0, cast(b, mul(b, x, two_to_the(b, count)), dtype));
        return;
    }
    /* Division truncates, so a negative number's bits are flipped before and after it. */
    Value *is_negative = is_below(b, x, 0);
    Value *y = where(b, is_negative, number_minus(b, -1, x), x);
    y = divide(b, y, two_to_the(b, with_number(b, OP_Min, count, 63)));
    Value *flipped = number_minus(b, -1, y);
    if (!keeps_sign)
        flipped = add(b, flipped, two_to_the(b, number_minus(b, width, count)));
    result(b, op, 0, cast(b, where(b, is_negative, flipped, y), dtype));
}

const Lowering shift_lowerings[] = {
    {lower_shift, .pir = "bitwise_left_shift(x, y)", .variant.op = OP_Mul},
    {lower_shift, .pir = "bitwise_right_shift(x, y)", .variant.op = OP_Div},
    {0},
};
