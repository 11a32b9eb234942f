/* Replaces a draft's cells by values that are written once. A cell of an enclosing region that a
 * branch or a loop writes becomes one of the values that it passes on. */
#include "paddle/read/draft.h"

typedef struct {
    Ctx *ctx;
    Vars values;
    int stamp;
} Converter;

static Var *write_cell(Converter *c, Var *var, Op *producer, int position)
{
    Cell *home = cell_of(var)->home;
    if (home->declared.weight && producer)
        home->declared.weight->is_rewritten = true;
    Var *value = copy_of(c->ctx, var, 1, sizeof(Var));
    value->weight = NULL;
    value->producer = producer;
    value->position = position;
    PUSH(c->ctx, c->values, value);
    return home->current = value;
}

static Var *read_cell(Converter *c, Var *var)
{
    Cell *home = cell_of(var)->home;
    if (!home->current)
        write_cell(c, var, NULL, 0)->is_undefined = true;
    return home->current;
}

/* These give new lists, since a draft may use one list in several places. */
static Vars read_cells(Converter *c, Vars cells)
{
    Vars values = {0};
    RESERVE(c->ctx, values, cells.n);
    for (int i = 0; i < cells.n; i++)
        values.v[values.n++] = read_cell(c, cells.v[i]);
    return values;
}

static Vars write_cells(Converter *c, Vars cells, Op *producer)
{
    Vars values = {0};
    RESERVE(c->ctx, values, cells.n);
    for (int i = 0; i < cells.n; i++)
        values.v[values.n++] = write_cell(c, cells.v[i], producer, i);
    return values;
}

static Vars joined(Ctx *ctx, Vars first, Vars second)
{
    Vars both = {0};
    RESERVE(ctx, both, first.n + second.n);
    for (int i = 0; i < first.n + second.n; i++)
        both.v[both.n++] = i < first.n ? first.v[i] : second.v[i - first.n];
    return both;
}

typedef struct {
    Converter *c;
    int depth;
    Vars cells;
} Writes;

static void collect_writes(Op *op, void *data)
{
    Writes *writes = data;
    for (int s = 0; s < op->outputs.n; s++) {
        Vars written = op->outputs.v[s].vars;
        for (int i = 0; i < written.n; i++) {
            Cell *home = cell_of(written.v[i])->home;
            if (home->depth <= writes->depth && home->stamp != writes->c->stamp) {
                home->stamp = writes->c->stamp;
                PUSH(writes->c->ctx, writes->cells, &home->declared);
            }
        }
    }
}

/* The cells from outside `op` that its regions write, each once. */
static Vars outer_writes(Converter *c, const Op *op, int depth)
{
    Writes writes = {c, depth};
    c->stamp++;
    for (int r = 0; r < op->regions.n; r++)
        visit_operators(&op->regions.v[r], collect_writes, &writes);
    return writes.cells;
}

static void convert_region(Converter *c, Region *region, Op *owner, int depth);

static void convert_flow(Converter *c, Op *op, int depth)
{
    Vars written = outer_writes(c, op, depth);
    Vars before = read_cells(c, written);
    if (op->flow == FLOW_LOOP) {
        op->inputs.v[1].vars = joined(c->ctx, op->inputs.v[1].vars, before);
        op->regions.v[0].arguments = joined(c->ctx, op->regions.v[0].arguments, written);
    }
    for (int r = 0; r < op->regions.n; r++) {
        Region *region = &op->regions.v[r];
        region->results = joined(c->ctx, region->results, written);
        convert_region(c, region, op, depth + 1);
        for (int i = 0; i < written.n; i++)
            cell_of(written.v[i])->current = before.v[i];
    }
    op->outputs.v[0].vars = joined(c->ctx, op->outputs.v[0].vars, written);
}

/* The branch that gave both of a select_input's choices, if the mask is that branch's condition. */
static Op *selected_branch(const Op *select)
{
    Vars choices = slot_named(select->inputs, "X");
    Vars mask = slot_named(select->inputs, "Mask");
    if (choices.n != 2 || mask.n != 1 || slot_named(select->outputs, "Out").n != 1)
        return NULL;
    Op *branch = choices.v[0]->producer;
    const Op *cast = mask.v[0]->producer;
    if (!branch || branch != choices.v[1]->producer || branch->flow != FLOW_BRANCH ||
        branch->origin->block != select->origin->block || !cast || !same_text(cast->type, "cast"))
        return NULL;
    Vars condition = slot_named(branch->inputs, "Cond");
    Vars source = slot_named(cast->inputs, "X");
    return condition.n == 1 && source.n == 1 && condition.v[0] == source.v[0] ? branch : NULL;
}

/* Has the branch itself pass on what a legacy select_input would choose after it. */
static bool merge_select(Converter *c, const Op *select)
{
    Op *branch = same_text(select->type, "select_input") ? selected_branch(select) : NULL;
    if (!branch)
        return false;
    Vars choices = slot_named(select->inputs, "X");
    for (int side = 0; side < 2; side++) {
        Vars *results = &branch->regions.v[side].results;
        Var *chosen = results->v[choices.v[1 - side]->position];
        PUSH(c->ctx, *results, chosen);
    }
    Vars *passed = &branch->outputs.v[0].vars;
    Var *out = write_cell(c, slot_named(select->outputs, "Out").v[0], branch, passed->n);
    PUSH(c->ctx, *passed, out);
    return true;
}

/* Tells whether the operator remains. */
static bool convert_operator(Converter *c, Op *op, int depth)
{
    for (int s = 0; s < op->inputs.n; s++)
        op->inputs.v[s].vars = read_cells(c, op->inputs.v[s].vars);
    if (same_text(op->type, "fetch")) {
        cell_of(op->outputs.v[0].vars.v[0])->current = op->inputs.v[0].vars.v[0];
        return false;
    }
    if (merge_select(c, op))
        return false;
    if (op->flow)
        convert_flow(c, op, depth);
    for (int s = 0; s < op->outputs.n; s++)
        op->outputs.v[s].vars = write_cells(c, op->outputs.v[s].vars, op);
    return true;
}

static void convert_region(Converter *c, Region *region, Op *owner, int depth)
{
    region->arguments = write_cells(c, region->arguments, owner);
    int count = 0;
    for (int i = 0; i < region->ops.n; i++)
        if (convert_operator(c, region->ops.v[i], depth))
            region->ops.v[count++] = region->ops.v[i];
    region->ops.n = count;
    region->results = read_cells(c, region->results);
}

Vars convert_to_ssa(Ctx *ctx, Program *program)
{
    Converter c = {ctx};
    convert_region(&c, &program->main, NULL, 0);
    return c.values;
}
