#include "ir/passes.h"

enum { DEEPEST_REWRITE = 48, DEEPEST_RELEASE = 16 };

Values one_value(Builder *b, Value *value)
{
    return value ? clone_values(b, VALUES(value)) : NO_VALUES;
}

Values emit_like(Builder *b, const Node *node, Values inputs)
{
    return emit_many(b, node->op, inputs, node->attrs, node->outputs.n);
}

Values emit_in_dtype(Builder *b, const Node *node, DType dtype)
{
    DType own = computing_dtype(node);
    Values inputs = clone_values(b, node->inputs);
    for (int i = 0; i < inputs.n; i++)
        if (inputs.v[i] && inputs.v[i]->dtype == own && is_typed_input(node->op, i))
            inputs.v[i] = cast(b, inputs.v[i], dtype);
    Values outputs = clone_values(b, node->outputs);
    for (int i = 0; i < outputs.n; i++)
        outputs.v[i] = new_value(b, is_typed_output(node->op, i) ? dtype : outputs.v[i]->dtype,
                                 dims_of(outputs.v[i]));
    emit_given(b, node->op, inputs, node->attrs, outputs);
    for (int i = 0; i < outputs.n; i++)
        outputs.v[i] = cast(b, outputs.v[i], node->outputs.v[i]->dtype);
    return outputs;
}

/* `mark` tells whether `uses` is of this count. */
static void count_readers(Values values, int mark)
{
    for (int i = 0; i < values.n; i++) {
        Value *value = values.v[i];
        if (value) {
            value->uses = value->mark == mark ? value->uses + 1 : 1;
            value->mark = mark;
        }
    }
}

static void remove_at(Values *values, int index)
{
    for (values->n--; index < values->n; index++)
        values->v[index] = values->v[index + 1];
}

static void drop_unread_results(Node *node, int mark)
{
    for (int i = node->outputs.n - 1; i >= 0; i--)
        if (node->outputs.v[i]->mark != mark) {
            remove_at(&node->outputs, i);
            for (int a = 0; a < node->attrs.n; a++)
                remove_at(&node->attrs.v[a].graph->outputs, i);
        }
}

static void sweep(Graph *graph, int mark)
{
    count_readers(graph->outputs, mark);
    int first = graph->nodes.n;
    for (int i = graph->nodes.n - 1; i >= 0; i--) {
        Node *node = graph->nodes.v[i];
        bool is_read = false;
        for (int o = 0; o < node->outputs.n; o++) {
            if (node->outputs.v[o]->mark != mark)
                node->outputs.v[o]->uses = 0;
            is_read |= node->outputs.v[o]->mark == mark;
        }
        if (!is_read)
            continue;
        if (node->op == OP_If)
            drop_unread_results(node, mark);
        count_readers(node->inputs, mark);
        for (int a = 0; a < node->attrs.n; a++)
            if (node->attrs.v[a].kind == ATTR_GRAPH)
                sweep(node->attrs.v[a].graph, mark);
        graph->nodes.v[--first] = node;
    }
    if (first)
        graph->nodes = (Nodes){graph->nodes.v + first, graph->nodes.n - first};
}

void remove_dead_nodes(Builder *b, Graph *graph)
{
    sweep(graph, ++b->last_mark);
}

typedef struct {
    Builder *b;
    Rule rule;
    void *data;
    bool has_changed;
} Pass;

void resolve(Values values)
{
    for (int i = 0; i < values.n; i++)
        while (values.v[i] && values.v[i]->replacement)
            values.v[i] = values.v[i]->replacement;
}

/* The node no longer reads its inputs; nor do those that only it needed. */
static void release_inputs(const Node *node, int depth)
{
    for (int i = 0; i < node->inputs.n; i++) {
        Value *input = node->inputs.v[i];
        if (input && !--input->uses && input->producer && input->producer->outputs.n == 1 &&
            depth < DEEPEST_RELEASE)
            release_inputs(input->producer, depth + 1);
    }
}

static void hold_inputs(const Node *node)
{
    for (int i = 0; i < node->inputs.n; i++)
        if (node->inputs.v[i])
            node->inputs.v[i]->uses++;
}

static bool is_among(const Node *node, Nodes nodes)
{
    for (int i = nodes.n - 1; i >= 0; i--)
        if (nodes.v[i] == node)
            return true;
    return false;
}

static void replace(Builder *b, Value *old, Value *value, Nodes emitted)
{
    if (value == old)
        return;
    if (value->dtype != old->dtype || value->rank != old->rank)
        fail(b->ctx, CODE_INTERNAL_ERROR, "rewriting %s turned %s into %s",
             operator_name(old->producer->op), type_text(b->ctx, old), type_text(b->ctx, value));
    /* Later values speak of the old one's symbols. */
    if (is_among(value->producer, emitted)) {
        for (int i = 0; i < value->rank; i++)
            assume_dim(value, i, old->dims[i]);
        value->is_size |= old->is_size;
        value->elements = old->elements ? old->elements : value->elements;
        value->name = old->name ? old->name : value->name;
    }
    value->uses += old->uses;
    old->replacement = value;
}

static void rewrite_nodes(Pass *pass, Graph *graph, int depth);

static void offer(Pass *pass, Node *node, Nodes *into, int depth)
{
    Builder *b = pass->b;
    b->ctx->origin = node->origin;
    if (depth > DEEPEST_REWRITE)
        fail(b->ctx, CODE_INTERNAL_ERROR, "rewriting %s does not end", operator_name(node->op));
    resolve(node->inputs);
    for (int a = 0; a < node->attrs.n; a++)
        if (node->attrs.v[a].kind == ATTR_GRAPH)
            rewrite_nodes(pass, node->attrs.v[a].graph, depth);

    Graph emitted = {0};
    b->graph = &emitted;
    b->ctx->origin = node->origin;
    Values values = pass->rule(b, node, pass->data);
    b->graph = NULL;
    if (!values.n) {
        PUSH(b->ctx, *into, node);
        return;
    }
    if (values.n != node->outputs.n)
        fail(b->ctx, CODE_INTERNAL_ERROR, "rewriting %s lost a result", operator_name(node->op));

    pass->has_changed = true;
    resolve(values);
    for (int i = 0; i < values.n; i++)
        replace(b, node->outputs.v[i], values.v[i], emitted.nodes);
    for (int i = 0; i < emitted.nodes.n; i++)
        hold_inputs(emitted.nodes.v[i]);
    release_inputs(node, 0);
    for (int i = 0; i < emitted.nodes.n; i++)
        offer(pass, emitted.nodes.v[i], into, depth + 1);
}

static void rewrite_nodes(Pass *pass, Graph *graph, int depth)
{
    Nodes nodes = {NEW_ARRAY(pass->b->ctx, Node *, graph->nodes.n), 0, graph->nodes.n};
    for (int i = 0; i < graph->nodes.n; i++)
        offer(pass, graph->nodes.v[i], &nodes, depth);
    graph->nodes = nodes;
    resolve(graph->outputs);
}

bool rewrite_graph(Builder *b, Graph *graph, Rule rule, void *data)
{
    Pass pass = {b, rule, data};
    remove_dead_nodes(b, graph);
    rewrite_nodes(&pass, graph, 0);
    b->ctx->origin = NULL;
    if (pass.has_changed)
        remove_dead_nodes(b, graph);
    return pass.has_changed;
}
