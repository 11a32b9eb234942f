/* Pins the C interface: a program that was built against a release must go on working. */
#include "expect.h"

// NOLINTBEGIN(bugprone-macro-parentheses): a type cannot have them
#define PINNED(function, Type)                                                                     \
    _Static_assert(_Generic(&(function), Type : 1, default : 0), #function)
// NOLINTEND(bugprone-macro-parentheses)

typedef P2oResult *(*Start)(const P2oHost *, const P2oModel *, const P2oOptions *);
PINNED(p2o_convert, Start);
PINNED(p2o_inspect, Start);
PINNED(p2o_free, void (*)(P2oResult *));
PINNED(p2o_succeeded, bool (*)(const P2oResult *));
PINNED(p2o_report, const char *(*)(P2oResult *));
PINNED(p2o_brief_report, const char *(*)(P2oResult *));
PINNED(p2o_segments, const P2oSegment *(*)(const P2oResult *, P2oOutput, size_t *));
PINNED(p2o_output_size, uint64_t (*)(const P2oResult *, P2oOutput));
PINNED(p2o_read_output, bool (*)(P2oResult *, P2oOutput, uint64_t, void *, size_t));
PINNED(p2o_sniff, const char *(*)(const void *, size_t));
PINNED(p2o_operator_name, bool (*)(P2oDialect, size_t, char *));
PINNED(p2o_version, const char *(*)(void));

_Static_assert(P2O_READING == 0 && P2O_CONVERTING == 1 && P2O_OPTIMIZING == 2 && P2O_WRITING == 3,
               "stages");
_Static_assert(P2O_MODEL_FILE == 0 && P2O_DATA_FILE == 1 && P2O_LEGACY == 0 && P2O_PIR == 1,
               "choices");
_Static_assert(P2O_MIN_OPSET == 7 && P2O_DEFAULT_OPSET == 17 && P2O_MAX_OPSET >= 23, "opsets");

#define OPTION(field) offsetof(P2oOptions, field)

int main(void)
{
    /* New fields go at the end. */
    const size_t offsets[] = {
        OPTION(opset),         OPTION(raise_opset),
        OPTION(input_shapes),  OPTION(input_shape_count),
        OPTION(outputs),       OPTION(output_count),
        OPTION(renames),       OPTION(rename_count),
        OPTION(no_nms),        OPTION(fp16),
        OPTION(dequantize),    OPTION(no_optimize),
        OPTION(external_data), OPTION(external_data_threshold),
        OPTION(link_weights),  OPTION(data_file_name),
        OPTION(metadata),      OPTION(metadata_count),
        OPTION(custom_ops),    OPTION(custom_op_count),
        OPTION(replacements),  OPTION(replacement_count),
    };
    for (int i = 1; i < COUNT_OF(offsets); i++)
        EXPECT(offsets[i] > offsets[i - 1] && offsets[i] - offsets[i - 1] <= 8);

    const P2oFile file = {"empty", 0, 3};
    const P2oModel model = {file, &file, NULL, 0};
    const P2oSegment segment = {1, 2, 3};
    EXPECT(file.size == 0 && file.id == 3 && model.weights == &file && !model.neighbour_count);
    EXPECT(segment.size == 1 && segment.offset == 2 && segment.file == 3);

    P2oResult *result =
        p2o_convert(&(P2oHost){.read = NULL, .progress = NULL, .user = NULL}, &model, NULL);
    size_t count;
    p2o_segments(result, P2O_MODEL_FILE, &count);
    EXPECT(!p2o_succeeded(result) && !count && strstr(p2o_report(result), "\"not-a-program\""));
    p2o_free(result);
    return 0;
}
