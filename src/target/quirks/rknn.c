/* Forms for RKNN, which computes in float16 and fuses much. */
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

/* It fails as it fuses such an attention, so a step that changes nothing hides the pattern. */
static Values part_from_scores(Builder *b, const Node *node, const Target *target)
{
    Value *x = node->inputs.v[0];
    if (!same_text(lacked_use(b, target, node), "of-fixed-query"))
        return NO_VALUES;
    return emit_like(b, node, VALUES(with_number(b, OP_Max, x, dtype_lowest(x->dtype))));
}

const Rewrite rknn_rewrites[] = {
    {OP_MatMul, HALF_PRECISION, multiply_constants_first},
    {OP_Softmax, LACKS_OPERATOR, part_from_scores},
    {0},
};
