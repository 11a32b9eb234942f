/* Selection and the later comparisons, from arithmetic and the first ones. */
#include "target/rewrite.h"

/* A power of 0 is 1 even for NaN and infinity, which a product with 0 would let through. */
static Values rewrite_where(Builder *b, const Node *node, const Target *target)
{
    (void)target;
    Value *condition = node->inputs.v[0];
    Value *x = node->inputs.v[1];
    Value *y = node->inputs.v[2];
    if (x->dtype == BOOL)
        return one_value(b, logical_or(b, logical_and(b, condition, x),
                                       logical_and(b, logical_not(b, condition), y)));
    Value *taken = cast(b, condition, x->dtype);
    Value *left = number_minus(b, 1, taken);
    if (is_float(x->dtype))
        return one_value(b, mul(b, binary(b, OP_Pow, x, taken), binary(b, OP_Pow, y, left)));
    return one_value(b, add(b, mul(b, x, taken), mul(b, y, left)));
}

static Values rewrite_is_nan(Builder *b, const Node *node, const Target *target)
{
    (void)target;
    return one_value(b, logical_not(b, is_ordered(b, node->inputs.v[0])));
}

static Values rewrite_is_inf(Builder *b, const Node *node, const Target *target)
{
    (void)target;
    Value *x = node->inputs.v[0];
    if (node->attrs.n > 0)
        return NO_VALUES;
    return one_value(b, is_above(b, absolute(b, x), dtype_highest(x->dtype)));
}

static Values rewrite_or_equal(Builder *b, const Node *node, const Target *target)
{
    (void)target;
    bool is_less = node->op == OP_LessOrEqual;
    Value *low = node->inputs.v[!is_less];
    Value *high = node->inputs.v[is_less];
    if (is_float(low->dtype))
        return one_value(b, logical_or(b, less(b, low, high), equal(b, low, high)));
    return one_value(b, logical_not(b, greater(b, low, high)));
}

static Values swap_operands(Builder *b, const Node *node, const Target *target)
{
    OnnxOp mirror = node->op == OP_Less ? OP_Greater : OP_Less;
    if (!has_operator(target, mirror))
        return NO_VALUES;
    return one_value(b, binary(b, mirror, node->inputs.v[1], node->inputs.v[0]));
}

const Rewrite logic_rewrites[] = {
    {OP_Greater, LACKS_OPERATOR, swap_operands},
    {OP_Less, LACKS_OPERATOR, swap_operands},
    {OP_GreaterOrEqual, LACKS_OPERATOR, rewrite_or_equal},
    {OP_IsInf, LACKS_OPERATOR, rewrite_is_inf},
    {OP_IsNaN, LACKS_OPERATOR, rewrite_is_nan},
    {OP_LessOrEqual, LACKS_OPERATOR, rewrite_or_equal},
    {OP_Where, LACKS_OPERATOR, rewrite_where},
    {0},
};
