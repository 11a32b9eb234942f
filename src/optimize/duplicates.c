#include "optimize/rules.h"

/* A node's result can be shared while the graph that has it is being walked. */
typedef struct {
    const Node *node;
    const bool *is_in_sight;
} Seen;

typedef struct {
    Ctx *ctx;
    Graph *graph;
    Map seen; /* by the hash of an identity, since the identities would take more than the graph */
    Ints rooms[2];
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

static Ints identity_of(Ctx *ctx, const Node *node, Ints *room)
{
    Ints sizes = node->outputs.n == 1 ? identity_of_sizes(ctx, node->outputs.v[0]) : NO_INTS;
    return sizes.n ? sizes : identity_of_node(ctx, node, room);
}

static Seen **slot_of(Sharing *sharing, Ints identity)
{
    Ctx *ctx = sharing->ctx;
    for (uint32_t hash = hash_of(identity.v, identity.n * sizeof *identity.v);; hash++) {
        Seen **seen = (Seen **)map_slot(ctx, &sharing->seen, &hash, sizeof hash);
        if (!*seen || ints_equal(identity, identity_of(ctx, (*seen)->node, &sharing->rooms[1])))
            return seen;
    }
}

static bool share_node(Sharing *sharing, const Node *node, const bool *is_in_sight)
{
    Ints identity = identity_of(sharing->ctx, node, &sharing->rooms[0]);
    if (!identity.n)
        return false;
    Seen **seen = slot_of(sharing, identity);
    if (!*seen || !*(*seen)->is_in_sight) {
        *seen = copy_of(sharing->ctx, &(Seen){node, is_in_sight}, 1, sizeof(Seen));
        return false;
    }
    for (int i = 0; i < node->outputs.n; i++)
        node->outputs.v[i]->replacement = (*seen)->node->outputs.v[i];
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

static void share_all(Ctx *scratch, void *data)
{
    Sharing *sharing = data;
    sharing->ctx = scratch;
    share_in(sharing, sharing->graph);
}

bool share_duplicates(Builder *b, Graph *graph)
{
    Sharing sharing = {.graph = graph};
    with_scratch(b->ctx, share_all, &sharing);
    if (sharing.has_changed)
        remove_dead_nodes(b, graph);
    return sharing.has_changed;
}
