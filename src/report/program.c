/* The report's descriptions of a Paddle program. */
#include <stdlib.h>
#include <string.h>

#include "base/map.h"
#include "report/report.h"

/* A longer attribute is a constant's payload, which no one reads in a report. */
enum { MAX_LISTED_ITEMS = 64 };

static void count_one(Op *op, void *count)
{
    (void)op;
    ++*(int *)count;
}

int count_operators(const Program *program)
{
    int count = 0;
    visit_operators(&program->main, count_one, &count);
    return count;
}

typedef struct {
    const char *type;
    int count;
    bool is_blocked;
} Tally;

typedef struct {
    Ctx *ctx;
    Map by_type;
    LIST(Tally *) all;
} Tallies;

static void tally_operator(Op *op, void *data)
{
    Tallies *tallies = data;
    Tally *tally = map_get(&tallies->by_type, op->type);
    if (!tally) {
        tally = NEW(tallies->ctx, Tally);
        tally->type = op->type;
        map_put(tallies->ctx, &tallies->by_type, op->type, tally);
        PUSH(tallies->ctx, tallies->all, tally);
    }
    tally->count++;
    tally->is_blocked |= op->origin->blocked;
}

static int compare_tallies(const void *first, const void *second)
{
    return strcmp((*(Tally *const *)first)->type, (*(Tally *const *)second)->type);
}

void describe_operators(Text *json, const Program *program)
{
    Tallies tallies = {json->ctx};
    visit_operators(&program->main, tally_operator, &tallies);
    if (tallies.all.n)
        qsort(tallies.all.v, (size_t)tallies.all.n, sizeof(Tally *), compare_tallies);
    json_open(json, "operators", '[');
    for (int i = 0; i < tallies.all.n; i++) {
        json_open(json, NULL, '{');
        json_string(json, "name", tallies.all.v[i]->type);
        json_int(json, "count", tallies.all.v[i]->count);
        json_bool(json, "supported", !tallies.all.v[i]->is_blocked);
        json_close(json, '}');
    }
    json_close(json, ']');
}

typedef struct {
    Text *json;
    int next_id;
    Map ids;  /* Op -> its number among all nodes */
    Map seen; /* the members of `values` */
    Vars values;
} Describer;

static void describe_names(Describer *d, Vars vars)
{
    for (int i = 0; i < vars.n; i++) {
        json_string(d->json, NULL, vars.v[i]->name);
        if (!map_get_at(&d->seen, vars.v[i])) {
            map_put_at(d->json->ctx, &d->seen, vars.v[i], vars.v[i]);
            PUSH(d->json->ctx, d->values, vars.v[i]);
        }
    }
}

static void describe_slots(Describer *d, const char *key, const Slot *slots, int count)
{
    json_open(d->json, key, '[');
    for (int s = 0; s < count; s++)
        describe_names(d, slots[s].vars);
    json_close(d->json, ']');
}

static void describe_item(Text *json, const char *key, const Attribute *attribute, int i)
{
    if (attribute->kind == ATTRIBUTE_STRINGS)
        json_string(json, key, attribute->strings.v[i]);
    else if (attribute->kind == ATTRIBUTE_FLOATS)
        json_float(json, key, attribute->floats.v[i]);
    else if (attribute->is_bool)
        json_bool(json, key, attribute->ints.v[i]);
    else
        json_int(json, key, attribute->ints.v[i]);
}

static void describe_attribute(Text *json, const Attribute *attribute)
{
    int count = attribute->ints.n;
    if (count > MAX_LISTED_ITEMS) {
        json_string(json, attribute->name, format_text(json->ctx, "(%d values)", count));
    } else if (!attribute->is_list && count == 1) {
        describe_item(json, attribute->name, attribute, 0);
    } else {
        json_open(json, attribute->name, '[');
        for (int i = 0; i < count; i++)
            describe_item(json, NULL, attribute, i);
        json_close(json, ']');
    }
}

static void describe_region(Describer *d, const Region *region);

static void describe_node(Describer *d, const Op *op)
{
    Text *json = d->json;
    json_open(json, NULL, '{');
    json_int(json, "id", *(int *)map_get_at(&d->ids, op));
    json_string(json, "operator", op->type);
    json_string(json, "place", place_text(json->ctx, op->origin));
    json_string(json, "layer", op->origin->layer);
    describe_slots(d, "inputs", op->inputs.v, op->inputs.n);
    describe_slots(d, "outputs", op->outputs.v, op->outputs.n);
    json_open(json, "attributes", '{');
    for (int i = 0; i < op->attributes.n; i++)
        describe_attribute(json, &op->attributes.v[i]);
    json_close(json, '}');
    json_bool(json, "blocked", op->origin->blocked);
    json_open(json, "regions", '[');
    for (int r = 0; r < op->regions.n; r++) {
        const Region *region = &op->regions.v[r];
        json_open(json, NULL, '{');
        describe_slots(d, "arguments", &(Slot){NULL, region->arguments}, 1);
        describe_slots(d, "results", &(Slot){NULL, region->results}, 1);
        describe_region(d, region);
        json_close(json, '}');
    }
    json_close(json, ']');
    json_close(json, '}');
}

/* The edges of one region. What a nested region reads from outside is an edge to its operator. */
typedef struct {
    Text *json;
    Map members; /* Op -> number, for the region's own operators */
    Map readers; /* Var -> the operator of the last edge that carried it */
    const Op *reader;
    int first_id, last_id; /* of the reader and of the last operator nested in it */
    const Map *ids;
} Edges;

static void describe_end(const Edges *edges, const char *key, const Op *op)
{
    const int *id = op ? map_get_at(&edges->members, op) : NULL;
    if (id)
        json_int(edges->json, key, *id);
    else
        json_string(edges->json, key, NULL);
}

static void describe_edges_of(Edges *edges, Vars vars)
{
    for (int i = 0; i < vars.n; i++) {
        const Var *var = vars.v[i];
        if (var->is_undefined || (var->weight && edges->reader))
            continue;
        if (edges->reader) {
            const int *from = var->producer ? map_get_at(edges->ids, var->producer) : NULL;
            bool is_inner = from && *from >= edges->first_id && *from <= edges->last_id;
            if (is_inner || map_get_at(&edges->readers, var) == edges->reader)
                continue;
            map_put_at(edges->json->ctx, &edges->readers, var, (void *)edges->reader);
        }
        json_open(edges->json, NULL, '{');
        describe_end(edges, "from", var->producer);
        describe_end(edges, "to", edges->reader);
        json_string(edges->json, "value", var->name);
        json_close(edges->json, '}');
    }
}

static void describe_reads(Op *op, void *edges)
{
    for (int s = 0; s < op->inputs.n; s++)
        describe_edges_of(edges, op->inputs.v[s].vars);
    for (int r = 0; r < op->regions.n; r++)
        describe_edges_of(edges, op->regions.v[r].results);
}

static void describe_edges(const Describer *d, const Region *region)
{
    Edges edges = {d->json, .ids = &d->ids};
    json_open(d->json, "edges", '[');
    for (int i = 0; i < region->ops.n; i++) {
        Region alone = {.ops = {&region->ops.v[i], 1}};
        int *id = map_get_at(&d->ids, region->ops.v[i]);
        map_put_at(d->json->ctx, &edges.members, region->ops.v[i], id);
        edges.reader = region->ops.v[i];
        edges.first_id = *id;
        edges.last_id = *id - 1;
        visit_operators(&alone, count_one, &edges.last_id);
        visit_operators(&alone, describe_reads, &edges);
    }
    edges.reader = NULL;
    describe_edges_of(&edges, region->results);
    json_close(d->json, ']');
}

static void describe_region(Describer *d, const Region *region)
{
    json_open(d->json, "nodes", '[');
    for (int i = 0; i < region->ops.n; i++)
        describe_node(d, region->ops.v[i]);
    json_close(d->json, ']');
    describe_edges(d, region);
}

static void describe_value(Text *json, const Var *var)
{
    json_open(json, NULL, '{');
    json_string(json, "name", var->name);
    json_string(json, "dtype", var->dtype ? dtype_name(var->dtype) : NULL);
    if (var->has_shape) {
        json_open(json, "shape", '[');
        for (int i = 0; i < var->dims.n; i++) {
            if (var->dims.v[i] < 0)
                json_string(json, NULL, NULL);
            else
                json_int(json, NULL, var->dims.v[i]);
        }
        json_close(json, ']');
    } else {
        json_string(json, "shape", NULL);
    }
    json_bool(json, "weight", var->weight);
    if (var->kind == VAR_ARRAY)
        json_bool(json, "array", true);
    json_close(json, '}');
}

static void number_operator(Op *op, void *data)
{
    Describer *d = data;
    map_put_at(d->json->ctx, &d->ids, op, copy_of(d->json->ctx, &d->next_id, 1, sizeof(int)));
    d->next_id++;
}

void describe_graph(Text *json, const Program *program)
{
    Describer d = {json};
    const Region *main = &program->main;
    visit_operators(main, number_operator, &d);
    json_open(json, "graph", '{');
    describe_slots(&d, "arguments", &(Slot){NULL, main->arguments}, 1);
    describe_slots(&d, "results", &(Slot){NULL, main->results}, 1);
    describe_region(&d, main);
    json_open(json, "values", '[');
    for (int i = 0; i < d.values.n; i++)
        describe_value(json, d.values.v[i]);
    json_close(json, ']');
    json_close(json, '}');
}
