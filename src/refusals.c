/* Tells why a target cannot have a model, and what would work. */
#include "job.h"
#include "paddle/edit/edit.h"
#include "target/target.h"

void require_static_inputs(Ctx *ctx, const Model *model)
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
    if (flags.n)
        fail_advising(ctx, CODE_NEEDS_STATIC_SHAPE,
                      phrase(ctx, "Add %s, with the sizes that you will feed.", flags.v),
                      "%s needs inputs of fixed sizes", ctx->options->target);
}

void require_one_picture(Ctx *ctx, const Model *model)
{
    for (int i = 0; i < model->graph.inputs.n; i++) {
        const Value *input = model->graph.inputs.v[i];
        if (input->rank != 4 || input->dims[0] != 1)
            fail_advising(
                ctx, CODE_TARGET_LACKS,
                "Give a batch of 1 with --input-shape, and fix other inputs with --input-value.",
                "%s takes one picture, and the input %s is %s", ctx->options->target,
                model->names.v[i], type_text(ctx, input));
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

bool report_what_target_lacks(Job *job)
{
    Ctx *ctx = &job->ctx;
    Target target = target_for(ctx->options, job->opset);
    Nodes lacked = {0};
    Map origins = {0};
    /* Sizes that follow from a node which is lacked are not worth a word of their own. */
    for (int by_size = 0; by_size < 2 && !lacked.n; by_size++)
        for (int i = 0; i < job->unsupported.n; i++) {
            Node *node = job->unsupported.v[i];
            bool is_lacked =
                by_size ? !lacked.n && lacks_for(&job->builder, &target, node) & STATIC_SHAPES
                        : target.lacks[node->op] || outside_limits(&target, node);
            if (is_lacked && !map_get_at(&origins, node->origin)) {
                PUSH(ctx, lacked, node);
                map_put_at(ctx, &origins, node->origin, node);
            }
        }

    const char *advice = lacked.n ? cut_advice(ctx, job->program, &origins) : NULL;
    for (int i = 0; i < lacked.n; i++) {
        OnnxOp op = lacked.v[i]->op;
        const Value *tensor = outside_limits(&target, lacked.v[i]);
        bool is_avoided = false;
        for (size_t a = 0; a < ctx->options->avoid_count; a++)
            is_avoided |= operator_named(ctx->options->avoid[a]) == op;
        ctx->origin = lacked.v[i]->origin;
        if (is_avoided)
            diagnose_advising(ctx, CODE_TARGET_LACKS, advice, "it has no form without %s",
                              operator_name(op));
        else if (target.lacks[op])
            diagnose_advising(ctx, CODE_TARGET_LACKS, advice,
                              "it needs %s, which %s lacks or gets wrong", operator_name(op),
                              ctx->options->target);
        else if (tensor)
            diagnose_advising(ctx, CODE_TARGET_LACKS, advice,
                              "it needs a tensor of type %s, which %s lacks or gets wrong",
                              type_text(ctx, tensor), ctx->options->target);
        else
            diagnose_advising(ctx, CODE_TARGET_LACKS, advice,
                              "the size of its result depends on the data, which %s cannot run",
                              ctx->options->target);
    }
    ctx->origin = NULL;
    return lacked.n > 0;
}
