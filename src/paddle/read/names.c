/* Gives values unique names. Of the values that one variable held, an
 * input or a weight keeps the plain name, or else the fetched one, or else the last; the others
 * become name@1, name@2 and so on. */
#include <string.h>

#include "paddle/read/draft.h"

typedef struct {
    Var *holder;
    int last_suffix;
} Claim;

static Claim *claim_on(Ctx *scratch, Map *claims, const char *name)
{
    void **claim = map_slot(scratch, claims, name, strlen(name));
    if (!*claim)
        *claim = NEW(scratch, Claim);
    return *claim;
}

static bool try_name(Ctx *scratch, Map *claims, Var *var, const char *name)
{
    Claim *claim = claim_on(scratch, claims, name);
    if (!claim->holder) {
        claim->holder = var;
        var->name = name;
    }
    return claim->holder == var;
}

static void make_unique(Ctx *ctx, Ctx *scratch, Map *claims, Var *var)
{
    const char *name = var->name;
    Claim *plain = claim_on(scratch, claims, name);
    if (plain->holder == var)
        return;
    while (!try_name(scratch, claims, var, numbered_name(ctx, name, "@", ++plain->last_suffix)))
        continue;
}

static const Var *main_result(const Op *op)
{
    const Var *first = NULL;
    for (int s = 0; s < op->outputs.n; s++) {
        Slot slot = op->outputs.v[s];
        if (slot.vars.n && (!slot.name || has_word("Out Output Y", slot.name)))
            return slot.vars.v[0];
        if (slot.vars.n && !first)
            first = slot.vars.v[0];
    }
    return first;
}

static void name_main_result(Op *op, void *data)
{
    (void)data;
    const Var *result = main_result(op);
    op->origin->result = result ? result->name : NULL;
}

void name_values(Ctx *ctx, Ctx *scratch, Program *program, Vars values)
{
    Map claims = {0};
    const Region *main = &program->main;
    for (int i = 0; i < main->arguments.n; i++)
        try_name(scratch, &claims, main->arguments.v[i], main->arguments.v[i]->name);
    for (int i = 0; i < program->weights.n; i++)
        try_name(scratch, &claims, program->weights.v[i], program->weights.v[i]->name);
    for (int i = 0; i < main->results.n; i++)
        if (main->results.v[i]->producer)
            try_name(scratch, &claims, main->results.v[i], program->output_names.v[i]);

    Vars renamed = {0};
    for (int i = values.n - 1; i >= 0; i--)
        if (!try_name(scratch, &claims, values.v[i], values.v[i]->name))
            PUSH(ctx, renamed, values.v[i]);
    for (int i = 0; i < program->weights.n; i++)
        make_unique(ctx, scratch, &claims, program->weights.v[i]);
    for (int i = renamed.n - 1; i >= 0; i--)
        make_unique(ctx, scratch, &claims, renamed.v[i]);
    visit_operators(main, name_main_result, NULL);
}
