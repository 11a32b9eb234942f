#include <string.h>

#include "base/limits.h"
#include "base/text.h"
#include "write/write.h"

typedef struct {
    Ctx *ctx;
    Ctx *scratch; /* for the two maps */
    Model *model;
    Names *names;
    Map value_suffixes;
    Map node_suffixes;
    int is_named; /* a mark */
    int depth;
} Naming;

/* `taken` has, for each name in use, the last suffix tried after it. */
static const char *free_name(const Naming *naming, Map *taken, const char *wish)
{
    void **slot = map_slot(naming->scratch, taken, wish, strlen(wish));
    int *suffix = *slot;
    const char *name = wish;
    while (*slot) {
        name = numbered_name(naming->ctx, wish, "_", ++*suffix);
        slot = map_slot(naming->scratch, taken, name, strlen(name));
    }
    *slot = NEW(naming->scratch, int);
    return name;
}

static bool name_value(Naming *naming, Value *value, const char *fallback)
{
    if (!value || value->mark == naming->is_named)
        return false;
    value->mark = naming->is_named;
    value->name = free_name(naming, &naming->value_suffixes,
                            value->name && *value->name ? value->name : fallback);
    return true;
}

static const char *wish_of_node(Ctx *ctx, const Node *node)
{
    const Origin *origin = node->origin;
    const char *type = node->custom_type ? node->custom_type : operator_name(node->op);
    if (!origin)
        return type;
    const char *scope = origin->layer && *origin->layer ? origin->layer : origin->type;
    return valid_utf8(ctx, joined_text(ctx, scope, ends_with(scope, "/") ? "" : "/", type));
}

static void name_graph(Naming *naming, const Graph *graph)
{
    Ctx *ctx = naming->ctx;
    /* Some operators become loops and branches of their own. */
    if (naming->depth++ > MAX_NESTING)
        fail(ctx, CODE_LIMIT_EXCEEDED, "the file would nest loops and branches more than %d deep",
             MAX_NESTING);
    for (int i = 0; i < graph->inputs.n; i++)
        name_value(naming, graph->inputs.v[i], "carried");
    for (int i = 0; i < graph->nodes.n; i++) {
        Node *node = graph->nodes.v[i];
        node->name = free_name(naming, &naming->node_suffixes, wish_of_node(ctx, node));
        naming->names->node_count++;
        for (int v = 0; v < node->inputs.n; v++)
            if (name_value(naming, node->inputs.v[v], "constant"))
                PUSH(ctx, naming->names->constants, node->inputs.v[v]);
        for (int a = 0; a < node->attrs.n; a++)
            if (node->attrs.v[a].kind == ATTR_GRAPH)
                name_graph(naming, node->attrs.v[a].graph);
        for (int v = 0; v < node->outputs.n; v++)
            name_value(naming, node->outputs.v[v], node->name);
    }
    naming->depth--;
}

const char *name_of_dim(Ctx *ctx, Names *names, Dim symbol)
{
    const char *name = map_find(&names->dim_names, &symbol, sizeof symbol);
    while (!name) {
        name = format_text(ctx, "DynamicDimension.%d", names->unnamed_dims++);
        if (map_get(&names->chosen_dim_names, name))
            name = NULL;
        else
            *map_slot(ctx, &names->dim_names, &symbol, sizeof symbol) = (void *)name;
    }
    return name;
}

static void name_model(Ctx *scratch, void *data)
{
    Naming *naming = data;
    const Model *model = naming->model;
    naming->scratch = scratch;
    const Graph *graph = &model->graph;
    for (int i = 0; i < model->names.n; i++) {
        Value *value =
            i < graph->inputs.n ? graph->inputs.v[i] : graph->outputs.v[i - graph->inputs.n];
        value->name = model->names.v[i];
        name_value(naming, value, "");
        for (int axis = 0; axis < value->rank; axis++)
            if (!is_known(value->dims[axis]))
                name_of_dim(naming->ctx, naming->names, value->dims[axis]);
    }
    name_graph(naming, graph);
}

Names name_everything(Builder *b, Model *model)
{
    Names names = {0};
    for (int i = 0; i < model->named_dims.n; i++) {
        const NamedDim *named = &model->named_dims.v[i];
        *map_slot(b->ctx, &names.dim_names, &named->dim, sizeof(Dim)) = (void *)named->name;
        map_put(b->ctx, &names.chosen_dim_names, named->name, b);
    }
    Naming naming = {b->ctx, .model = model, .names = &names, .is_named = ++b->last_mark};
    with_scratch(b->ctx, name_model, &naming);
    return names;
}
