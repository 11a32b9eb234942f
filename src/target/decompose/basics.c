/* Operators that nearly every runtime has, from still more common ones. */
#include "target/rewrite.h"

static Value *from_basics(Builder *b, const Node *node)
{
    Value *x = input_of(node, 0);
    Value *y = input_of(node, 1);
    switch (node->op) {
    case OP_Abs: return maximum(b, x, negated(b, x));
    case OP_Neg: return times(b, x, -1);
    case OP_Not: return with_number(b, OP_Equal, cast(b, x, I32), 0);
    case OP_Or: return logical_not(b, logical_and(b, logical_not(b, x), logical_not(b, y)));
    case OP_Reciprocal: return divide(b, scalar_like(b, x, 1), x);
    case OP_ReduceL1: return emit(b, OP_ReduceSum, VALUES(absolute(b, x), y), node->attrs);
    case OP_ReduceL2:
        return is_float(x->dtype)
                   ? unary(b, OP_Sqrt, emit(b, OP_ReduceSum, VALUES(squared(b, x), y), node->attrs))
                   : NULL;
    case OP_Xor: return logical_not(b, equal(b, cast(b, x, I32), cast(b, y, I32)));
    default: return NULL;
    }
}

static Values rewrite_basic(Builder *b, const Node *node, const Target *target)
{
    (void)target;
    return one_value(b, from_basics(b, node));
}

const Rewrite basic_rewrites[] = {
    {OP_Abs, LACKS_OPERATOR, rewrite_basic},
    {OP_Neg, LACKS_OPERATOR, rewrite_basic},
    {OP_Not, LACKS_OPERATOR, rewrite_basic},
    {OP_Or, LACKS_OPERATOR, rewrite_basic},
    {OP_Reciprocal, LACKS_OPERATOR, rewrite_basic},
    {OP_ReduceL1, LACKS_OPERATOR, rewrite_basic},
    {OP_ReduceL2, LACKS_OPERATOR, rewrite_basic},
    {OP_Xor, LACKS_OPERATOR, rewrite_basic},
    {0},
};
