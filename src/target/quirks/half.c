/* Forms that keep their digits where everything is computed in float16. */
#include "target/rewrite.h"

static bool is_constant_matrix(const Value *value)
{
    return value->contents && value->rank == 2;
}

/* A thin-plate spline multiplies its points by an inverse and then by a basis. What lies between
 * is large and cancels, whereas the product of the two matrices has weights of about 1. */
static Values multiply_constants_first(Builder *b, const Node *node, const Target *target)
{
    (void)target;
    const Node *inner = made_by(node->inputs.v[1], OP_MatMul);
    Value *basis = node->inputs.v[0];
    if (!inner || !is_constant_matrix(basis) || !is_constant_matrix(inner->inputs.v[0]) ||
        inner->inputs.v[0]->dims[1] > basis->dims[1] || inner->inputs.v[1]->rank < 2)
        return NO_VALUES;
    return one_value(b, matmul(b, matmul(b, basis, inner->inputs.v[0]), inner->inputs.v[1]));
}

const Rewrite half_rewrites[] = {
    {OP_MatMul, HALF_PRECISION, multiply_constants_first},
    {0},
};
