/* Moves a layer whose result is the same in every trip out of its loop. An attention decoder
 * projects the encoder's output so. */
#include "optimize/rules.h"

/* It will also run when the loop has no trip, so the data must not be able to make it fail. */
static bool cannot_fail(const Node *node)
{
    if (node->op == OP_Transpose || node->op == OP_Unsqueeze)
        return true;
    const Value *x = input_of(node, 0);
    const Value *constant = input_of(node, 1);
    if (!constant || !constant->contents || !x->rank)
        return false;
    if (node->op == OP_Split)
        return node_int(node, "axis", 0) == 0 && is_known(x->dims[0]);
    bool is_plain = node->op == OP_Add || node->op == OP_MatMul || node->op == OP_Gemm;
    return is_plain && !node->attrs.n && is_known(x->dims[x->rank - 1]) &&
           constant->rank <= (node->op == OP_Add ? 1 : 2) &&
           (!input_of(node, 2) || (node->inputs.v[2]->contents && node->inputs.v[2]->rank <= 1));
}

static void mark_all(Values values, int mark)
{
    for (int i = 0; i < values.n; i++)
        values.v[i]->mark = mark;
}

/* Values that may change between trips get a mark. */
static void hoist_from(Builder *b, Graph *body, Nodes *outside)
{
    int varies = ++b->last_mark;
    int kept = 0;
    mark_all(body->inputs, varies);
    mark_all(body->outputs, varies); /* a body gives only values of its own */
    for (int i = 0; i < body->nodes.n; i++) {
        Node *node = body->nodes.v[i];
        bool stays = !cannot_fail(node);
        for (int k = 0; k < node->outputs.n; k++)
            stays |= node->outputs.v[k]->mark == varies;
        for (int k = 0; k < node->inputs.n; k++)
            stays |= node->inputs.v[k] && node->inputs.v[k]->mark == varies;
        if (stays) {
            mark_all(node->outputs, varies);
            body->nodes.v[kept++] = node;
        } else {
            PUSH(b->ctx, *outside, node);
        }
    }
    body->nodes.n = kept;
}

void hoist_invariants(Builder *b, Graph *graph)
{
    Nodes nodes = {0};
    bool has_loop = false;
    for (int i = 0; i < graph->nodes.n; i++) {
        Node *node = graph->nodes.v[i];
        for (int a = 0; a < node->attrs.n; a++)
            if (node->attrs.v[a].kind == ATTR_GRAPH)
                hoist_invariants(b, node->attrs.v[a].graph);
        has_loop |= node->op == OP_Loop;
    }
    for (int i = 0; i < graph->nodes.n && has_loop; i++) {
        Node *node = graph->nodes.v[i];
        if (node->op == OP_Loop)
            hoist_from(b, find_attr(node, "body")->graph, &nodes);
        PUSH(b->ctx, nodes, node);
    }
    if (has_loop)
        graph->nodes = nodes;
}
