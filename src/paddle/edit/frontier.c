/* The last values that can be had without some operators. */
#include "paddle/edit/edit.h"

typedef struct {
    Ctx *ctx;
    const Map *blocked;
    Map from_inputs; /* the variables that are computed from the inputs, and can be had */
    Map lost;
    Vars reads; /* of the operator at hand, and of those in its regions */
    bool is_lost;
    Map chosen;
    Vars ends;
} Frontier;

static void note_reads(Op *op, void *data)
{
    Frontier *f = data;
    f->is_lost |= map_get_at(f->blocked, op->origin) != NULL;
    for (int s = 0; s < op->inputs.n; s++)
        for (int i = 0; i < op->inputs.v[s].vars.n; i++) {
            PUSH(f->ctx, f->reads, op->inputs.v[s].vars.v[i]);
            f->is_lost |= map_get_at(&f->lost, op->inputs.v[s].vars.v[i]) != NULL;
        }
}

/* Inputs are the caller's already. */
static void end_at(Frontier *f, Vars vars)
{
    for (int i = 0; i < vars.n; i++) {
        Var *var = vars.v[i];
        if (var->producer && map_get_at(&f->from_inputs, var) && !map_get_at(&f->chosen, var)) {
            map_put_at(f->ctx, &f->chosen, var, var);
            PUSH(f->ctx, f->ends, var);
        }
    }
}

Vars values_before(Ctx *ctx, const Program *program, const Map *blocked)
{
    Frontier f = {ctx, blocked};
    const Region *main = &program->main;
    for (int i = 0; i < main->arguments.n; i++)
        map_put_at(ctx, &f.from_inputs, main->arguments.v[i], ctx);
    for (int i = 0; i < main->ops.n; i++) {
        Op *op = main->ops.v[i];
        f.reads.n = 0;
        f.is_lost = false;
        visit_operators(&(Region){.ops = {&op, 1}}, note_reads, &f);
        bool reads_data = false;
        for (int r = 0; r < f.reads.n && !has_word("shape shape64", op->type); r++)
            reads_data |= map_get_at(&f.from_inputs, f.reads.v[r]) != NULL;
        if (f.is_lost)
            end_at(&f, f.reads);
        for (int s = 0; s < op->outputs.n; s++)
            for (int v = 0; v < op->outputs.v[s].vars.n; v++) {
                const Var *var = op->outputs.v[s].vars.v[v];
                if (f.is_lost || (reads_data && var->kind == VAR_TENSOR))
                    map_put_at(ctx, f.is_lost ? &f.lost : &f.from_inputs, var, ctx);
            }
    }
    end_at(&f, main->results);
    return f.ends;
}
