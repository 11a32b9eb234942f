/* Operators that make tensors, from older ones. */
#include "target/rewrite.h"

enum { LONGEST_CONSTANT_RANGE = 1 << 16 };

static Values rewrite_expand(Builder *b, const Node *node, const Target *target)
{
    (void)target;
    int rank = node->outputs.v[0]->rank;
    Value *x = with_rank(b, input_of(node, 0), rank);
    Value *shape = input_of(node, 1);
    shape = SHAPE(b, repeated(b, 1, rank - (int)static_dim(b, shape, 0)), shape);
    Value *is_single = logical_not(b, cast(b, plus(b, shape_of(b, x), -1), BOOL));
    Value *repeats = plus(b, mul(b, cast(b, is_single, I64), plus(b, shape, -1)), 1);
    return one_value(b, rank ? tile(b, x, is_all(b, is_single, 1) ? shape : repeats) : x);
}

static Values rewrite_constant_of_shape(Builder *b, const Node *node, const Target *target)
{
    (void)target;
    const Attr *value = find_attr(node, "value");
    Value *fill = value ? value->tensor : scalar(b, F32, 0);
    int rank = node->outputs.v[0]->rank;
    fill = reshape_to(b, fill, ints_filled(b->ctx, rank, 1));
    return one_value(b, rank ? tile(b, fill, input_of(node, 0)) : fill);
}

static Trip count_up(Builder *b, Value *index, Values carried, const void *data)
{
    (void)data;
    return (Trip){.carried = carried, .scanned = one_value(b, index)};
}

static Value *first_numbers(Builder *b, Value *count, const Target *target)
{
    int64_t number = 0;
    if (known_int(b, count, &number) && number <= LONGEST_CONSTANT_RANGE)
        return int_vector(b, ints_range(b->ctx, 0, (int)number));
    /* Before opset 11, a Loop must carry something. */
    if (!has_operator(target, OP_NonZero))
        return loop(b, count, NULL, VALUES(count), count_up, NULL).v[1];
    return squeeze(b, unary(b, OP_NonZero, full(b, as_vector(b, count), scalar(b, F32, 1))),
                   INTS(0));
}

static Value *range_length(Builder *b, Value *start, Value *limit, Value *step)
{
    Value *span = is_all(b, start, 0) ? limit : sub(b, limit, start);
    if (is_float(span->dtype))
        span = cast(b, unary(b, OP_Ceil, divide(b, span, step)), I64);
    else if (!is_all(b, step, 1))
        span = divide(b, add(b, span, sub(b, step, divide(b, step, unary(b, OP_Abs, step)))), step);
    span = cast(b, span, I64);
    return may_be_below(b, span, 0) ? maximum(b, span, int_scalar(b, 0)) : span;
}

static Values rewrite_range(Builder *b, const Node *node, const Target *target)
{
    Value *start = input_of(node, 0);
    Value *step = input_of(node, 2);
    Value *length = range_length(b, start, input_of(node, 1), step);
    Value *numbers = cast(b, first_numbers(b, length, target), start->dtype);
    if (!is_all(b, step, 1))
        numbers = mul(b, numbers, step);
    return one_value(b, is_all(b, start, 0) ? numbers : add(b, numbers, start));
}

static Values rewrite_trilu(Builder *b, const Node *node, const Target *target)
{
    (void)target;
    Value *x = input_of(node, 0);
    Value *offset = input_of(node, 1) ? input_of(node, 1) : int_scalar(b, 0);
    Value *diagonals = diagonal_numbers(b, size_of(b, x, -2), size_of(b, x, -1));
    Value *is_cut = binary(b, node_int(node, "upper", 1) ? OP_Less : OP_Greater, diagonals, offset);
    return one_value(b, where(b, is_cut, scalar_like(b, x, 0), x));
}

const Rewrite making_rewrites[] = {
    {OP_ConstantOfShape, LACKS_OPERATOR, rewrite_constant_of_shape},
    {OP_Expand, LACKS_OPERATOR, rewrite_expand},
    {OP_Range, LACKS_OPERATOR, rewrite_range},
    {OP_Trilu, LACKS_OPERATOR, rewrite_trilu},
    {0},
};
