/* p2o-wasm: converts PaddlePaddle inference models to ONNX.
 *
 * The library opens no file, prints nothing and keeps no global state. The caller lists its files
 * and reads from them on request; a result describes each output file as a list of segments.
 * Zeroed options mean the defaults. All text is UTF-8. */
#ifndef P2O_H
#define P2O_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __GNUC__
#define P2O_API __attribute__((visibility("default")))
#else
#define P2O_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

enum { P2O_MIN_OPSET = 7, P2O_DEFAULT_OPSET = 17, P2O_MAX_OPSET = 26 };

typedef enum { P2O_READING, P2O_CONVERTING, P2O_OPTIMIZING, P2O_WRITING } P2oStage;

typedef struct {
    /* Fills `buffer` from the caller's file number `file`. False if it cannot give every byte. */
    bool (*read)(void *user, int file, uint64_t offset, void *buffer, size_t size);
    /* Optional. `fraction` runs from 0 to 1 within a stage. False cancels the conversion. */
    bool (*progress)(void *user, P2oStage stage, double fraction);
    void *user;
} P2oHost;

typedef struct {
    const char *name; /* shown in messages; for a file per weight, the variable's name */
    uint64_t size;
    int id; /* the caller's number for the file, not negative */
} P2oFile;

typedef struct {
    P2oFile program;
    const P2oFile *weights; /* the combined weights file, or NULL */
    /* Without `weights`: the files beside the program, among which each weight is found by name. */
    const P2oFile *neighbours;
    size_t neighbour_count;
} P2oModel;

typedef struct {
    const char *key;
    const char *value;
} P2oPair;

typedef struct {
    const char *name; /* the Paddle operator */
    P2oModel model;   /* a program with the same inputs and outputs, inlined in its place */
} P2oReplacement;

typedef struct {
    int opset;        /* kept exactly; 0 is P2O_DEFAULT_OPSET, raised when the model needs more */
    bool raise_opset; /* treat a given `opset` as the lowest wanted */

    const P2oPair *input_shapes; /* input name -> "1,3,-1,width"; -1 or a name is dynamic */
    size_t input_shape_count;
    const char *const *outputs; /* end the graph at these values */
    size_t output_count;
    const P2oPair *renames; /* old name of an input or output -> new name */
    size_t rename_count;
    bool no_nms; /* end a detector at the boxes and scores that enter NMS */

    bool fp16;
    bool dequantize;
    bool no_optimize;

    bool external_data;               /* weights go to a second output file */
    uint64_t external_data_threshold; /* the size from which they do so unasked; 0 is 2 GiB */
    bool link_weights;                /* refer to the Paddle weights file, without reading it */
    const char *data_file_name;       /* the name under which the model refers to either file */

    const P2oPair *metadata;
    size_t metadata_count;
    const P2oPair *custom_ops; /* Paddle operator -> name of a node in the domain "Paddle" */
    size_t custom_op_count;
    const P2oReplacement *replacements;
    size_t replacement_count;

    const char *const *allow; /* codes of the class "inexact" that do not stop the conversion */
    size_t allow_count;
    const char
        *paddle_version; /* "2.6.1": the release whose kernels to follow; NULL is the writer */
    const char *dump;    /* "read", "lower", "optimize" or "fit": adds `dump` to the report */

    const P2oPair
        *picture_steps; /* preprocessing to build in, as docs/preprocessing.md writes it */
    size_t picture_step_count;

    const char *target;       /* a name from p2o_targets; NULL is the first */
    const char *const *avoid; /* ONNX operators that the file must not hold */
    size_t avoid_count;
    const P2oPair *input_values; /* input name -> "1,1": the constant that takes its place */
    size_t input_value_count;

    bool int8_weights;
} P2oOptions;

typedef struct P2oResult P2oResult;

/* Both return NULL only when there is no memory for a result; `options` may be NULL.
 * The host must stay usable until the result is freed. The other arguments need not. */
P2O_API P2oResult *p2o_convert(const P2oHost *host, const P2oModel *model,
                               const P2oOptions *options);
/* Needs only the program. Succeeds for any program that can be read, convertible or not. */
P2O_API P2oResult *p2o_inspect(const P2oHost *host, const P2oModel *model,
                               const P2oOptions *options);
P2O_API void p2o_free(P2oResult *result);

P2O_API bool p2o_succeeded(const P2oResult *result);
/* A warning is about a file that may not give Paddle's result, and that `allow` let through. */
typedef enum { P2O_ERROR, P2O_WARNING, P2O_NOTICE } P2oSeverity;
typedef struct {
    P2oSeverity severity;
    const char *code; /* stable, such as "unsupported-operator" */
    const char *message;
    const char *paddle_operator; /* this and the next two may be NULL */
    const char *place;
    const char *advice;
} P2oDiagnostic;

/* Errors come first, so a failed result has its cause at index 0. NULL past the last. The result
 * owns it. */
P2O_API const P2oDiagnostic *p2o_diagnostic(const P2oResult *result, size_t index);
/* The report as JSON, after a failure too. The result owns the text. */
P2O_API const char *p2o_report(P2oResult *result);
/* The same without a conversion's list of `nodes`, which is most of it. */
P2O_API const char *p2o_brief_report(P2oResult *result);

typedef enum { P2O_MODEL_FILE, P2O_DATA_FILE } P2oOutput;

/* A run of an output file. Where `file` is not negative, the run is a copy of that input file
 * from `offset`, which the caller may make by any faster means than p2o_read_output. */
typedef struct {
    uint64_t size;
    uint64_t offset;
    int file;
} P2oSegment;

/* The segments in order. An output that was not made has none. */
P2O_API const P2oSegment *p2o_segments(const P2oResult *result, P2oOutput output, size_t *count);
P2O_API uint64_t p2o_output_size(const P2oResult *result, P2oOutput output);
/* Gives any part of an output. On false, the result has failed and the report says why.
 * Reading can add warnings, so take the report last. */
P2O_API bool p2o_read_output(P2oResult *result, P2oOutput output, uint64_t offset, void *buffer,
                             size_t size);

enum { P2O_SNIFF_SIZE = 4096 };

/* Names what a file is, from its first P2O_SNIFF_SIZE bytes (or all of a shorter one):
 *   usable:   "legacy-program", "pir-program", "weights"
 *   archives: "tar", "gzip", "zip"
 *   mistakes: "empty", "pickle", "git-lfs-pointer", "symlink-text", "html", "paddle-lite",
 *             "paddle-js", "onnx", "other-archive", "unknown"
 * Converting a mistake gives a diagnostic that says what to bring instead. */
P2O_API const char *p2o_sniff(const void *head, size_t size);

/* The name of the convertible operator number `index` of a dialect, written to `name`.
 * False past the last. */
typedef enum { P2O_LEGACY, P2O_PIR } P2oDialect;
enum { P2O_OPERATOR_NAME_SIZE = 64 };
P2O_API bool p2o_operator_name(P2oDialect dialect, size_t index, char name[P2O_OPERATOR_NAME_SIZE]);

/* JSON: a list of [name, runtime, highest opset, highest rank, rules, dtypes, operators, lacked
 * uses], then null. */
P2O_API const char *p2o_targets(void);

P2O_API const char *p2o_version(void);

#ifdef __cplusplus
}
#endif

#endif
