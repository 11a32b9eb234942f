#include "paddle/edit/edit.h"

#include <string.h>

#include "base/map.h"
#include "base/text.h"

typedef struct {
    Ctx *ctx;
    Map by_name; /* the values at which the graph can end */
    Vars candidates;
    Map chosen;
    Vars results;
    Strings names;
} Cut;

static void offer(Cut *cut, Vars vars)
{
    for (int i = 0; i < vars.n; i++) {
        map_put(cut->ctx, &cut->by_name, vars.v[i]->name, vars.v[i]);
        PUSH(cut->ctx, cut->candidates, vars.v[i]);
    }
}

static void choose(Cut *cut, Var *var, const char *name)
{
    if (map_get(&cut->chosen, name))
        return;
    map_put(cut->ctx, &cut->chosen, name, var);
    PUSH(cut->ctx, cut->results, var);
    PUSH(cut->ctx, cut->names, copy_text(cut->ctx, name, strlen(name)));
}

/* The length of the common start plus that of the common end, which one slip leaves large. */
static size_t likeness(const char *first, const char *second)
{
    size_t first_end = strlen(first);
    size_t second_end = strlen(second);
    size_t start = 0;
    while (first[start] && first[start] == second[start])
        start++;
    size_t end = 0;
    while (start + end < first_end && start + end < second_end &&
           first[first_end - 1 - end] == second[second_end - 1 - end])
        end++;
    return start + end;
}

typedef struct {
    const char *name;
    bool is_found;
} Search;

static void search_results(Op *op, void *data)
{
    Search *search = data;
    for (int s = 0; s < op->outputs.n; s++)
        for (int i = 0; i < op->outputs.v[s].vars.n; i++)
            search->is_found |= same_text(op->outputs.v[s].vars.v[i]->name, search->name);
}

static _Noreturn void refuse_name(const Cut *cut, const Program *program, const char *name)
{
    static const char advice[] = "List the values with --inspect --json.";
    Search search = {name};
    visit_operators(&program->main, search_results, &search);
    if (search.is_found)
        reject_option(cut->ctx, "outputs", advice,
                      "the graph cannot end at %s, which is inside a loop or a branch", name);
    const char *nearest = NULL;
    size_t best = strlen(name) / 2;
    for (int i = 0; i < cut->candidates.n; i++) {
        size_t score = likeness(name, cut->candidates.v[i]->name);
        if (score > best) {
            best = score;
            nearest = cut->candidates.v[i]->name;
        }
    }
    if (nearest)
        reject_option(cut->ctx, "outputs", advice,
                      "the model has no value named %s; the nearest name is %s", name, nearest);
    reject_option(cut->ctx, "outputs", advice, "the model has no value named %s", name);
}

static void choose_named(Cut *cut, const Program *program, const P2oOptions *options)
{
    const Region *main = &program->main;
    offer(cut, main->arguments);
    offer(cut, program->weights);
    for (int i = 0; i < main->ops.n; i++)
        for (int s = 0; s < main->ops.v[i]->outputs.n; s++)
            offer(cut, main->ops.v[i]->outputs.v[s].vars);
    for (int i = 0; i < main->results.n; i++)
        map_put(cut->ctx, &cut->by_name, program->output_names.v[i], main->results.v[i]);

    for (size_t i = 0; i < options->output_count; i++) {
        Var *var = map_get(&cut->by_name, options->outputs[i]);
        if (!var)
            refuse_name(cut, program, options->outputs[i]);
        choose(cut, var, options->outputs[i]);
    }
}

static void choose_before_nms(Cut *cut, const Region *main, NmsOperands nms_operands)
{
    bool is_found = false;
    for (int i = 0; i < main->ops.n; i++) {
        Vars operands = nms_operands.find(cut->ctx, main->ops.v[i], nms_operands.data);
        for (int v = 0; v < operands.n; v++)
            choose(cut, operands.v[v], operands.v[v]->name);
        is_found |= operands.n > 0;
    }
    if (!is_found)
        reject_option(cut->ctx, "noNms",
                      "Leave out --no-nms, or name the values to end at with --outputs.",
                      "the model has no NMS operator outside loops and branches");
}

bool cut_program(Ctx *ctx, Program *program, const P2oOptions *options, NmsOperands nms_operands)
{
    if (!options->output_count && !options->no_nms)
        return false;
    Cut cut = {ctx};
    if (options->output_count)
        choose_named(&cut, program, options);
    if (options->no_nms)
        choose_before_nms(&cut, &program->main, nms_operands);
    program->main.results = cut.results;
    program->output_names = cut.names;
    return true;
}
