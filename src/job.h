/* One conversion or inspection, from the files to the result. */
#ifndef P2O_JOB_H
#define P2O_JOB_H

#include "paddle/program.h"
#include "target/target.h"
#include "write/write.h"

struct P2oResult {
    Ctx ctx;
    const P2oModel *source; /* good only during the call */
    enum { CONVERT, INSPECT, TRY_OPSET } purpose;
    int opset;

    /* Each stage fills in its part. Those after a failure stay zeroed. */
    Program *program;
    const Program **replacements;
    Target target;
    int said_while_reading; /* the number of diagnostics that hold at any opset */
    Builder builder;
    Nodes unsupported; /* at this opset; the pipeline stops at them */
    Model *model;
    Names names;
    Files files;
    const char *dump;

    Ctx report; /* its own memory, so that it can tell of a lack of memory */
};
typedef struct P2oResult Job;

static inline bool has_succeeded(const Job *job)
{
    return job->purpose == INSPECT ? job->builder.ctx && !job->ctx.stopped : !job->ctx.failed;
}

void check_options(Ctx *ctx, const P2oOptions *options);
/* Fills in the job's programs, and finds their weights. */
void load_programs(Job *job);
/* Fails unless the target takes inputs of these shapes. */
void check_inputs(Ctx *ctx, const Model *model, const Target *target);
/* Reports the unsupported nodes that no other opset would help, and tells whether there are any. */
bool report_what_target_lacks(Job *job, const Model *model);
/* At the job's opset. A job that has its programs already goes on from them. */
void run_pipeline(Job *job);
/* Runs the pipeline at the opset that the options lead to. */
void run_job(void *data); /* the Job */

#endif
