/* Converts a model through the C interface:  convert PROGRAM WEIGHTS OUTPUT.onnx */
#include <stdio.h>

#include "p2o.h"

enum { PROGRAM, WEIGHTS };

static bool read_input(void *user, int file, uint64_t offset, void *buffer, size_t size)
{
    FILE *stream = ((FILE **)user)[file];
    return fseek(stream, (long)offset, SEEK_SET) == 0 && fread(buffer, 1, size, stream) == size;
}

static bool open_input(const char *path, int id, FILE **streams, P2oFile *file)
{
    streams[id] = fopen(path, "rb");
    if (!streams[id] || fseek(streams[id], 0, SEEK_END) != 0) {
        perror(path);
        return false;
    }
    *file = (P2oFile){.name = path, .size = (uint64_t)ftell(streams[id]), .id = id};
    return true;
}

static bool save(P2oResult *result, P2oOutput output, const char *path)
{
    static char buffer[1 << 20];
    uint64_t total = p2o_output_size(result, output);
    FILE *stream = fopen(path, "wb");
    bool is_whole = stream != NULL;
    for (uint64_t done = 0; is_whole && done < total; done += sizeof buffer) {
        size_t size = total - done < sizeof buffer ? (size_t)(total - done) : sizeof buffer;
        is_whole = p2o_read_output(result, output, done, buffer, size) &&
                   fwrite(buffer, 1, size, stream) == size;
    }
    return stream && fclose(stream) == 0 && is_whole;
}

int main(int argc, char **argv)
{
    if (argc != 4) {
        (void)fputs("usage: convert PROGRAM WEIGHTS OUTPUT.onnx\n", stderr);
        return 2;
    }
    static FILE *streams[2];
    P2oFile weights;
    P2oModel model = {.weights = &weights};
    if (!open_input(argv[1], PROGRAM, streams, &model.program) ||
        !open_input(argv[2], WEIGHTS, streams, &weights))
        return 1;

    P2oHost host = {.read = read_input, .user = (void *)streams};
    P2oResult *result = p2o_convert(&host, &model, NULL);
    if (!result)
        return 1;
    /* A model of 2 GiB or more has a data file too, which this example does not save. */
    bool is_saved = p2o_succeeded(result) && !p2o_output_size(result, P2O_DATA_FILE) &&
                    save(result, P2O_MODEL_FILE, argv[3]);
    puts(p2o_report(result));
    p2o_free(result);
    return is_saved ? 0 : 1;
}
