/* Layers in plain operators, where a kernel would narrow float64 to float32. */
#include "target/rewrite.h"

static Values prelu(Builder *b, const Node *node, const Target *target)
{
    if (!lacks_exactly(target, node))
        return NO_VALUES;
    Value *x = input_of(node, 0);
    return one_value(b, where(b, is_below(b, x, 0), mul(b, x, input_of(node, 1)), x));
}

static Values global_pool(Builder *b, const Node *node, const Target *target)
{
    if (!lacks_exactly(target, node))
        return NO_VALUES;
    Value *x = input_of(node, 0);
    OnnxOp op = node->op == OP_GlobalMaxPool ? OP_ReduceMax : OP_ReduceMean;
    return one_value(b, reduce(b, op, x, ints_range(b->ctx, 2, x->rank), true));
}

const Rewrite float64_rewrites[] = {
    {OP_GlobalAveragePool, LACKS_OPERATOR | LACKS_DTYPE, global_pool},
    {OP_GlobalMaxPool, LACKS_OPERATOR | LACKS_DTYPE, global_pool},
    {OP_PRelu, LACKS_OPERATOR | LACKS_DTYPE, prelu},
    {0},
};
