/* Drops the operators, and the values of loops and branches, that the results do not need. */
#include "paddle/edit/edit.h"

typedef struct {
    Ctx *ctx;
    Vars pending; /* read, but not yet traced to what they need */
} Pruner;

static void need(Pruner *p, Var *var)
{
    if (!var->is_read)
        PUSH(p->ctx, p->pending, var);
    var->is_read = true;
}

static void need_all(Pruner *p, Vars vars)
{
    for (int i = 0; i < vars.n; i++)
        need(p, vars.v[i]);
}

static void need_operator(Pruner *p, Op *op)
{
    if (op->is_needed)
        return;
    op->is_needed = true;
    for (int s = 0; s < (op->flow ? 1 : op->inputs.n); s++)
        need_all(p, op->inputs.v[s].vars);
    if (op->flow == FLOW_LOOP)
        need_all(p, (Vars){op->regions.v[0].results.v, 1});
}

static void trace(Pruner *p, const Var *var)
{
    Op *op = var->producer;
    if (!op)
        return;
    need_operator(p, op);
    if (op->flow == FLOW_LOOP) {
        need(p, op->inputs.v[1].vars.v[var->position]);
        need(p, op->regions.v[0].results.v[1 + var->position]);
    } else if (op->flow == FLOW_BRANCH) {
        need(p, op->regions.v[0].results.v[var->position]);
        need(p, op->regions.v[1].results.v[var->position]);
    }
}

/* Copies the value at `from`, of those that a loop or a branch passes on, to `to`. */
static void move_passed(Op *op, int from, int to)
{
    bool is_loop = op->flow == FLOW_LOOP;
    Var **outputs = op->outputs.v[0].vars.v;
    outputs[to] = outputs[from];
    outputs[to]->position = to;
    for (int r = 0; r < op->regions.n; r++)
        op->regions.v[r].results.v[is_loop + to] = op->regions.v[r].results.v[is_loop + from];
    if (is_loop) {
        Var **arguments = op->regions.v[0].arguments.v;
        arguments[to] = arguments[from];
        arguments[to]->position = to;
        op->inputs.v[1].vars.v[to] = op->inputs.v[1].vars.v[from];
    }
}

static void sweep_passed(Op *op)
{
    bool is_loop = op->flow == FLOW_LOOP;
    Vars *outputs = &op->outputs.v[0].vars;
    Vars *arguments = &op->regions.v[0].arguments;
    int count = 0;
    for (int i = 0; i < outputs->n; i++)
        if (outputs->v[i]->is_read || (is_loop && arguments->v[i]->is_read))
            move_passed(op, i, count++);
    outputs->n = count;
    for (int r = 0; r < op->regions.n; r++)
        op->regions.v[r].results.n = is_loop + count;
    if (is_loop)
        arguments->n = op->inputs.v[1].vars.n = count;
}

static void sweep(Region *region)
{
    int count = 0;
    for (int i = 0; i < region->ops.n; i++) {
        Op *op = region->ops.v[i];
        if (!op->is_needed)
            continue;
        region->ops.v[count++] = op;
        if (op->flow)
            sweep_passed(op);
        for (int r = 0; r < op->regions.n; r++)
            sweep(&op->regions.v[r]);
    }
    region->ops.n = count;
}

static void drop_unread(Vars *vars)
{
    int count = 0;
    for (int i = 0; i < vars->n; i++)
        if (vars->v[i]->is_read)
            vars->v[count++] = vars->v[i];
    vars->n = count;
}

/* Whether Paddle shows such a write depends on its scheduling and on its in-place pass. */
static void report_stale_reads(Ctx *ctx, const Program *program)
{
    for (int i = 0; i < program->stale_reads.n; i++) {
        StaleRead read = program->stale_reads.v[i];
        if (read.reader && !read.reader->is_needed)
            continue;
        ctx->origin = read.writer->origin;
        diagnose(ctx, CODE_ALIASED_WRITE,
                 "it writes in place to memory that %s may share through a loop or a branch; "
                 "Paddle may show the write there too, and ONNX never does",
                 read.name);
    }
    ctx->origin = NULL;
}

void prune_program(Ctx *ctx, Program *program, bool is_cut)
{
    Pruner p = {ctx};
    need_all(&p, program->main.results);
    while (p.pending.n)
        trace(&p, p.pending.v[--p.pending.n]);
    sweep(&program->main);
    if (is_cut)
        drop_unread(&program->main.arguments);
    report_stale_reads(ctx, program);
}
