/* For a runtime without bools: a condition as floats that are 0 or 1. */
#include "target/rewrite.h"

static Value *is_positive(Builder *b, Value *x)
{
    return unary(b, OP_Ceil, clamped(b, x, 0, 1));
}

/* NULL for a condition that is not made of comparisons of floats. */
static Value *mask_of(Builder *b, Value *condition, DType dtype, int depth)
{
    enum { DEEPEST = 6 };
    const Node *node = condition->producer;
    if (!node || depth > DEEPEST)
        return condition->contents ? cast(b, condition, dtype) : NULL;
    Values operands = clone_values(b, node->inputs);
    for (int i = 0; i < operands.n; i++) {
        if (operands.v[i]->dtype == BOOL)
            operands.v[i] = mask_of(b, operands.v[i], dtype, depth + 1);
        if (!operands.v[i] || operands.v[0]->dtype != dtype)
            return NULL;
    }
    Value *x = operands.v[0];
    Value *y = operands.v[operands.n - 1];
    switch (node->op) {
    case OP_Less: return is_positive(b, sub(b, y, x));
    case OP_Greater: return is_positive(b, sub(b, x, y));
    case OP_Equal: return number_minus(b, 1, is_positive(b, absolute(b, sub(b, x, y))));
    case OP_Not: return number_minus(b, 1, x);
    case OP_And: return mul(b, x, y);
    case OP_Or: return maximum(b, x, y);
    default:
        return only_reshapes(node) || node->op == OP_Transpose || node->op == OP_Expand
                   ? emit_like(b, node, operands).v[0]
                   : NULL;
    }
}

static Values cast_mask(Builder *b, const Node *node, const Target *target)
{
    DType dtype = node->outputs.v[0]->dtype;
    if (has_dtype(target, BOOL) || node->inputs.v[0]->dtype != BOOL || !is_float(dtype))
        return NO_VALUES;
    return one_value(b, mask_of(b, node->inputs.v[0], dtype, 0));
}

/* An infinity times 0 would be NaN, so it becomes the largest number. */
static Value *masked(Builder *b, Value *x, Value *mask)
{
    return mul(b, clamped(b, x, dtype_lowest(x->dtype), dtype_highest(x->dtype)), mask);
}

static Values choose_by_mask(Builder *b, const Node *node, const Target *target)
{
    Value *x = node->inputs.v[1];
    Value *y = node->inputs.v[2];
    Value *mask = has_dtype(target, BOOL) || !is_float(x->dtype)
                      ? NULL
                      : mask_of(b, node->inputs.v[0], x->dtype, 0);
    if (!mask)
        return NO_VALUES;
    return one_value(b, add(b, masked(b, x, mask), masked(b, y, number_minus(b, 1, mask))));
}

const Rewrite mask_rewrites[] = {
    {OP_Cast, LACKS_OPERATOR, cast_mask},
    {OP_Where, LACKS_OPERATOR, choose_by_mask},
    {0},
};
