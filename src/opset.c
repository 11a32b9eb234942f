/* Chooses the opset. Where one is too low, only trying the next ones can tell which would do: an
 * operator may need less in its own right than its decomposition does. */

#include "job.h"
#include "target/target.h"

/* A Paddle operator that the wanted opset cannot express. */
typedef struct {
    Origin *origin;
    OnnxOp lacking;
    int lowest; /* the first opset that would do; 0 while none is known */
} Obstacle;
typedef LIST(Obstacle) Obstacles;

typedef struct {
    Job job;
    Obstacles obstacles;
} Trial;

/* Notes the trial's opset for the obstacles that it overcomes. */
static void run_trial(void *data)
{
    Trial *trial = data;
    run_pipeline(&trial->job);
    Nodes unsupported = trial->job.unsupported;
    Map origins = {0};
    for (int i = 0; i < unsupported.n; i++)
        map_put_at(&trial->job.ctx, &origins, unsupported.v[i]->origin, trial);
    for (int i = 0; i < trial->obstacles.n; i++) {
        Obstacle *obstacle = &trial->obstacles.v[i];
        if (!obstacle->lowest && !map_get_at(&origins, obstacle->origin))
            obstacle->lowest = trial->job.opset;
    }
}

/* The lowest opset above the job's at which every node is supported, or 0. */
static int search_upwards(Job *job, Obstacles obstacles)
{
    int highest = profile_named(job->ctx.options->target)->highest_opset;
    for (int opset = job->opset + 1; opset <= highest; opset++) {
        report_progress(&job->ctx, P2O_OPTIMIZING, (double)opset / P2O_MAX_OPSET);
        Ctx ctx = {job->ctx.host, .options = job->ctx.options};
        ctx.host.progress = NULL;
        Trial trial = {{ctx, NULL, TRY_OPSET, opset, job->program, job->replacements}, obstacles};
        bool has_run = attempt(&trial.job.ctx, run_trial, &trial);
        arena_free(&trial.job.ctx.arena);
        if (has_run && !trial.job.unsupported.n)
            return opset;
    }
    return 0;
}

static void report_obstacles(Ctx *ctx, Obstacles obstacles, int opset, int enough)
{
    const char *advice = enough ? phrase(ctx, "Use --opset %d or higher.", enough) : NULL;
    for (int i = 0; i < obstacles.n; i++) {
        const Obstacle *obstacle = &obstacles.v[i];
        const char *lacking = operator_name(obstacle->lacking);
        ctx->origin = obstacle->origin;
        if (obstacle->lowest)
            diagnose_advising(ctx, CODE_OPSET_TOO_LOW, advice,
                              "%s needs opset %d, since opset %d lacks this use of %s",
                              obstacle->origin ? obstacle->origin->type : "an output",
                              obstacle->lowest, opset, lacking);
        else if (ctx->options->target)
            diagnose(ctx, CODE_TARGET_LACKS, "%s lacks this use of %s", ctx->options->target,
                     lacking);
        else
            diagnose(ctx, CODE_UNSUPPORTED_ARGUMENT, "no opset has this use of %s", lacking);
    }
    ctx->origin = NULL;
}

static Obstacles obstacles_among(Ctx *ctx, Nodes unsupported)
{
    Obstacles obstacles = {0};
    Map seen = {0};
    for (int i = 0; i < unsupported.n; i++) {
        const Node *node = unsupported.v[i];
        if (!map_get_at(&seen, node->origin))
            PUSH(ctx, obstacles, ((Obstacle){node->origin, node->op}));
        map_put_at(ctx, &seen, node->origin, ctx);
    }
    return obstacles;
}

void run_job(void *data)
{
    Job *job = data;
    Ctx *ctx = &job->ctx;
    const P2oOptions *options = ctx->options;
    check_options(ctx, options);

    job->opset = options->opset ? options->opset : P2O_DEFAULT_OPSET;
    run_pipeline(job);
    if (!job->unsupported.n)
        return;

    Obstacles obstacles = obstacles_among(ctx, job->unsupported);
    int enough = search_upwards(job, obstacles);
    keep_diagnostics(ctx, job->said_while_reading);
    if (!enough || (options->opset && !options->raise_opset)) {
        report_obstacles(ctx, obstacles, job->opset, enough);
        return;
    }
    for (int i = 0; i < obstacles.n; i++) {
        ctx->origin = obstacles.v[i].origin;
        if (obstacles.v[i].lowest == enough)
            diagnose(ctx, CODE_OPSET_RAISED, "the opset is %d instead of %d, which it needs",
                     enough, job->opset);
    }
    ctx->origin = NULL;
    job->opset = enough;
    run_pipeline(job);
}
