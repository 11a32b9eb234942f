/* A file to be written, as a list of contents that are read only when the file is. */
#ifndef P2O_WRITE_SEGMENTS_H
#define P2O_WRITE_SEGMENTS_H

#include "ir/contents.h"

typedef struct {
    uint64_t start;
    const Contents *contents;
} Piece;

typedef struct {
    LIST(Piece) pieces;
    LIST(P2oSegment) segments;
    uint64_t size;
    void *aligned; /* for the reads that split an element */
} Output;

void output_contents(Ctx *ctx, Output *output, const Contents *contents);
void output_bytes(Ctx *ctx, Output *output, const void *bytes, size_t size); /* not copied */
void read_output(Builder *b, Output *output, uint64_t offset, char *buffer, size_t size);

#endif
