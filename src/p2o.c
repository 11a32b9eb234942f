/* The public functions. No failure jumps past them. */
#include <stdlib.h>

#include "job.h"
#include "lower/signature.h"
#include "report/report.h"
#include "target/target.h"

static P2oResult *start(const P2oHost *host, const P2oModel *model, const P2oOptions *options,
                        bool is_inspection)
{
    static const P2oOptions defaults;
    Job *job = calloc(1, sizeof *job);
    if (!job)
        return NULL;
    job->ctx.host = *host;
    job->purpose = is_inspection ? INSPECT : CONVERT;
    job->source = model;
    job->ctx.options = options ? options : &defaults;
    attempt(&job->ctx, run_job, job);
    job->source = NULL;
    job->ctx.options = NULL;
    return job;
}

P2oResult *p2o_convert(const P2oHost *host, const P2oModel *model, const P2oOptions *options)
{
    return start(host, model, options, false);
}

P2oResult *p2o_inspect(const P2oHost *host, const P2oModel *model, const P2oOptions *options)
{
    return start(host, model, options, true);
}

void p2o_free(P2oResult *result)
{
    if (!result)
        return;
    arena_free(&result->ctx.arena);
    arena_free(&result->report.arena);
    free(result);
}

bool p2o_succeeded(const P2oResult *result)
{
    return has_succeeded(result);
}

const P2oDiagnostic *p2o_diagnostic(const P2oResult *result, size_t index)
{
    const Diagnostic *diagnostic = diagnostic_at(&result->ctx, index);
    return diagnostic ? &diagnostic->text : NULL;
}

typedef struct {
    Job *job;
    bool lists_nodes;
    const char *text;
} Reporting;

static void write_report(void *data)
{
    Reporting *reporting = data;
    reporting->text = report_text(reporting->job, reporting->lists_nodes);
}

static const char *report_of(P2oResult *result, bool lists_nodes)
{
    Reporting reporting = {result, lists_nodes};
    arena_free(&result->report.arena);
    result->report = (Ctx){0};
    if (attempt(&result->report, write_report, &reporting))
        return reporting.text;
    result->ctx.failed = result->ctx.stopped = true;
    return "{\"diagnostics\":[{\"severity\":\"error\",\"code\":\"out-of-memory\",\"count\":1,"
           "\"message\":\"memory ran out\",\"operator\":null,\"place\":null,\"advice\":null,"
           "\"class\":\"error\",\"option\":null,\"facts\":{\"place\":null,\"advice\":null,"
           "\"message\":{\"template\":\"memory ran out\",\"values\":[]}}}]}";
}

const char *p2o_report(P2oResult *result)
{
    return report_of(result, true);
}

const char *p2o_brief_report(P2oResult *result)
{
    return report_of(result, false);
}

static Output *output_of(const P2oResult *result, P2oOutput output)
{
    return (Output *)(output == P2O_DATA_FILE ? &result->files.data : &result->files.model);
}

const P2oSegment *p2o_segments(const P2oResult *result, P2oOutput output, size_t *count)
{
    *count = output_of(result, output)->segments.n;
    return output_of(result, output)->segments.v;
}

uint64_t p2o_output_size(const P2oResult *result, P2oOutput output)
{
    return output_of(result, output)->size;
}

typedef struct {
    Builder *b;
    Output *output;
    uint64_t offset;
    void *buffer;
    size_t size;
} Reading;

static void read_part(void *data)
{
    const Reading *reading = data;
    read_output(reading->b, reading->output, reading->offset, reading->buffer, reading->size);
}

bool p2o_read_output(P2oResult *result, P2oOutput output, uint64_t offset, void *buffer,
                     size_t size)
{
    Reading reading = {&result->builder, output_of(result, output), offset, buffer, size};
    return p2o_succeeded(result) && attempt(&result->ctx, read_part, &reading);
}

bool p2o_operator_name(P2oDialect dialect, size_t index, char name[P2O_OPERATOR_NAME_SIZE])
{
    return listed_operator(dialect, index, name);
}

const char *p2o_targets(void)
{
    return profiles_json();
}

const char *p2o_version(void)
{
    return P2O_VERSION;
}
