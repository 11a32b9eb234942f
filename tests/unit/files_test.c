/* What the C interface says of mistaken, truncated and mismatched files. */
#include "../fuzz/targets.h"

typedef struct {
    const char *v;
    size_t n;
} Bytes;
#define BYTES(literal) ((Bytes){literal, sizeof(literal) - 1})

static Bytes load(const char *path)
{
    FILE *file = fopen(path, "rb");
    insist(file, path);
    char *bytes = calloc(MAX_FUZZED_FILE, 1);
    size_t size = fread(bytes, 1, MAX_FUZZED_FILE, file);
    (void)fclose(file);
    return (Bytes){bytes, size};
}

/* With a NULL code, expects success. */
static void expect(Bytes program, Bytes weights, const char *code, const char *words)
{
    Subject subject;
    if (open_subject(&subject, program.v, program.n)) {
        set_weights(&subject, weights.v, weights.n);
        attempt(&subject.ctx, index_task, &subject);
    }
    Text report = {&subject.ctx};
    describe_diagnostics(&report, &subject.ctx);
    insist(code ? strstr(report.v, code) && strstr(report.v, words) : !subject.ctx.failed,
           report.v);
    arena_free(&subject.ctx.arena);
}

static void test_mistakes(Bytes program, Bytes weights)
{
    static const char tar[512] = {'a', [257] = 'u', 's', 't', 'a', 'r'};
    const struct {
        Bytes bytes;
        const char *kind;
        const char *words;
    } mistakes[] = {
        {BYTES(""), "empty", "it is empty"},
        {{tar, sizeof tar}, "tar", "Unpack it"},
        {BYTES("\x1F\x8B\x08\0\0\0"), "gzip", "Unpack it"},
        {BYTES("PK\x03\x04\x14\0"), "zip", "Unpack it"},
        {BYTES("\3757zXZ\0\0"), "other-archive", "Unpack it"},
        {BYTES("\x80\x04\x95\x20\0\0"), "pickle", "paddle.jit.save"},
        {BYTES("version https://git-lfs.github.com/spec/v1\nsize 9\n"), "git-lfs-pointer",
         "git lfs pull"},
        {BYTES("../../blobs/4d4d"), "symlink-text", "the file that it names"},
        {BYTES("\n<!DOCTYPE html><html>"), "html", "a web page"},
        {BYTES("\x02\0v2.12\0\0\0\0\0\0\0\0\0\0\0\x10\0\0\0\0\0\0\0"), "paddle-lite",
         "Paddle-Lite"},
        {BYTES("{\"chunkNum\": 1, \"ops\": [], \"vars\": []}"), "paddle-js", "Paddle.js"},
        {BYTES("\x08\x08\x12\x07pytorch"), "onnx", "already an ONNX model"},
        {BYTES("{\"Global\": {\"model_name\": \"x\"}}"), "unknown", "unknown format"},
        {BYTES("\xFF\xD8\xFF\xE0\0\x10JFIF"), "unknown", "unknown format"},
    };
    for (int i = 0; i < COUNT_OF(mistakes); i++) {
        Bytes bytes = mistakes[i].bytes;
        insist(same_text(p2o_sniff(bytes.v, bytes.n), mistakes[i].kind), mistakes[i].kind);
        expect(bytes, weights, "not-a-program", mistakes[i].words);
        expect(program, bytes, "not-weights", mistakes[i].words);
    }
    expect(weights, program, "not-a-program", "it is a weights file");
    expect(program, program, "not-weights", "the program first");
}

static void test_truncation(Bytes program, Bytes weights)
{
    expect(program, weights, NULL, NULL);
    for (size_t size = 1; size < weights.n; size += size < 300 ? 1 : 97)
        expect(program, (Bytes){weights.v, size}, "damaged-weights", "is cut short");
    expect(program, (Bytes){weights.v, weights.n - 1}, "damaged-weights", "inside the weight");
    expect(program, (Bytes){weights.v, weights.n + 1}, "weights-mismatch", "1 bytes follow");
    for (size_t size = 64; size < program.n; size += 61)
        expect((Bytes){program.v, size}, weights, "damaged-program", "is cut short");
}

static void test_changed_byte(Bytes program, Bytes weights, size_t offset, const char *code,
                              const char *words)
{
    char *changed = memcpy(malloc(weights.n), weights.v, weights.n);
    changed[offset] ^= 3;
    expect(program, (Bytes){changed, weights.n}, code, words);
    free(changed);
}

static void test_model(const char *program_path, const char *weights_path, const char *kind)
{
    enum { SECOND_VERSION = 12, DTYPE = 21, FIRST_SIZE = 23 };
    Bytes program = load(program_path);
    Bytes weights = load(weights_path);
    insist(same_text(p2o_sniff(program.v, program.n), kind), kind);
    insist(same_text(p2o_sniff(weights.v, weights.n), "weights"), "weights");
    test_mistakes(program, weights);
    test_truncation(program, weights);
    test_changed_byte(program, weights, DTYPE, "weights-mismatch", "the file has float64");
    test_changed_byte(program, weights, FIRST_SIZE, "weights-mismatch", "another model");
    test_changed_byte(program, weights, SECOND_VERSION, "not-weights", "unknown format");
    free((void *)program.v);
    free((void *)weights.v);
}

int main(void)
{
    test_model("tests/fixtures/shapes/legacy/shapes.pdmodel",
               "tests/fixtures/shapes/legacy/shapes.pdiparams", "legacy-program");
    test_model("examples/model/shapes.json", "examples/model/shapes.pdiparams", "pir-program");
    return 0;
}
