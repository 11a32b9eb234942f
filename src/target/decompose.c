/* Offers each node that the target does not support, or gets wrong, to its rewrites. */
#include "target/rewrite.h"

static const Rewrite *const tables[] = {
#define TABLE(name) name,
#include "target/rewrites.def"
};

typedef struct {
    const Target *target;
    LIST(const Rewrite *) rewrites[OP_COUNT];
} Fitting;

static Values fit_node(Builder *b, const Node *node, void *data)
{
    const Fitting *fitting = data;
    const Target *target = fitting->target;
    unsigned reasons = lacks_for(b, target, node) | target->quirks;
    for (int i = 0; i < fitting->rewrites[node->op].n; i++) {
        const Rewrite *row = fitting->rewrites[node->op].v[i];
        Values values = row->reasons & reasons ? row->rewrite(b, node, target) : NO_VALUES;
        if (values.n)
            return values;
    }
    return reasons & LACKS_DTYPE ? cast_around(b, node, target) : NO_VALUES;
}

void decompose(Builder *b, Graph *graph, const Target *target)
{
    Fitting fitting = {target};
    for (int i = 0; i < COUNT_OF(tables); i++)
        for (const Rewrite *row = tables[i]; row->op; row++)
            PUSH(b->ctx, fitting.rewrites[row->op], row);
    rewrite_graph(b, graph, fit_node, &fitting);
}
