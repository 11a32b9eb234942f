/* The pipeline. */
#include "job.h"

#include "ir/passes.h"
#include "lower/lowerer.h"
#include "onnx/final_squeeze.h"

static void check_options(Ctx *ctx, const P2oOptions *options)
{
    if (options->opset && (options->opset < P2O_MIN_OPSET || options->opset > P2O_MAX_OPSET))
        fail(ctx, CODE_INVALID_OPTION, "the opset must be from %d to %d, not %d", P2O_MIN_OPSET,
             P2O_MAX_OPSET, options->opset);
    if (options->link_weights && (options->fp16 || options->external_data))
        fail(ctx, CODE_INVALID_OPTION,
             "linked weights stay as they are, so they cannot be halved or written again");
}

/* Weights are read after the call has returned, when the caller's list of files may be gone. */
static const P2oFile *kept_files(Ctx *ctx, const P2oFile *files, size_t count)
{
    P2oFile *copy = files ? copy_of(ctx, files, (int64_t)count, sizeof *files) : NULL;
    for (size_t i = 0; copy && i < count; i++)
        copy[i].name = format_text(ctx, "%s", files[i].name);
    return copy;
}

static void find_weights(Ctx *ctx, Program *program, const P2oModel *source)
{
    P2oModel *model = copy_of(ctx, source, 1, sizeof *source);
    model->program = *kept_files(ctx, &source->program, 1);
    model->weights = kept_files(ctx, source->weights, 1);
    model->neighbours = kept_files(ctx, source->neighbours, source->neighbour_count);
    index_weights(ctx, program, model);
}

static void read_replacements(Job *job)
{
    Ctx *ctx = &job->ctx;
    job->replacements = NEW_ARRAY(ctx, const Program *, (int64_t)job->options->replacement_count);
    for (size_t i = 0; i < job->options->replacement_count; i++) {
        const P2oModel *source = &job->options->replacements[i].model;
        Program *program = read_program(ctx, &source->program);
        prune_program(ctx, program, &(P2oOptions){0});
        find_weights(ctx, program, source);
        job->replacements[i] = program;
    }
}

Nodes make_model_at(const Job *job, Builder *b, int opset, Model **model)
{
    const P2oOptions *options = job->options;
    report_progress(b->ctx, P2O_CONVERTING, 0);
    Model *made = lower_program(b, job->program, job->replacements, options);
    Graph *graph = &made->graph;
    remove_dead_nodes(b, graph);
    verify_graph(b, graph, "lowering");

    report_progress(b->ctx, P2O_OPTIMIZING, 0);
    if (!options->no_optimize)
        simplify(b, graph);
    if (options->fp16)
        use_half_precision(b, graph);
    verify_graph(b, graph, "simplifying");

    rewrite_for_opset(b, graph, opset);
    if (!options->no_optimize)
        tidy(b, graph);
    loosen_final_squeezes(b, graph, opset);
    Nodes blocked = restate_for_opset(b, made, opset);
    verify_graph(b, graph, "legalizing");
    *model = made;
    return blocked;
}

static void place_weights(void *data)
{
    Job *job = data;
    bool is_linked = job->options->link_weights;
    if (!is_linked || job->source->weights) /* even a file that is only linked must fit */
        find_weights(&job->ctx, job->program, job->source);
    if (is_linked)
        predict_weights(&job->ctx, job->program);
}

void run_job(void *job_data)
{
    Job *job = job_data;
    Ctx *ctx = &job->ctx;
    check_options(ctx, job->options);

    report_progress(ctx, P2O_READING, 0);
    job->program = read_program(ctx, &job->source->program);
    prune_program(ctx, job->program, job->options);
    read_replacements(job);
    /* Without its weights a model can still be searched for the operators that would block it. */
    if (job->is_inspection || !attempt(ctx, place_weights, job))
        guess_weights(ctx, job->program);

    make_model(job);
    job->names = name_everything(&job->builder, job->model);
    if (job->is_inspection)
        return;

    report_progress(ctx, P2O_WRITING, 0);
    job->files = write_model(&job->builder, job->model, &job->names, job->options);
}
