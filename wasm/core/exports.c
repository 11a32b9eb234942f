/* The boundary between src/p2o.h and core.js.
 *
 * An instance of the module serves one job at a time: JavaScript describes it call by call, runs
 * it, reads the result and ends it. Sizes and offsets cross as doubles, which are exact far beyond
 * any file's size. When memory runs out here the module traps, and core.js drops the instance. */
#include <stdlib.h>
#include <string.h>

#include "p2o.h"

#define EXPORT(name) __attribute__((export_name(#name), used))
#define IMPORT(name) __attribute__((import_module("host"), import_name(#name)))

/* Neither throws: an exception would skip the core's frames. */
IMPORT(read) bool host_read(int file, double offset, void *buffer, size_t size);
IMPORT(progress) bool host_progress(int stage, double fraction);

typedef enum { PROGRAM, WEIGHTS, NEIGHBOUR } FileRole;

typedef struct Block {
    struct Block *next;
    max_align_t bytes[];
} Block;

typedef struct {
    Block *blocks;
    P2oModel model;
    P2oModel *described; /* the model to which add_file adds */
    P2oOptions options;
    P2oReplacement *replacements;
    P2oFile *next_file;
    P2oResult *result;
} Job;

static Job job;

static bool read_input(void *user, int file, uint64_t offset, void *buffer, size_t size)
{
    (void)user;
    return host_read(file, (double)offset, buffer, size);
}

static bool report_progress(void *user, P2oStage stage, double fraction)
{
    (void)user;
    return host_progress((int)stage, fraction);
}

static const P2oHost host = {.read = read_input, .progress = report_progress};

/* The memory lasts until the job ends. */
EXPORT(allocate) void *job_allocate(size_t size)
{
    Block *block = malloc(sizeof(Block) + size);
    if (!block) {
        __builtin_trap();
    }
    block->next = job.blocks;
    job.blocks = block;
    return block->bytes;
}

/* `capacity` bounds the number of files, and so of replacements, that the calls below add. */
EXPORT(begin) void job_begin(size_t capacity)
{
    job.replacements = job_allocate(capacity * sizeof(P2oReplacement));
    job.options.replacements = job.replacements;
    job.next_file = job_allocate(capacity * sizeof(P2oFile));
    job.described = &job.model;
}

#define ON_OPTION(option, ...) (void)(strcmp(name, #option) == 0 && (__VA_ARGS__, true));
#define NUMBER_OPTION(option, field) ON_OPTION(option, job.options.field = number)
#define TEXT_OPTION(option, field) ON_OPTION(option, job.options.field = data)
#define LIST_OPTION(option, field, count)                                                          \
    ON_OPTION(option, job.options.field = data, job.options.count = number)

/* A text is at `data`, and so are the `number` items of a list: texts, or pairs of them. */
EXPORT(setOption)
void job_set_option(const char *name, double number, const void *data){
/* Generated from options/schema.js. */
#include "options.inc"
}

/* The files added from now on belong to this replacement. */
EXPORT(addReplacement) void job_add_replacement(const char *name)
{
    P2oReplacement *replacement = &job.replacements[job.options.replacement_count++];
    *replacement = (P2oReplacement){.name = name};
    job.described = &replacement->model;
}

/* A model's neighbours must be added in one run. */
EXPORT(addFile) void job_add_file(FileRole role, const char *name, double size, int id)
{
    P2oModel *model = job.described;
    P2oFile *file = job.next_file++;
    *file = (P2oFile){.name = name, .size = (uint64_t)size, .id = id};
    if (role == PROGRAM) {
        model->program = *file;
    } else if (role == WEIGHTS) {
        model->weights = file;
    } else if (model->neighbour_count++ == 0) {
        model->neighbours = file;
    }
}

EXPORT(run) bool job_run(bool inspect_only)
{
    job.result = (inspect_only ? p2o_inspect : p2o_convert)(&host, &job.model, &job.options);
    if (!job.result) {
        __builtin_trap();
    }
    return p2o_succeeded(job.result);
}

EXPORT(report) const char *job_report(bool lists_nodes)
{
    return lists_nodes ? p2o_report(job.result) : p2o_brief_report(job.result);
}

EXPORT(segmentCount) size_t job_segment_count(P2oOutput output)
{
    size_t count = 0;
    p2o_segments(job.result, output, &count);
    return count;
}

/* Three doubles for each segment: size, offset and file. */
EXPORT(segments) double *job_segments(P2oOutput output)
{
    size_t count = 0;
    const P2oSegment *segments = p2o_segments(job.result, output, &count);
    double(*rows)[3] = job_allocate(count * sizeof *rows);
    for (size_t i = 0; i < count; i++) {
        rows[i][0] = (double)segments[i].size;
        rows[i][1] = (double)segments[i].offset;
        rows[i][2] = segments[i].file;
    }
    return (double *)rows;
}

EXPORT(readOutput) bool job_read_output(P2oOutput output, double offset, void *buffer, size_t size)
{
    return p2o_read_output(job.result, output, (uint64_t)offset, buffer, size);
}

EXPORT(end) void job_end(void)
{
    if (job.result) {
        p2o_free(job.result);
    }
    while (job.blocks) {
        Block *next = job.blocks->next;
        free(job.blocks);
        job.blocks = next;
    }
    job = (Job){0};
}

static char scratch[P2O_SNIFF_SIZE];

EXPORT(sniffBuffer) char *sniff_buffer(void)
{
    return scratch;
}

EXPORT(sniff) const char *sniff_buffered(size_t size)
{
    return p2o_sniff(scratch, size);
}

/* NULL past the last. */
EXPORT(operatorName) const char *buffered_operator_name(P2oDialect dialect, size_t index)
{
    return p2o_operator_name(dialect, index, scratch) ? scratch : NULL;
}

EXPORT(targets) const char *targets(void)
{
    return p2o_targets();
}

EXPORT(version) const char *version(void)
{
    return p2o_version();
}
