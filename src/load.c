/* From the files of a job to its programs, cut and pruned, with their weights in place. */
#include <string.h>

#include "job.h"
#include "lower/signature.h"
#include "paddle/edit/edit.h"
#include "paddle/read/read.h"

/* Weights are read after the call has returned, when the caller's list of files may be gone. */
static const P2oFile *clone_files(Ctx *ctx, const P2oFile *files, size_t count)
{
    P2oFile *copy = files ? copy_of(ctx, files, (int64_t)count, sizeof *files) : NULL;
    for (size_t i = 0; copy && i < count; i++)
        copy[i].name = format_text(ctx, "%s", files[i].name);
    return copy;
}

static void find_weights(Ctx *ctx, Program *program, const P2oModel *source)
{
    P2oModel *model = copy_of(ctx, source, 1, sizeof *source);
    model->program = *clone_files(ctx, &source->program, 1);
    model->weights = clone_files(ctx, source->weights, 1);
    model->neighbours = clone_files(ctx, source->neighbours, source->neighbour_count);
    index_weights(ctx, program, model);
}

static void read_replacements(Job *job)
{
    Ctx *ctx = &job->ctx;
    job->replacements =
        NEW_ARRAY(ctx, const Program *, (int64_t)job->ctx.options->replacement_count);
    for (size_t i = 0; i < job->ctx.options->replacement_count; i++) {
        const P2oModel *source = &job->ctx.options->replacements[i].model;
        Program *program = read_program(ctx, &source->program);
        prune_program(ctx, program, false);
        find_weights(ctx, program, source);
        job->replacements[i] = program;
    }
}

static void place_weights(void *data)
{
    Job *job = data;
    bool is_linked = job->ctx.options->link_weights;
    if (!is_linked || job->source->weights) /* even a file that is only linked must fit */
        find_weights(&job->ctx, job->program, job->source);
    else if (job->program->has_linear_quantizer && job->program->weights.n)
        fail_advising(&job->ctx, CODE_MISSING_WEIGHTS,
                      "Add the weights that were exported with the program.",
                      "only the weights file tells the types of a quantised model's weights");
    if (is_linked)
        predict_weights(&job->ctx, job->program);
}

typedef struct {
    Ctx *ctx;
    const Map *signatures;
    bool is_quantized, has_looping_nms;
} Traits;

static void note_traits(Op *op, void *data)
{
    Traits *traits = data;
    const Signature *signature = find_signature(traits->ctx, traits->signatures, op);
    traits->is_quantized |= strstr(op->type, "quantize") != NULL;
    traits->has_looping_nms |= signature && signature->row->needs_loop;
}

static Traits traits_of(Ctx *ctx, const Program *program, const Map *signatures)
{
    Traits traits = {ctx, signatures};
    visit_operators(&program->main, note_traits, &traits);
    return traits;
}

static void dequantize_for_target(Ctx *ctx, const Program *program)
{
    if (!traits_of(ctx, program, &(Map){0}).is_quantized || ctx->options->dequantize)
        return;
    P2oOptions *options = copy_of(ctx, ctx->options, 1, sizeof *options);
    options->dequantize = true;
    ctx->options = options;
    diagnose(ctx, CODE_DEQUANTIZED, "the model is dequantised, since %s gets int8 models wrong",
             options->target);
}

/* Tells whether the program was cut. */
static bool choose_outputs(Ctx *ctx, Program *program, const Target *target)
{
    bool lacks_loops = target->lacks[OP_Loop] || target->lacks_a_use[OP_Loop];
    bool lacks_nms = target->lacks[OP_NonMaxSuppression];
    Map signatures =
        ctx->options->no_nms || lacks_nms || lacks_loops ? index_signatures(ctx) : (Map){0};
    lacks_nms |= lacks_loops && traits_of(ctx, program, &signatures).has_looping_nms;
    NmsOperands operands = {nms_operands, &signatures};
    if (cut_program(ctx, program, ctx->options, operands))
        return true;
    if (lacks_nms && end_before_nms(ctx, program, operands))
        diagnose(ctx, CODE_ENDS_BEFORE_NMS,
                 "the file can have no NMS, so it ends at boxes and scores, with the thresholds in "
                 "its metadata");
    else if (target->lacks[OP_ArgMax] && end_before_argmax(ctx, program))
        diagnose(
            ctx, CODE_ENDS_BEFORE_ARGMAX,
            "the file can have no ArgMax, so it ends at scores, with the axis in its metadata");
    else
        return false;
    return true;
}

void load_programs(Job *job)
{
    Ctx *ctx = &job->ctx;
    const P2oOptions *options = ctx->options;
    Program *program = job->program = read_program(ctx, &job->source->program);
    program->named_release = options->paddle_version ? parse_release(options->paddle_version) : 0;

    fix_inputs(ctx, program, options);
    prune_program(ctx, program, choose_outputs(ctx, program, &job->target));
    if (job->target.quirks & FLOAT_ONLY)
        dequantize_for_target(ctx, program);
    read_replacements(job);
    /* Without its weights a model can still be searched for the operators that would block it. */
    if (job->purpose == INSPECT || !attempt(ctx, place_weights, job))
        guess_weights(ctx, program);
}
