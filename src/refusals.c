/* Tells why a target cannot have a model, and what would work. */
#include "job.h"
#include "paddle/edit/edit.h"

/* The flags that would fix every input's sizes. NULL where they are fixed. */
static const char *shape_flags(Ctx *ctx, const Model *model)
{
    Text flags = {ctx};
    for (int i = 0; i < model->graph.inputs.n; i++) {
        const Value *input = model->graph.inputs.v[i];
        if (has_static_shape(input))
            continue;
        append(&flags, "%s--input-shape %s=", flags.n ? " " : "", model->names.v[i]);
        for (int axis = 0; axis < input->rank; axis++) {
            append(&flags, "%s", axis ? "," : "");
            if (is_known(input->dims[axis]))
                append(&flags, "%lld", (long long)input->dims[axis]);
            else
                append(&flags, "%s", axis ? "SIZE" : "1");
        }
    }
    return flags.v;
}

static const char *shape_advice(Ctx *ctx, const char *flags)
{
    return phrase(ctx, "Add %s, with the sizes that you will feed.", flags);
}

void check_inputs(Ctx *ctx, const Model *model, const Target *target)
{
    const char *flags = target->quirks & STATIC_SHAPES ? shape_flags(ctx, model) : NULL;
    if (flags)
        fail_advising(ctx, CODE_NEEDS_STATIC_SHAPE, shape_advice(ctx, flags),
                      "%s needs inputs of fixed sizes", target->name);
    for (int i = 0; i < model->graph.inputs.n && target->quirks & ONE_PICTURE; i++) {
        const Value *input = model->graph.inputs.v[i];
        if (input->rank != 4 || input->dims[0] != 1)
            fail_advising(
                ctx, CODE_TARGET_LACKS,
                "Give a batch of 1 with --input-shape, and fix other inputs with --input-value.",
                "%s takes one picture, and the input %s is %s", target->name, model->names.v[i],
                type_text(ctx, input));
    }
}

static const char *cut_advice(Ctx *ctx, const Program *program, const Map *blocked)
{
    enum { MOST_OUTPUTS = 8 };
    Vars ends = values_before(ctx, program, blocked);
    if (!ends.n || ends.n > MOST_OUTPUTS)
        return phrase(ctx, "Choose another runtime, or export the model without this operator.");
    Text names = {ctx};
    for (int i = 0; i < ends.n; i++)
        append(&names, "%s%s", i ? "," : "", ends.v[i]->name);
    return phrase(ctx, "End the graph with --outputs %s and do the rest in your own code.",
                  names.v);
}

static bool is_preprocessing(const Node *node)
{
    return node->origin && node->origin->position < 0 &&
           same_text(node->origin->type, "preprocess");
}

/* A loop over a dynamic axis can then be unrolled, and arithmetic on sizes folds. */
static bool may_go_with_fixed_sizes(const Node *node)
{
    return node->op == OP_Loop || node->op == OP_If || node->op == OP_Reshape ||
           is_preprocessing(node) || (node->inputs.n && !follows_from_data(node->outputs.v[0]));
}

/* Those of a picture model that are no picture, such as scale_factor. NULL for none. */
static const char *side_inputs(Ctx *ctx, const Model *model)
{
    Text names = {ctx};
    bool has_picture = false;
    for (int i = 0; i < model->graph.inputs.n; i++)
        if (model->graph.inputs.v[i]->rank == 4)
            has_picture = true;
        else
            append(&names, "%s%s", names.n ? ", " : "", model->names.v[i]);
    return has_picture ? names.v : NULL;
}

static void report_node(Job *job, const Node *node, const char *advice)
{
    Ctx *ctx = &job->ctx;
    const Target *target = &job->target;
    const Value *tensor = outside_limits(target, node);
    const char *lacked = lacked_use(&job->builder, target, node);
    bool is_avoided = false;
    for (size_t i = 0; i < ctx->options->avoid_count; i++)
        is_avoided |= operator_named(ctx->options->avoid[i]) == node->op;
    ctx->origin = node->origin;
    if (is_avoided)
        diagnose_advising(ctx, CODE_TARGET_LACKS, advice, "it has no form without %s",
                          operator_name(node->op));
    else if (lacked)
        diagnose_advising(ctx, CODE_TARGET_LACKS, advice,
                          "it needs %s, which %s lacks or gets wrong",
                          *lacked ? format_text(ctx, "%s:%s", operator_name(node->op), lacked)
                                  : operator_name(node->op),
                          target->name);
    else if (tensor)
        diagnose_advising(ctx, CODE_TARGET_LACKS, advice,
                          "it needs a tensor of type %s, which %s lacks or gets wrong",
                          type_text(ctx, tensor), target->name);
    else
        diagnose_advising(ctx, CODE_TARGET_LACKS, advice,
                          "the size of its result depends on the data, which %s cannot run",
                          target->name);
    ctx->origin = NULL;
}

bool report_what_target_lacks(Job *job, const Model *model)
{
    Ctx *ctx = &job->ctx;
    Builder *b = &job->builder;
    const Target *target = &job->target;
    Nodes lacked = {0};
    Map origins = {0};
    /* Sizes that follow from a node which is lacked are not worth a word of their own. */
    for (int by_size = 0; by_size < 2 && !lacked.n; by_size++)
        for (int i = 0; i < job->unsupported.n; i++) {
            Node *node = job->unsupported.v[i];
            bool is_lacked = by_size ? !lacked.n && lacks_for(b, target, node) & STATIC_SHAPES
                                     : lacked_use(b, target, node) || outside_limits(target, node);
            if (is_lacked && !map_get_at(&origins, node->origin)) {
                PUSH(ctx, lacked, node);
                map_put_at(ctx, &origins, node->origin, node);
            }
        }
    if (!lacked.n)
        return false;

    const char *cut = cut_advice(ctx, job->program, &origins);
    const char *flags = shape_flags(ctx, model);
    const char *sides = side_inputs(ctx, model);
    for (int i = 0; i < lacked.n; i++) {
        const char *advice =
            is_preprocessing(lacked.v[i])
                ? phrase(ctx, "Leave out --preprocess, and prepare the picture in your own code.")
                : cut;
        if (flags && may_go_with_fixed_sizes(lacked.v[i]))
            advice = phrase(ctx, "%s If that does not do: %s", shape_advice(ctx, flags), advice);
        else if (sides && !lacked.v[i]->outputs.v[0]->follows_conv && lacked.v[i]->origin)
            advice = phrase(ctx, "%s If that does not do: %s",
                            phrase(ctx, "Fix %s with --input-value.", sides), advice);
        report_node(job, lacked.v[i], advice);
    }
    return true;
}
