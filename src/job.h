/* One conversion or inspection, from the files to the result. */
#ifndef P2O_JOB_H
#define P2O_JOB_H

#include "onnx/onnx.h"
#include "paddle/paddle.h"

struct P2oResult {
    Ctx ctx;
    bool is_inspection;
    const P2oModel *source;    /* good only during the call */
    const P2oOptions *options; /* likewise */

    /* Each stage fills in its part. Those after a failure stay zeroed. */
    Program *program;
    const Program **replacements;
    Builder builder;
    Model *model;
    Names names;
    Files files;

    Ctx report; /* its own memory, so that it can tell of a lack of memory */
};
typedef struct P2oResult Job;

void run_job(void *job);
/* Sets the job's model: lowered, optimised and legalized at the opset that the options lead to. */
void make_model(Job *job);
/* Gives the nodes that `opset` cannot express. */
Nodes make_model_at(const Job *job, Builder *b, int opset, Model **model);
const char *report_text(Job *job);

#endif
