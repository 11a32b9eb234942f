#include "write/segments.h"

#include <string.h>

enum { ALIGNED_SIZE = 1 << 16 };

void output_contents(Ctx *ctx, Output *output, const Contents *contents)
{
    uint64_t size = contents_size(contents);
    if (!size)
        return;
    PUSH(ctx, output->pieces, ((Piece){output->size, contents}));
    output->size += size;

    P2oSegment *last = output->segments.n ? &output->segments.v[output->segments.n - 1] : NULL;
    if (contents->kind == IN_FILE)
        PUSH(ctx, output->segments, ((P2oSegment){size, contents->offset, contents->file->id}));
    else if (last && last->file < 0)
        last->size += size;
    else
        PUSH(ctx, output->segments, ((P2oSegment){size, 0, -1}));
}

void output_bytes(Ctx *ctx, Output *output, const void *bytes, size_t size)
{
    Contents contents = {IN_MEMORY, U8, (int64_t)size, bytes};
    output_contents(ctx, output, copy_of(ctx, &contents, 1, sizeof contents));
}

static const Piece *piece_at(const Output *output, uint64_t offset)
{
    int low = 0;
    for (int high = output->pieces.n; high - low > 1;) {
        int middle = low + (high - low) / 2;
        if (output->pieces.v[middle].start <= offset)
            low = middle;
        else
            high = middle;
    }
    return &output->pieces.v[low];
}

/* Reads some of `size` bytes from one piece, and tells how many. */
static size_t read_some(Builder *b, Output *output, uint64_t offset, char *buffer, size_t size)
{
    const Piece *piece = piece_at(output, offset);
    const Contents *contents = piece->contents;
    size_t width = dtype_size(contents->dtype);
    int64_t first = (int64_t)((offset - piece->start) / width);
    size_t skipped = (offset - piece->start) % width;
    int64_t count = min_int(contents->count - first, (int64_t)(size / width));
    if (count && !skipped && (contents->kind == IN_FILE || (uintptr_t)buffer % width == 0)) {
        read_contents(b, contents, first, count, buffer);
        return (size_t)count * width;
    }
    if (!output->aligned)
        output->aligned = allocate(b->ctx, ALIGNED_SIZE, 1);
    count = min_int(max_int(count, 1), (int64_t)(ALIGNED_SIZE / width));
    read_contents(b, contents, first, count, output->aligned);
    size = (size_t)min_int((int64_t)size, count * (int64_t)width - (int64_t)skipped);
    memcpy(buffer, (char *)output->aligned + skipped, size);
    return size;
}

void read_output(Builder *b, Output *output, uint64_t offset, char *buffer, size_t size)
{
    if (offset > output->size || size > output->size - offset)
        fail(b->ctx, CODE_INVALID_OPTION, "a read goes past the end of the output");
    for (size_t done = 0; done < size;)
        done += read_some(b, output, offset + done, buffer + done, size - done);
}
