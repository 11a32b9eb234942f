/* float16 has three digits. That is too few where a large number matters by its small differences:
 * in positions, in angles, and in what a small deviation is going to divide. */
#include <math.h>

#include "optimize/optimize.h"

typedef struct {
    Builder *b;
    Map nodes;
    Map positions; /* the floats that are computed from integers and constants alone */
} Search;

static bool is_layer(const Node *node)
{
    return operator_of(node->op)->half == HALF_LEADS;
}

/* Keeps what computes `value` precise, back to the last layer and with it. */
static void keep_precise(Search *search, const Value *value, int depth)
{
    enum { DEEPEST = 24 };
    Node *node = value ? value->producer : NULL;
    if (!node || value->dtype != F32 || depth > DEEPEST || map_get_at(&search->nodes, node))
        return;
    map_put_at(search->b->ctx, &search->nodes, node, node);
    for (int i = 0; i < node->inputs.n && !is_layer(node); i++)
        keep_precise(search, node->inputs.v[i], depth + 1);
}

static bool has_tiny_deviation(Builder *b, const Node *norm)
{
    Floats means;
    Floats variances;
    if (!known_floats(b, input_of(norm, 3), &means) ||
        !known_floats(b, input_of(norm, 4), &variances))
        return false;
    for (int i = 0; i < means.n && i < variances.n; i++)
        if (variances.v[i] < 0x1p-14 || fabs(means.v[i]) > 16 * sqrt(variances.v[i]))
            return true;
    return false;
}

static bool takes_positions(const Search *search, const Node *node)
{
    bool has_position = node->op == OP_Range;
    for (int i = 0; i < node->inputs.n; i++) {
        const Value *input = node->inputs.v[i];
        if (!input || input->contents)
            continue;
        bool is_position = map_get_at(&search->positions, input) ||
                           (node->op == OP_Cast && (input->dtype == I32 || input->dtype == I64));
        if (is_float(input->dtype) && !is_position && node->op != OP_Range)
            return false;
        has_position |= is_position;
    }
    return has_position;
}

static void search_node(Node *node, void *data)
{
    Search *search = data;
    Ctx *ctx = search->b->ctx;
    bool is_periodic = node->op == OP_Sin || node->op == OP_Cos || node->op == OP_Tan;
    if (is_periodic || (node->op == OP_BatchNormalization && has_tiny_deviation(search->b, node))) {
        keep_precise(search, node->outputs.v[0], 0);
    } else if (takes_positions(search, node)) {
        map_put_at(ctx, &search->nodes, node, node);
        for (int i = 0; i < node->outputs.n && !is_layer(node); i++)
            if (is_float(node->outputs.v[i]->dtype))
                map_put_at(ctx, &search->positions, node->outputs.v[i], node);
    }
}

Map find_precise_nodes(Builder *b, const Graph *graph)
{
    Search search = {b};
    visit_nodes(graph, search_node, &search);
    return search.nodes;
}
