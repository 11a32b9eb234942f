#include "onnx/onnx.h"
#include "onnx/simplify/rules.h"

enum { MOST_ROUNDS = 6 };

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

/* Another rule may have made the inputs constant. */
static Value *fold_again(Builder *b, const Node *node)
{
    if (!has_constant_inputs(node) || !can_infer(node->op) || node->op == OP_Resize)
        return NULL;
    Value *value = emit_like(b, node, node->inputs).v[0];
    return value->contents ? value : NULL;
}

typedef Value *(*NodeRule)(Builder *b, const Node *node);

static Values apply_first(Builder *b, const Node *node, void *data)
{
    for (const NodeRule *rule = data; *rule && node->outputs.n == 1; rule++) {
        int emitted_before = b->graph->nodes.n;
        Value *value = (*rule)(b, node);
        if (value)
            return one_value(b, value);
        b->graph->nodes.n = emitted_before;
    }
    return NO_VALUES;
}

/* A rule sees the results of earlier ones at once, but the use counts of later ones a round later.
 */
static void apply_until_settled(Builder *b, Graph *graph, const NodeRule *rules)
{
    share_duplicates(b, graph);
    for (int round = 0; round < MOST_ROUNDS && rewrite_graph(b, graph, apply_first, (void *)rules);
         round++)
        share_duplicates(b, graph);
}

void simplify(Builder *b, Graph *graph)
{
    static const NodeRule rules[] = {fold_again,
                                     simplify_sizes,
                                     simplify_movement,
                                     fuse_spelled_out,
                                     simplify_arithmetic,
                                     fold_into_layer,
                                     NULL};
    apply_until_settled(b, graph, rules);
}

void tidy(Builder *b, Graph *graph)
{
    static const NodeRule rules[] = {fold_again, simplify_sizes, simplify_movement, NULL};
    apply_until_settled(b, graph, rules);
}
