/* What the rules match nodes with. */
#include <math.h>

#include "optimize/rules.h"

Node *only_made_by(const Value *value, OnnxOp op)
{
    return value && value->uses == 1 ? made_by(value, op) : NULL;
}

Value *beside_constant(const Node *node, Value **constant)
{
    if (!node || node->inputs.n != 2)
        return NULL;
    bool commutes = node->op == OP_Add || node->op == OP_Mul;
    if (!commutes && node->op != OP_Sub && node->op != OP_Div)
        return NULL;
    int side = commutes && !node->inputs.v[1]->contents ? 0 : 1;
    *constant = node->inputs.v[side];
    return (*constant)->contents ? node->inputs.v[1 - side] : NULL;
}

Value *beside_number(Builder *b, const Node *node, double *number)
{
    Value *constant;
    Value *x = beside_constant(node, &constant);
    return x && constant->rank <= x->rank && known_float(b, constant, number) ? x : NULL;
}

Value *scaled_operand(Builder *b, const Node *node, double *factor)
{
    Value *x =
        node && (node->op == OP_Mul || node->op == OP_Div) ? beside_number(b, node, factor) : NULL;
    if (x && node->op == OP_Div)
        *factor = 1 / *factor;
    /* Far from 1, the order of scalings decides what overflows. */
    return x && fabs(*factor) > 1e-6 && fabs(*factor) < 1e6 ? x : NULL;
}
