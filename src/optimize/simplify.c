#include "optimize/optimize.h"
#include "optimize/rules.h"

enum { MOST_ROUNDS = 6 };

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
    static const NodeRule rules[] = {
        fold_again,          simplify_sizes,  simplify_movement, fuse_spelled_out,
        simplify_arithmetic, fold_into_layer, merge_products,    NULL};
    apply_until_settled(b, graph, rules);
    hoist_invariants(b, graph);
}

void canonicalize(Builder *b, Graph *graph)
{
    static const NodeRule rules[] = {fold_again, simplify_sizes, simplify_movement, NULL};
    apply_until_settled(b, graph, rules);
}
