/* If, as both of its sides and a choice between their results. */
#include "target/rewrite.h"

/* A condition often guards what would fail on the other path: an index, a divisor or a size. */
static bool cannot_fail(const Node *node)
{
    static const char risky[] = "Gather GatherElements GatherND SignedGather ScatterElements "
                                "ScatterND OneHot Custom If Loop";
    const Value *second = input_of(node, 1);
    bool divides = (node->op == OP_Div || node->op == OP_Mod) && !is_float(second->dtype);
    if ((divides || has_word(risky, operator_name(node->op))) &&
        (node->op == OP_Loop || !second || !second->contents))
        return false;
    for (int i = 0; i < node->inputs.n; i++) {
        const Value *input = node->inputs.v[i];
        if (input && !has_static_shape(input) &&
            !(is_elementwise(node->op) && same_shape(input, node->outputs.v[0])))
            return false;
    }
    return has_static_shape(node->outputs.v[0]) || is_elementwise(node->op);
}

static Values compute_both_sides(Builder *b, const Node *node, const Target *target)
{
    (void)target;
    const Graph *sides[] = {node->attrs.v[0].graph, node->attrs.v[1].graph};
    for (int i = 0; i < node->outputs.n; i++)
        if (!same_shape(sides[0]->outputs.v[i], sides[1]->outputs.v[i]))
            return NO_VALUES;
    for (int side = 0; side < 2; side++)
        for (int i = 0; i < sides[side]->nodes.n; i++) {
            if (!cannot_fail(sides[side]->nodes.v[i]))
                return NO_VALUES;
            PUSH(b->ctx, b->graph->nodes, sides[side]->nodes.v[i]);
        }
    Values chosen = {0};
    for (int i = 0; i < node->outputs.n; i++)
        PUSH(b->ctx, chosen,
             where(b, node->inputs.v[0], sides[0]->outputs.v[i], sides[1]->outputs.v[i]));
    return chosen;
}

const Rewrite branch_rewrites[] = {
    {OP_If, LACKS_OPERATOR, compute_both_sides},
    {0},
};
