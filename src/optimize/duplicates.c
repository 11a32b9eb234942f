#include "optimize/rules.h"

/* A node's result can be shared while the graph that has it is being walked. */
typedef struct {
    Values outputs;
    const bool *is_in_sight;
} Seen;

typedef struct {
    Ctx *ctx;
    Map seen;
    bool has_changed;
} Sharing;

/* Sizes with the same symbols are equal, however they were computed. */
static Ints identity_of_sizes(Ctx *ctx, const Value *value)
{
    if (!value->elements)
        return NO_INTS;
    Ints key = ints_joined(ctx, INTS(-(int64_t)value->dtype, value->rank), dims_of(value));
    for (int64_t i = 0; i < element_count(value); i++) {
        if (value->elements[i].kind == ELEMENT_UNKNOWN)
            return NO_INTS;
        PUSH(ctx, key, value->elements[i].kind);
        PUSH(ctx, key, value->elements[i].value);
    }
    return key;
}

static bool share_node(Sharing *sharing, const Node *node, const bool *is_in_sight)
{
    Ints key = node->outputs.n == 1 ? identity_of_sizes(sharing->ctx, node->outputs.v[0]) : NO_INTS;
    key = key.n ? key : identity_of_node(sharing->ctx, node);
    if (!key.n)
        return false;
    Seen **seen = (Seen **)map_slot(sharing->ctx, &sharing->seen, key.v, key.n * sizeof *key.v);
    if (!*seen || !*(*seen)->is_in_sight) {
        *seen = copy_of(sharing->ctx, &(Seen){node->outputs, is_in_sight}, 1, sizeof(Seen));
        return false;
    }
    for (int i = 0; i < node->outputs.n; i++)
        node->outputs.v[i]->replacement = (*seen)->outputs.v[i];
    return true;
}

static void share_in(Sharing *sharing, Graph *graph)
{
    bool *is_in_sight = NEW(sharing->ctx, bool);
    *is_in_sight = true;
    for (int i = 0; i < graph->nodes.n; i++) {
        const Node *node = graph->nodes.v[i];
        resolve(node->inputs);
        for (int a = 0; a < node->attrs.n; a++)
            if (node->attrs.v[a].kind == ATTR_GRAPH)
                share_in(sharing, node->attrs.v[a].graph);
        sharing->has_changed |= share_node(sharing, node, is_in_sight);
    }
    resolve(graph->outputs);
    *is_in_sight = false;
}

typedef struct {
    Sharing sharing;
    Graph *graph;
} Task;

static void run(void *data)
{
    share_in(&((Task *)data)->sharing, ((Task *)data)->graph);
}

bool share_duplicates(Builder *b, Graph *graph)
{
    Ctx scratch = {0}; /* the keys are many, and of no use afterwards */
    Task task = {{&scratch}, graph};
    bool is_done = attempt(&scratch, run, &task);
    arena_free(&scratch.arena);
    if (!is_done)
        run_out_of_memory(b->ctx);
    if (task.sharing.has_changed)
        remove_dead_nodes(b, graph);
    return task.sharing.has_changed;
}
