/* Normalizing and shuffling an image's channels in plain operators. */
#include "ir/words/images.h"

Value *shuffle_channels(Builder *b, Value *image, Value *rows)
{
    Value *columns = divide(b, size_of(b, image, 1), rows);
    Value *order = reshape(b, iota(b, size_of(b, image, 1)), SHAPE(b, rows, columns));
    return gather(b, image, as_vector(b, swap_axes(b, order, 0, 1)), 1);
}

/* Pow and Div make the pattern that runtimes fuse back into a layer normalization. */
Moments moments_of(Builder *b, Value *x, Ints axes, double epsilon)
{
    Value *mean = reduce(b, OP_ReduceMean, x, axes, true);
    Value *centered = sub(b, x, mean);
    Value *variance = reduce(b, OP_ReduceMean, with_number(b, OP_Pow, centered, 2), axes, true);
    Value *deviation = unary(b, OP_Sqrt, plus(b, variance, epsilon));
    return (Moments){mean, variance, divide(b, centered, deviation)};
}

static Value *apply_along(Builder *b, OnnxOp op, Value *x, Value *operand, int axis)
{
    if (!operand)
        return x;
    operand = cast(b, operand, x->dtype);
    return binary(b, op, x,
                  axis < 0 ? operand : along_axis(b, as_vector(b, operand), axis, x->rank));
}

Value *scale_and_shift(Builder *b, Value *x, Value *scale, Value *bias, int axis)
{
    return apply_along(b, OP_Add, apply_along(b, OP_Mul, x, scale, axis), bias, axis);
}
