#include "ir/passes.h"

typedef struct {
    Builder *b;
    const char *after_pass;
    int in_sight; /* the mark of the values that may be read */
} Check;

static void check_readable(const Check *check, Values values, const Node *reader)
{
    for (int i = 0; i < values.n; i++) {
        const Value *value = values.v[i];
        if (value ? value->replacement || (!value->contents && value->mark != check->in_sight)
                  : !reader) {
            check->b->ctx->origin = reader ? reader->origin : NULL;
            fail(check->b->ctx, CODE_INTERNAL_ERROR, "after %s, %s reads a value out of its sight",
                 check->after_pass, reader ? operator_name(reader->op) : "an output");
        }
    }
}

static void set_marks(const Check *check, Values values, int mark)
{
    for (int i = 0; i < values.n; i++) {
        if (values.v[i]->mark == mark || values.v[i]->contents)
            fail(check->b->ctx, CODE_INTERNAL_ERROR, "after %s, a value is made twice",
                 check->after_pass);
        values.v[i]->mark = mark;
    }
}

static void check_graph(const Check *check, const Graph *graph)
{
    set_marks(check, graph->inputs, check->in_sight);
    for (int i = 0; i < graph->nodes.n; i++) {
        const Node *node = graph->nodes.v[i];
        check_readable(check, node->inputs, node);
        for (int a = 0; a < node->attrs.n; a++)
            if (node->attrs.v[a].kind == ATTR_GRAPH)
                check_graph(check, node->attrs.v[a].graph);
        set_marks(check, node->outputs, check->in_sight);
    }
    check_readable(check, graph->outputs, NULL);

    set_marks(check, graph->inputs, 0);
    for (int i = 0; i < graph->nodes.n; i++)
        set_marks(check, graph->nodes.v[i]->outputs, 0);
}

void verify_graph(Builder *b, const Graph *graph, const char *after_pass)
{
    check_graph(&(Check){b, after_pass, ++b->last_mark}, graph);
}
