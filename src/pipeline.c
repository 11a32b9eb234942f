/* bytes -> read -> Program -> lower -> Graph -> optimize -> fit -> write -> segments */
#include "base/limits.h"
#include "job.h"
#include "lower/lower.h"
#include "optimize/optimize.h"
#include "picture/picture.h"

static void end_stage(Job *job, const Graph *graph, const char *stage)
{
    if (graph)
        verify_graph(&job->builder, graph, stage);
    if (job->purpose != TRY_OPSET && same_text(job->ctx.options->dump, stage))
        job->dump =
            graph ? graph_text(&job->builder, graph) : program_text(&job->ctx, job->program);
}

/* From the Program to a Graph in the target's forms. NULL if the lowering fails. */
static Model *build_graph(Job *job, int unroll_limit)
{
    Ctx *ctx = &job->ctx;
    const P2oOptions *options = ctx->options;
    const Target *target = &job->target;
    Builder *b = &job->builder;

    report_progress(ctx, P2O_CONVERTING, 0);
    *b = (Builder){ctx, .unroll_limit = unroll_limit};
    Model *model = lower_program(b, job->program, job->replacements, options);
    Graph *graph = &model->graph;
    if (options->picture_step_count && !ctx->failed)
        add_preprocessing(b, model, options->picture_steps, options->picture_step_count);
    if (!ctx->failed)
        check_inputs(ctx, model, target);
    end_stage(job, graph, "lower");
    if (ctx->failed)
        return NULL;

    report_progress(ctx, P2O_OPTIMIZING, 0);
    if (!options->no_optimize)
        simplify(b, graph);
    if (options->fp16)
        use_half_precision(b, model);
    end_stage(job, graph, "optimize");

    if (!options->no_optimize && profile_named(options->target) == profile_named(NULL)) {
        choose_kernels(b, graph, target);
        use_fast_forms(b, graph, target);
    }
    state_conditions(b, graph, target);
    decompose(b, graph, target);
    if (!options->no_optimize)
        canonicalize(b, graph);
    if (options->target || options->avoid_count) /* canonical forms may be ones that it lacks */
        decompose(b, graph, target);
    fit_interface(b, model, target);
    fit_axes(b, graph, target);
    job->unsupported = downgrade(b, model, target);
    if (options->int8_weights && !job->unsupported.n && job->purpose == CONVERT)
        use_int8_weights(b, graph);
    end_stage(job, graph, "fit");
    return model;
}

/* Whether the target has loops, but not one of these. */
static bool is_blocked_by_loop(Job *job)
{
    for (int i = 0; i < job->unsupported.n; i++) {
        const Node *node = job->unsupported.v[i];
        if (node->op == OP_Loop &&
            (lacked_use(&job->builder, &job->target, node) || outside_limits(&job->target, node)))
            return true;
    }
    return false;
}

void run_pipeline(Job *job)
{
    Ctx *ctx = &job->ctx;
    job->target = target_for(ctx->options, job->opset);
    job->unsupported.n = 0;
    if (!job->program) {
        report_progress(ctx, P2O_READING, 0);
        load_programs(job);
        end_stage(job, NULL, "read");
        job->said_while_reading = diagnostic_count(ctx);
    }

    Model *model = build_graph(job, job->target.unroll_limit);
    if (!ctx->failed && !job->target.unroll_limit && is_blocked_by_loop(job)) {
        keep_diagnostics(ctx, job->said_while_reading);
        job->unsupported.n = 0;
        model = build_graph(job, MAX_UNROLLED_NODES);
    }
    if (job->purpose != TRY_OPSET && model && report_what_target_lacks(job, model))
        job->unsupported.n = 0;
    if (job->unsupported.n || job->purpose == TRY_OPSET || ctx->failed)
        return;

    job->model = model;
    job->names = name_everything(&job->builder, model);
    if (job->purpose == INSPECT)
        return;
    report_progress(ctx, P2O_WRITING, 0);
    job->files = write_model(&job->builder, model, &job->names, ctx->options);
}
