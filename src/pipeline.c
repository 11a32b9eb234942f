/* bytes -> read -> Program -> lower -> Graph -> optimize -> fit -> write -> segments */
#include "job.h"
#include "lower/lower.h"
#include "optimize/optimize.h"
#include "picture/picture.h"
#include "target/target.h"

static void end_stage(Job *job, const Graph *graph, const char *stage)
{
    if (graph)
        verify_graph(&job->builder, graph, stage);
    if (job->purpose != TRY_OPSET && same_text(job->ctx.options->dump, stage))
        job->dump =
            graph ? graph_text(&job->builder, graph) : program_text(&job->ctx, job->program);
}

void run_pipeline(Job *job)
{
    Ctx *ctx = &job->ctx;
    const P2oOptions *options = ctx->options;
    Builder *b = &job->builder;
    Target target = target_for(options, job->opset);

    if (!job->program) {
        report_progress(ctx, P2O_READING, 0);
        load_programs(job);
        end_stage(job, NULL, "read");
        job->said_while_reading = diagnostic_count(ctx);
    }

    report_progress(ctx, P2O_CONVERTING, 0);
    *b = (Builder){ctx};
    Model *model = lower_program(b, job->program, job->replacements, ctx->options);
    Graph *graph = &model->graph;
    if (options->picture_step_count && !ctx->failed)
        add_preprocessing(b, model, options->picture_steps, options->picture_step_count);
    if (target.quirks & STATIC_SHAPES && !ctx->failed)
        require_static_inputs(ctx, model);
    if (target.quirks & ONE_PICTURE && !ctx->failed)
        require_one_picture(ctx, model);
    end_stage(job, graph, "lower");
    if (ctx->failed)
        return;

    report_progress(ctx, P2O_OPTIMIZING, 0);
    if (!options->no_optimize)
        simplify(b, graph);
    if (options->fp16)
        use_half_precision(b, model);
    end_stage(job, graph, "optimize");

    if (!options->no_optimize)
        choose_kernels(b, graph, &target);
    decompose(b, graph, &target);
    if (!options->no_optimize)
        canonicalize(b, graph);
    if (options->target || options->avoid_count) /* canonical forms may be ones that it lacks */
        decompose(b, graph, &target);

    job->unsupported = downgrade(b, model, &target);
    if (options->int8_weights && !job->unsupported.n && job->purpose == CONVERT)
        use_int8_weights(b, graph);
    end_stage(job, graph, "fit");
    if (job->unsupported.n || job->purpose == TRY_OPSET || ctx->failed)
        return;

    job->model = model;
    job->names = name_everything(b, model);
    if (job->purpose == INSPECT)
        return;
    report_progress(ctx, P2O_WRITING, 0);
    job->files = write_model(b, model, &job->names, options);
}
