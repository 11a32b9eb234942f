/* tract keeps sizes as formulas, and cannot work out one that data gave. A reduction makes it a
 * number. */
#include "target/rewrite.h"

static Values least_by_reducing(Builder *b, const Node *node, const Target *target)
{
    (void)target;
    const Value *least = node->outputs.v[0];
    if (least->dtype != I64 || least->rank > 0)
        return NO_VALUES;
    return one_value(b, reduce(b, OP_ReduceMin, join_sizes(b, node->inputs), INTS(0), false));
}

static Values count_by_reducing(Builder *b, const Node *node, const Target *target)
{
    (void)target;
    Value *k = node->inputs.v[1];
    if (k->contents || made_by(k, OP_ReduceMin))
        return NO_VALUES;
    k = reduce(b, OP_ReduceMin, SHAPE(b, k, int_scalar(b, INT32_MAX)), INTS(0), true);
    return made_by(k, OP_ReduceMin) ? emit_like(b, node, VALUES(node->inputs.v[0], k)) : NO_VALUES;
}

const Rewrite tract_rewrites[] = {
    {OP_Min, SYMBOLIC_SIZES, least_by_reducing},
    {OP_TopK, SYMBOLIC_SIZES, count_by_reducing},
    {0},
};
