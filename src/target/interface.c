/* What a target means for a model's inputs and outputs. */
#include "target/rewrite.h"

/* A convolution network takes pictures, and its integers are few and small. */
static bool may_meet_extremes(const Graph *graph)
{
    for (int i = 0; i < graph->outputs.n; i++)
        if (!graph->outputs.v[i]->follows_conv)
            return true;
    return false;
}

void fit_interface(Builder *b, Graph *graph, const Target *target)
{
    b->graph = graph;
    for (int i = 0; i < graph->outputs.n && target->quirks & SYMBOLIC_SIZES; i++)
        if (graph->outputs.v[i]->is_size && graph->outputs.v[i]->dtype == I64)
            graph->outputs.v[i] = as_int64_numbers(b, graph->outputs.v[i], target);
    if (target->quirks & NARROW_INTEGERS && may_meet_extremes(graph))
        diagnose(b->ctx, CODE_RUNTIME_ARITHMETIC,
                 "%s gives Paddle's results only for finite numbers, and integers up to 2^24",
                 target->name);
    else if (target->quirks & FINITE_ONLY && may_meet_extremes(graph))
        diagnose(b->ctx, CODE_RUNTIME_ARITHMETIC,
                 "%s gives Paddle's results only for finite numbers", target->name);
}
