/* The boundary between src/p2o.h and core.js.
 *
 * An instance of the module serves one job at a time: JavaScript describes it call by call, runs
 * it, reads the result and ends it. Sizes and offsets cross as doubles, which are exact far beyond
 * any file's size. When memory runs out here the module traps, and core.js drops the instance. */
#include <stdlib.h>

#include "p2o.h"

#define EXPORT(name) __attribute__((export_name(#name), used))
#define IMPORT(name) __attribute__((import_module("host"), import_name(#name)))

/* Neither throws: an exception would skip the core's frames. */
IMPORT(read) bool host_read(int file, double offset, void *buffer, size_t size);
IMPORT(progress) bool host_progress(int stage, double fraction);

typedef enum { INPUT_SHAPES, RENAMES, METADATA, CUSTOM_OPS, PAIR_LIST_COUNT } PairList;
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
    P2oPair *pairs[PAIR_LIST_COUNT];
    size_t pair_counts[PAIR_LIST_COUNT];
    const char **outputs;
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

/* `capacity` bounds the number of items that the calls below add to any one list. */
EXPORT(begin) void job_begin(size_t capacity)
{
    for (int list = 0; list < PAIR_LIST_COUNT; list++) {
        job.pairs[list] = job_allocate(capacity * sizeof(P2oPair));
    }
    job.outputs = (const char **)job_allocate(capacity * sizeof(char *));
    job.replacements = job_allocate(capacity * sizeof(P2oReplacement));
    job.next_file = job_allocate(capacity * sizeof(P2oFile));
    job.described = &job.model;
}

EXPORT(setGraphOptions)
void job_set_graph_options(int opset, bool raise_opset, bool no_nms, bool fp16, bool dequantize,
                           bool no_optimize)
{
    job.options.opset = opset;
    job.options.raise_opset = raise_opset;
    job.options.no_nms = no_nms;
    job.options.fp16 = fp16;
    job.options.dequantize = dequantize;
    job.options.no_optimize = no_optimize;
}

EXPORT(setDataOptions)
void job_set_data_options(bool external_data, double threshold, bool link_weights,
                          const char *file_name)
{
    job.options.external_data = external_data;
    job.options.external_data_threshold = (uint64_t)threshold;
    job.options.link_weights = link_weights;
    job.options.data_file_name = file_name;
}

EXPORT(addPair) void job_add_pair(PairList list, const char *key, const char *value)
{
    job.pairs[list][job.pair_counts[list]++] = (P2oPair){key, value};
}

EXPORT(addOutput) void job_add_output(const char *name)
{
    job.outputs[job.options.output_count++] = name;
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
    P2oOptions *options = &job.options;
    options->input_shapes = job.pairs[INPUT_SHAPES];
    options->input_shape_count = job.pair_counts[INPUT_SHAPES];
    options->renames = job.pairs[RENAMES];
    options->rename_count = job.pair_counts[RENAMES];
    options->metadata = job.pairs[METADATA];
    options->metadata_count = job.pair_counts[METADATA];
    options->custom_ops = job.pairs[CUSTOM_OPS];
    options->custom_op_count = job.pair_counts[CUSTOM_OPS];
    options->outputs = job.outputs;
    options->replacements = job.replacements;

    job.result = (inspect_only ? p2o_inspect : p2o_convert)(&host, &job.model, options);
    if (!job.result) {
        __builtin_trap();
    }
    return p2o_succeeded(job.result);
}

EXPORT(report) const char *job_report(void)
{
    return p2o_report(job.result);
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
