#include "ir/contents.h"

#include <string.h>

#include "ir/fold/kernels.h"

enum {
    DEEPEST_RECIPE = 16,
    PIECE = 16384,         /* elements computed at a time: few reads, yet within the cache */
    SHARED_BYTES = 256,    /* equal constants up to this size are one value */
    FOLD_BUDGET = 24 << 20 /* bytes, for all larger folded tensors together */
};

typedef struct Scratch {
    void *pieces[DEEPEST_RECIPE + 1][MOST_OPERANDS];
    Map loaded;

} Scratch;

static Scratch *scratch_of(Builder *b)
{
    if (!b->scratch)
        b->scratch = NEW(b->ctx, Scratch);
    return b->scratch;
}

uint64_t contents_size(const Contents *contents)
{
    return (uint64_t)contents->count * dtype_size(contents->dtype);
}

bool is_readable(const Contents *contents)
{
    return contents->kind != IN_FILE || contents->file;
}

static void read_operand(Builder *b, const Operand *operand, int64_t first, int64_t count,
                         char *out)
{
    const Contents *contents = operand->contents;
    size_t size = dtype_size(contents->dtype);
    while (count > 0) {
        int64_t index = first / operand->repeat % contents->count;
        int64_t run;
        if (operand->repeat == 1 && contents->count > 1) {
            run = min_int(count, contents->count - index);
            read_contents(b, contents, index, run, out);
        } else {
            run = contents->count == 1 ? count
                                       : min_int(count, operand->repeat - first % operand->repeat);
            read_contents(b, contents, index, 1, out);
            repeat_first_element(out, size, (size_t)run);
        }
        out += run * size;
        first += run;
        count -= run;
    }
}

static void read_computed(Builder *b, const Contents *contents, int64_t first, int64_t count,
                          char *out)
{
    void **pieces = scratch_of(b)->pieces[contents->depth];
    for (int64_t done = 0; done < count; done += PIECE) {
        int64_t run = min_int(PIECE, count - done);
        Items operands[MOST_OPERANDS] = {0};
        for (int i = 0; i < contents->operands.n; i++) {
            if (!pieces[i])
                pieces[i] = NEW_ARRAY(b->ctx, int64_t, PIECE);
            read_operand(b, &contents->operands.v[i], first + done, run, pieces[i]);
            operands[i] = (Items){contents->operands.v[i].contents->dtype, pieces[i]};
        }
        run_kernel(contents->op, operands, (int)run, contents->dtype,
                   out + done * dtype_size(contents->dtype));
    }
}

static void read_joined(Builder *b, const Contents *contents, int64_t first, int64_t count,
                        char *out)
{
    for (int i = 0; i < contents->operands.n && count > 0; i++) {
        const Contents *part = contents->operands.v[i].contents;
        int64_t run = max_int(0, min_int(count, part->count - first));
        read_contents(b, part, first, run, out);
        out += run * dtype_size(part->dtype);
        count -= run;
        first = max_int(0, first - part->count);
    }
}

void read_contents(Builder *b, const Contents *contents, int64_t first, int64_t count, void *out)
{
    size_t size = dtype_size(contents->dtype);
    if (!count)
        return;
    switch (contents->kind) {
    case IN_MEMORY: memcpy(out, (const char *)contents->bytes + first * size, count * size); break;
    case IN_FILE:
        read_file(b->ctx, contents->file, contents->offset + first * size, out, count * size);
        break;
    case PART:
        read_contents(b, contents->operands.v[0].contents, (int64_t)contents->offset + first, count,
                      out);
        break;
    case JOINED: read_joined(b, contents, first, count, out); break;
    case COMPUTED: read_computed(b, contents, first, count, out); break;
    }
}

void *room_to_fold(Builder *b, int64_t count, int size)
{
    if (count < 0 || count > FOLD_LIMIT)
        return NULL;
    if (count * size > SHARED_BYTES * 4) {
        if (b->folded_bytes + count * size > FOLD_BUDGET)
            return NULL;
        b->folded_bytes += count * size;
    }
    return allocate(b->ctx, count, size);
}

const void *bytes_of(Builder *b, const Value *value)
{
    const Contents *contents = value ? value->contents : NULL;
    if (!contents || !is_readable(contents))
        return NULL;
    if (contents->kind == IN_MEMORY)
        return contents->bytes;
    void *bytes = map_get_at(&scratch_of(b)->loaded, contents);
    if (!bytes && (bytes = room_to_fold(b, contents->count, dtype_size(contents->dtype)))) {
        read_contents(b, contents, 0, contents->count, bytes);
        map_put_at(b->ctx, &b->scratch->loaded, contents, bytes);
    }
    return bytes;
}

static Contents *new_contents(Builder *b, Contents contents)
{
    return copy_of(b->ctx, &contents, 1, sizeof contents);
}

static Value *new_constant(Builder *b, Ints dims, const Contents *contents)
{
    Value *value = new_value(b, contents->dtype, dims);
    value->contents = contents;
    return value;
}

Value *constant_of_bytes(Builder *b, DType dtype, Ints dims, const void *bytes)
{
    Contents contents = {IN_MEMORY, dtype, dims_product(b, dims), bytes};
    size_t size = (size_t)contents_size(&contents);
    if (size > SHARED_BYTES || dims.n > 8)
        return new_constant(b, dims, new_contents(b, contents));

    int64_t key[2 + 8 + SHARED_BYTES / sizeof(int64_t)] = {dtype, dims.n};
    for (int i = 0; i < dims.n; i++)
        key[2 + i] = dims.v[i];
    memcpy(key + 2 + dims.n, bytes, size);
    Value **shared =
        (Value **)map_slot(b->ctx, &b->constants, key, (2 + dims.n) * sizeof *key + size);
    if (!*shared)
        *shared = new_constant(b, dims, new_contents(b, contents));
    return *shared;
}

Value *constant_in_file(Builder *b, DType dtype, Ints dims, const P2oFile *file, uint64_t offset)
{
    int64_t count = dims_product(b, dims);
    if (!count)
        return constant_of_bytes(b, dtype, dims, "");
    return new_constant(
        b, dims,
        new_contents(b, (Contents){IN_FILE, dtype, count, .file = file, .offset = offset}));
}

Value *constant_of(Builder *b, Ints dims, const Contents *contents)
{
    return contents->kind == IN_MEMORY
               ? constant_of_bytes(b, contents->dtype, dims, contents->bytes)
               : new_constant(b, dims, contents);
}

static bool add_operand(Builder *b, Contents *recipe, Operand operand)
{
    PUSH(b->ctx, recipe->operands, operand);
    recipe->depth = (int)max_int(recipe->depth, operand.contents->depth + 1);
    return is_readable(operand.contents) && recipe->depth <= DEEPEST_RECIPE;
}

const Contents *part_of_contents(Builder *b, const Contents *whole, int64_t first, int64_t count)
{
    Contents *part = new_contents(b, *whole);
    part->count = count;
    if (whole->kind == IN_MEMORY) {
        part->bytes = (const char *)whole->bytes + first * dtype_size(whole->dtype);
        return part;
    }
    if (whole->kind == IN_FILE) {
        part->offset += (uint64_t)first * dtype_size(whole->dtype);
        return part;
    }
    *part = (Contents){PART, whole->dtype, count, .offset = (uint64_t)first};
    return add_operand(b, part, (Operand){whole}) ? part : NULL;
}

const Contents *joined_contents(Builder *b, Values parts)
{
    Contents *joined = new_contents(b, (Contents){JOINED, parts.v[0]->dtype});
    for (int i = 0; i < parts.n; i++) {
        if (!add_operand(b, joined, (Operand){parts.v[i]->contents}))
            return NULL;
        joined->count += parts.v[i]->contents->count;
    }
    return joined;
}

const Contents *computed_contents(Builder *b, OnnxOp op, DType dtype, int64_t count,
                                  const Operand *operands, int operand_count)
{
    Contents *computed = new_contents(b, (Contents){COMPUTED, dtype, count, .op = op});
    for (int i = 0; i < operand_count; i++)
        if (!add_operand(b, computed, operands[i]))
            return NULL;
    return computed;
}
