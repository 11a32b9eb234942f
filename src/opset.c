/* Chooses the opset. Where one is too low, only trying the next ones can tell which would do: an
 * operator may need less in its own right than its decomposition does. */
#include "base/diagnostics.h"
#include "job.h"

/* A Paddle operator that the wanted opset cannot express. */
typedef struct {
    Origin *origin;
    OnnxOp lacking;
    int lowest; /* the first opset that would do; 0 while none is known */
} Obstacle;
typedef LIST(Obstacle) Obstacles;

typedef struct {
    const Job *job;
    Ctx ctx;
    int opset;
    Obstacles obstacles;
    bool is_clear;
} Trial;

static void run_trial(void *data)
{
    Trial *trial = data;
    Model *model;
    Nodes blocked = make_model_at(trial->job, &(Builder){&trial->ctx}, trial->opset, &model);
    Map origins = {0};
    for (int i = 0; i < blocked.n; i++)
        map_put_at(&trial->ctx, &origins, blocked.v[i]->origin, trial);
    for (int i = 0; i < trial->obstacles.n; i++) {
        Obstacle *obstacle = &trial->obstacles.v[i];
        if (!obstacle->lowest && !map_get_at(&origins, obstacle->origin))
            obstacle->lowest = trial->opset;
    }
    trial->is_clear = !blocked.n;
}

/* The lowest opset above `opset` at which nothing is blocked, or 0. */
static int search_upwards(Job *job, int opset, Obstacles obstacles)
{
    while (++opset <= P2O_MAX_OPSET) {
        report_progress(&job->ctx, P2O_OPTIMIZING, (double)opset / P2O_MAX_OPSET);
        Trial trial = {job, {job->ctx.host}, opset, obstacles};
        trial.ctx.host.progress = NULL;
        attempt(&trial.ctx, run_trial, &trial);
        arena_free(&trial.ctx.arena);
        if (trial.is_clear)
            return opset;
    }
    return 0;
}

static void report_obstacles(Ctx *ctx, Obstacles obstacles, int opset, int enough)
{
    const char *advice = enough ? format_text(ctx, "Use --opset %d or higher.", enough) : NULL;
    for (int i = 0; i < obstacles.n; i++) {
        const Obstacle *obstacle = &obstacles.v[i];
        const char *lacking = operator_name(obstacle->lacking);
        ctx->origin = obstacle->origin;
        if (obstacle->lowest)
            record_diagnostic(ctx, SEVERITY_ERROR, CODE_OPSET_TOO_LOW,
                              format_text(ctx,
                                          "%s needs opset %d, since opset %d lacks this use of %s",
                                          obstacle->origin ? obstacle->origin->type : "an output",
                                          obstacle->lowest, opset, lacking),
                              advice);
        else
            complain(ctx, CODE_UNSUPPORTED_ARGUMENT, "no opset has this use of %s", lacking);
    }
    ctx->origin = NULL;
}

static Obstacles obstacles_among(Ctx *ctx, Nodes blocked)
{
    Obstacles obstacles = {0};
    Map seen = {0};
    for (int i = 0; i < blocked.n; i++) {
        const Node *node = blocked.v[i];
        if (!map_get_at(&seen, node->origin))
            PUSH(ctx, obstacles, ((Obstacle){node->origin, node->op}));
        map_put_at(ctx, &seen, node->origin, ctx);
    }
    return obstacles;
}

void make_model(Job *job)
{
    Ctx *ctx = &job->ctx;
    int opset = job->options->opset ? job->options->opset : P2O_DEFAULT_OPSET;
    int said_before = diagnostic_count(ctx);
    Model *model;
    job->builder = (Builder){ctx};
    Obstacles obstacles = obstacles_among(ctx, make_model_at(job, &job->builder, opset, &model));
    if (obstacles.n) {
        int enough = search_upwards(job, opset, obstacles);
        keep_diagnostics(ctx, said_before);
        if (!enough || (job->options->opset && !job->options->raise_opset)) {
            report_obstacles(ctx, obstacles, opset, enough);
            abandon(ctx);
        }
        for (int i = 0; i < obstacles.n; i++) {
            ctx->origin = obstacles.v[i].origin;
            if (obstacles.v[i].lowest == enough)
                notify(ctx, CODE_OPSET_RAISED, "the opset is %d instead of %d, which it needs",
                       enough, opset);
        }
        ctx->origin = NULL;
        job->builder = (Builder){ctx};
        make_model_at(job, &job->builder, enough, &model);
    }
    if (ctx->failed)
        abandon(ctx);
    job->model = model;
}
