/* What the fuzzers do with an input. The test that replays their findings does the same. */
#ifndef P2O_TESTS_FUZZ_TARGETS_H
#define P2O_TESTS_FUZZ_TARGETS_H

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "paddle/edit/edit.h"
#include "paddle/read/read.h"
#include "report/report.h"

/* Larger weights are left in a file that is never read, and larger outputs are not read back. */
enum { MAX_FUZZED_FILE = 1 << 20 };

typedef struct {
    const uint8_t *bytes[2]; /* the program, then the weights */
    P2oFile files[2];
    Ctx ctx;
    Program *program;
} Subject;

static inline void insist(bool holds, const char *what)
{
    if (!holds) {
        (void)fprintf(stderr, "%s\n", what);
        abort();
    }
}

static inline bool read_subject(void *user, int file, uint64_t offset, void *buffer, size_t size)
{
    const Subject *subject = user;
    uint64_t length = subject->files[file].size;
    insist(offset <= length && size <= length - offset, "a read goes past the end of its file");
    if (size)
        memcpy(buffer, subject->bytes[file] + offset, size);
    return true;
}

static inline void set_weights(Subject *subject, const void *bytes, size_t size)
{
    subject->bytes[1] = bytes;
    subject->files[1] = (P2oFile){"weights", size, 1};
}

static inline void read_task(void *data)
{
    Subject *subject = data;
    subject->program = read_program(&subject->ctx, &subject->files[0]);
}

/* Tells whether the program can be read. Free the subject's arena either way. */
static inline bool open_subject(Subject *subject, const void *program, size_t size)
{
    *subject = (Subject){{program}, {{"program", size, 0}}};
    subject->ctx.host = (P2oHost){read_subject, NULL, subject};
    return attempt(&subject->ctx, read_task, subject);
}

static inline void describe_task(void *data)
{
    Subject *subject = data;
    Text json = {&subject->ctx};
    describe_graph(&json, subject->program);
    prune_program(&subject->ctx, subject->program, false);
    describe_operators(&json, subject->program);
    describe_graph(&json, subject->program);
    predict_weights(&subject->ctx, subject->program);
}

/* Gives -1, which keeps an input out of the corpus, for a program of the other format. */
static inline int fuzz_reader(const uint8_t *data, size_t size, const char *other_format)
{
    if (same_text(p2o_sniff(data, size), other_format))
        return -1;
    Subject subject;
    if (open_subject(&subject, data, size))
        attempt(&subject.ctx, describe_task, &subject);
    arena_free(&subject.ctx.arena);
    return 0;
}

static inline uint64_t stored_size(const Var *weight)
{
    uint64_t size = (uint64_t)dtype_size(weight->dtype);
    for (int i = 0; i < weight->dims.n; i++)
        size *= (uint64_t)weight->dims.v[i];
    return size;
}

static inline void index_task(void *data)
{
    Subject *subject = data;
    Vars weights = subject->program->weights;
    index_weights(&subject->ctx, subject->program,
                  &(P2oModel){subject->files[0], &subject->files[1]});
    uint64_t end = 0;
    for (int i = 0; i < weights.n; i++) {
        insist(weights.v[i]->weight->offset > end, "two weights overlap");
        end = weights.v[i]->weight->offset + stored_size(weights.v[i]);
    }
    insist(end == subject->files[1].size, "the weights do not end with their file");
}

/* The input is the program's length in two bytes, the program, and the weights. */
static inline int fuzz_weights(const uint8_t *data, size_t size)
{
    size_t length = size < 2 ? size : (size_t)(data[0] | data[1] << 8);
    if (size < 2 + length)
        return -1;
    Subject subject;
    bool is_program = open_subject(&subject, data + 2, length);
    set_weights(&subject, data + 2 + length, size - 2 - length);
    if (is_program)
        attempt(&subject.ctx, index_task, &subject);
    arena_free(&subject.ctx.arena);
    return is_program ? 0 : -1;
}

static inline void append_record(Text *file, const Var *weight)
{
    uint8_t header[20 + 2 + 11 * 32] = {[20] = 8};
    while (dtype_of_paddle_number(header[21]) != weight->dtype)
        header[21]++;
    size_t size = 22;
    for (int i = 0; i < weight->dims.n; i++) {
        header[size++] = 16;
        uint64_t rest = (uint64_t)weight->dims.v[i];
        for (; rest >= 0x80; rest >>= 7)
            header[size++] = (uint8_t)(rest | 0x80);
        header[size++] = (uint8_t)rest;
    }
    header[16] = (uint8_t)(size - 20);
    header[17] = (uint8_t)((size - 20) >> 8);
    append_bytes(file, header, size);

    DType part = is_complex(weight->dtype) ? F32 : weight->dtype;
    int64_t count = (int64_t)stored_size(weight) / dtype_size(part);
    void *elements = allocate(file->ctx, count, (size_t)dtype_size(part));
    for (int64_t i = 0; i < count; i++)
        store_int(part, elements, i, (i + 1) % 3);
    append_bytes(file, elements, (size_t)stored_size(weight));
}

/* Makes weights that fit the program, however it was mutated. */
static inline void make_weights_task(void *data)
{
    Subject *subject = data;
    Vars weights = subject->program->weights;
    predict_weights(&subject->ctx, subject->program);
    Text file = {&subject->ctx};
    for (int i = 0; i < weights.n; i++) {
        if (file.n + stored_size(weights.v[i]) > MAX_FUZZED_FILE)
            abandon(&subject->ctx);
        append_record(&file, weights.v[i]);
    }
    set_weights(subject, file.v, file.n);
}

static inline void check_result(P2oResult *result)
{
    insist(result, "there is no result");
    uint64_t size = p2o_succeeded(result) ? p2o_output_size(result, P2O_MODEL_FILE) : 0;
    if (size && size <= MAX_FUZZED_FILE) {
        void *output = malloc((size_t)size);
        p2o_read_output(result, P2O_MODEL_FILE, 0, output, (size_t)size);
        free(output);
    }
    const char *report = p2o_report(result);
    insist(!strstr(report, "\"code\":\"internal-error\""), report);
    p2o_free(result);
}

/* The input is a program. The options follow from its hash, so a finding is a plain file. */
static inline int fuzz_pipeline(const uint8_t *data, size_t size)
{
    Subject subject;
    if (!open_subject(&subject, data, size)) {
        arena_free(&subject.ctx.arena);
        return -1;
    }
    uint32_t hash = 2166136261U;
    for (size_t i = 0; i < size; i++)
        hash = (hash ^ data[i]) * 16777619U;
    bool has_weights = attempt(&subject.ctx, make_weights_task, &subject);
    P2oOptions options = {
        .opset = P2O_MIN_OPSET + (int)((hash >> 16) % (P2O_MAX_OPSET - P2O_MIN_OPSET + 1)),
        .fp16 = has_weights && (hash >> 4 & 7) == 0,
        .dequantize = (hash >> 7 & 3) == 0,
        .no_optimize = (hash >> 9 & 3) == 0,
        .link_weights = !has_weights,
        .data_file_name = "weights",
    };
    P2oModel model = {subject.files[0], has_weights ? &subject.files[1] : NULL};
    check_result(
        (hash >> 11 & 15 ? p2o_convert : p2o_inspect)(&subject.ctx.host, &model, &options));
    arena_free(&subject.ctx.arena);
    return 0;
}

#endif
