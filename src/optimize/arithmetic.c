/* Drops arithmetic that changes nothing, and moves transposes out of its way. */
#include <math.h>

#include "ir/contents.h"
#include "optimize/rules.h"

static Value *drop_neutral(Builder *b, const Node *node)
{
    Value *constant;
    Value *x = beside_constant(node, &constant);
    bool scales = node->op == OP_Mul || node->op == OP_Div;
    return x && same_shape(x, node->outputs.v[0]) && is_all(b, constant, scales) ? x : NULL;
}

static Value *merge_scalings(Builder *b, const Node *node)
{
    double outer;
    double inner;
    const Value *middle = scaled_operand(b, node, &outer);
    if (!middle || middle->uses != 1 || (middle->dtype != F32 && middle->dtype != F64))
        return NULL;
    Value *x = scaled_operand(b, middle->producer, &inner);
    /* Only where one rounding gives what two did: a Floor or a comparison may follow. */
    int exponent;
    bool is_exact = x && (made_by(x, OP_HardSwish) || made_by(x, OP_Gelu) ||
                          (fabs(frexp(inner, &exponent)) == 0.5 && node->op == OP_Mul));
    if (!is_exact)
        return NULL;
    return fabs(outer * inner - 1) < 5e-7 && x->dtype == F32 ? x : times(b, x, outer * inner);
}

/* An operand as it would be before the transpose, where that costs no node. */
static Value *before_transpose(Builder *b, Value *operand, Ints order)
{
    const Node *own = only_made_by(operand, OP_Transpose);
    if (own)
        return ints_equal(node_ints(own, "perm"), order) ? own->inputs.v[0] : NULL;
    if (!operand->contents || operand->rank > order.n || element_count(operand) > SMALL_TENSOR)
        return NULL;
    if (element_count(operand) == 1)
        return operand;
    Ints inverse = ints_filled(b->ctx, order.n, 0);
    for (int i = 0; i < order.n; i++)
        inverse.v[order.v[i]] = i;
    Value *moved = transpose(b, with_rank(b, operand, order.n), inverse);
    return moved->contents ? moved : NULL;
}

/* In a channels-last network, each transpose then meets its inverse. */
static Value *postpone_transpose(Builder *b, const Node *node)
{
    const Node *first = only_made_by(input_of(node, 0), OP_Transpose);
    if (!first || operator_of(node->op)->trait != TRAIT_POINTWISE)
        return NULL;
    Ints order = node_ints(first, "perm");
    Values inputs = clone_values(b, node->inputs);
    for (int i = 0; i < inputs.n; i++)
        if (inputs.v[i] && !(inputs.v[i] = before_transpose(b, inputs.v[i], order)))
            return NULL;
    return transpose(b, emit_like(b, node, inputs).v[0], order);
}

Value *simplify_arithmetic(Builder *b, const Node *node)
{
    const Node *negation = node->op == OP_Not ? made_by(node->inputs.v[0], OP_Not) : NULL;
    Value *value = negation ? negation->inputs.v[0] : drop_neutral(b, node);
    if (!value)
        value = merge_scalings(b, node);
    return value ? value : postpone_transpose(b, node);
}
