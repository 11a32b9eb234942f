/* Offers each node that the target does not support, or gets wrong, to its rewrites. */
#include "target/rewrite.h"

static const Rewrite *const tables[] = {
#define TABLE(name) name,
#include "target/rewrites.def"
};

typedef struct {
    const Target *target;
    LIST(const Rewrite *) rewrites[OP_COUNT];
    Map sources; /* from a node to the one whose rewrite made it */
} Fitting;

/* Ceil is made of Floor and Floor of Ceil, so a target that lacks both can have neither. */
static bool goes_in_circles(Builder *b, const Fitting *fitting, const Node *node)
{
    const char *use = lacked_use(b, fitting->target, node);
    for (const Node *source = node; use && (source = map_get_at(&fitting->sources, source));)
        if (source->op == node->op && computing_dtype(source) == computing_dtype(node) &&
            same_text(lacked_use(b, fitting->target, source), use))
            return true;
    return false;
}

static Values rewritten(Builder *b, const Node *node, const Fitting *fitting)
{
    const Target *target = fitting->target;
    Values floats = target->quirks & ALL_IN_FLOATS ? in_floats(b, node, target) : NO_VALUES;
    if (floats.n)
        return floats;
    unsigned reasons = lacks_for(b, target, node) | target->quirks;
    for (int i = 0; i < fitting->rewrites[node->op].n; i++) {
        const Rewrite *row = fitting->rewrites[node->op].v[i];
        Values values = row->reasons & reasons ? row->rewrite(b, node, target) : NO_VALUES;
        if (values.n)
            return values;
    }
    return reasons & LACKS_DTYPE ? cast_around(b, node, target) : NO_VALUES;
}

static Values fit_node(Builder *b, const Node *node, void *data)
{
    Fitting *fitting = data;
    Values values = goes_in_circles(b, fitting, node) ? NO_VALUES : rewritten(b, node, fitting);
    for (int i = 0; values.n && i < b->graph->nodes.n; i++)
        map_put_at(b->ctx, &fitting->sources, b->graph->nodes.v[i], (void *)node);
    return values;
}

void decompose(Builder *b, Graph *graph, const Target *target)
{
    Fitting fitting = {target};
    for (int i = 0; i < COUNT_OF(tables); i++)
        for (const Rewrite *row = tables[i]; row->op; row++)
            PUSH(b->ctx, fitting.rewrites[row->op], row);
    rewrite_graph(b, graph, fit_node, &fitting);
}
