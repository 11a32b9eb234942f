/* Converts the model in the file `program` (and `weights`, if there is one) of each folder named on
 * the command line, at several opsets, and reads every result. The operator
 * tests check the results; this only lets gcov see which lines make them. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "p2o.h"

static bool read_input(void *files, int file, uint64_t offset, void *buffer, size_t size)
{
    FILE *stream = ((FILE **)files)[file];
    return fseek(stream, (long)offset, SEEK_SET) == 0 && fread(buffer, 1, size, stream) == size;
}

static FILE *open_input(const char *folder, P2oFile *file)
{
    char path[4096];
    (void)snprintf(path, sizeof path, "%s/%s", folder, file->name);
    FILE *stream = fopen(path, "rb");
    if (stream && fseek(stream, 0, SEEK_END) == 0)
        file->size = (uint64_t)ftell(stream);
    return stream;
}

static void consume(P2oResult *result)
{
    static char buffer[1 << 16];
    for (P2oOutput output = P2O_MODEL_FILE; output <= P2O_DATA_FILE; output++) {
        uint64_t size = p2o_output_size(result, output);
        for (uint64_t offset = 0; offset < size; offset += sizeof buffer)
            p2o_read_output(result, output, offset, buffer,
                            size - offset < sizeof buffer ? size - offset : sizeof buffer);
    }
    p2o_report(result);
    p2o_free(result);
}

static void replay(const char *folder)
{
    /* The folder's name ends in the options that its case gives. */
    P2oOptions given = {.fp16 = strstr(folder, "+fp16"),
                        .dequantize = strstr(folder, "+dequantize")};
    P2oFile weights = {"weights", 0, 1};
    P2oModel model = {{"program", 0, 0}};
    FILE *files[] = {open_input(folder, &model.program), open_input(folder, &weights)};
    model.weights = files[1] ? &weights : NULL;
    P2oHost host = {read_input, NULL, files};

    static const int opsets[] = {7, 9, 10, 11, 13, 17, 26};
    for (size_t i = 0; i < sizeof opsets / sizeof *opsets; i++) {
        given.opset = opsets[i];
        consume(p2o_convert(&host, &model, &given));
    }
    given.no_optimize = true;
    consume(p2o_convert(&host, &model, &given));
    consume(p2o_inspect(&host, &model, NULL));
    for (int i = 0; i < 2; i++)
        if (files[i])
            (void)fclose(files[i]);
}

int main(int count, char **arguments)
{
    for (int i = 1; i < count; i++)
        replay(arguments[i]);
    return 0;
}
