/* Finds each weight's elements. Records have no names, so comparing each one's type with its
 * variable's is the only defence against the weights of another model. */
#include "base/limits.h"
#include "base/map.h"
#include "base/text.h"
#include "paddle/read/message.h"
#include "paddle/read/read.h"
#include "paddle/read/sniff.h"

enum {
    FIXED_HEADER_SIZE = 20, /* two versions, the count of LoD levels, the description's length */
    MAX_DESCRIPTION_SIZE = 1024,
    MAX_LOD_LEVELS = 32,
    /* A read costs about as much as skipping this many bytes within one. */
    SMALL_RECORD_SIZE = 64 << 10,
    WINDOW_SIZE = 512 << 10,
};

typedef struct {
    Ctx *ctx;
    Scratch scratch;
    uint8_t *window;
    uint64_t window_start, window_end;

    const P2oFile *file;
    uint64_t offset;
    bool has_quantizer;
    Map computed_with; /* the weights that an operator other than a quantiser reads */
    Vars remaining;    /* the weights that the rest of the file should hold */
} Index;

static bool has_known_size(const Var *var)
{
    return ints_find(var->dims, -1) < 0;
}

static uint64_t data_size(Ctx *ctx, const Var *var)
{
    int64_t count = ints_find(var->dims, 0) < 0;
    for (int i = 0; i < var->dims.n; i++)
        count = checked_product(ctx, count, max_int(var->dims.v[i], 1));
    return (uint64_t)count * (uint64_t)dtype_size(var->dtype);
}

/* As Paddle writes it: a byte each for the type's tag and number, and a tagged varint per size. */
static uint64_t header_size(const Var *var)
{
    uint64_t size = FIXED_HEADER_SIZE + 2;
    for (int i = 0; i < var->dims.n; i++) {
        size += 2;
        for (int64_t rest = var->dims.v[i]; rest >= 0x80; rest >>= 7)
            size++;
    }
    return size;
}

void predict_weights(Ctx *ctx, Program *program)
{
    uint64_t offset = 0;
    for (int i = 0; i < program->weights.n; i++) {
        const Var *var = program->weights.v[i];
        if (!has_known_size(var))
            fail(ctx, CODE_MISSING_WEIGHTS, "only the weights file tells the size of %s",
                 var->name);
        if (!var->weight->file)
            var->weight->offset = offset + header_size(var);
        var->weight->file = NULL;
        offset = var->weight->offset + data_size(ctx, var);
        if (offset > (uint64_t)MAX_ELEMENTS * 16)
            fail(ctx, CODE_LIMIT_EXCEEDED, "the weights are too large for any file");
    }
}

void guess_weights(Ctx *ctx, Program *program)
{
    for (int i = 0; i < program->weights.n; i++) {
        Ints dims = program->weights.v[i]->dims;
        for (int d = 0; d < dims.n; d++)
            dims.v[d] = dims.v[d] < 0 ? 1 : dims.v[d];
    }
    predict_weights(ctx, program);
}

/* Before blaming a record, see whether the file is something else altogether. */
static void refuse_other_file(const Index *index)
{
    FileKind kind = sniff_file(index->ctx, index->file);
    if (kind != FILE_WEIGHTS)
        refuse_file(index->ctx, index->file, kind, CODE_NOT_WEIGHTS);
}

static _Noreturn void fail_cut_short(const Index *index)
{
    refuse_other_file(index);
    fail(index->ctx, CODE_DAMAGED_WEIGHTS,
         "%s is cut short: it ends after %llu bytes, inside the weight %s", index->file->name,
         (unsigned long long)index->file->size, index->remaining.v[0]->name);
}

static _Noreturn void fail_garbled(const Index *index)
{
    refuse_other_file(index);
    fail(index->ctx, CODE_DAMAGED_WEIGHTS, "%s is damaged: the record of the weight %s is garbled",
         index->file->name, index->remaining.v[0]->name);
}

static void skip(Index *index, uint64_t size)
{
    if (size > index->file->size - index->offset)
        fail_cut_short(index);
    index->offset += size;
}

/* Enough for the header at hand, and for those that follow it closely. */
static uint64_t worthwhile_read(const Index *index)
{
    uint64_t size = FIXED_HEADER_SIZE + MAX_DESCRIPTION_SIZE;
    for (int i = 0; i < index->remaining.n - 1; i++) {
        const Var *var = index->remaining.v[i];
        uint64_t record = header_size(var) + data_size(index->ctx, var);
        if (record > SMALL_RECORD_SIZE || size + record > WINDOW_SIZE)
            break;
        size += record;
    }
    return size;
}

static const uint8_t *take_bytes(Index *index, uint64_t size)
{
    uint64_t start = index->offset;
    skip(index, size);
    if (index->offset > index->window_end) {
        uint64_t end = start + worthwhile_read(index);
        index->window_start = start;
        index->window_end = end < index->file->size ? end : index->file->size;
        read_file(index->ctx, index->file, start, index->window,
                  (size_t)(index->window_end - start));
    }
    return index->window + (start - index->window_start);
}

static uint64_t take_number(Index *index, int size, uint64_t highest)
{
    uint64_t number = little_endian(take_bytes(index, (uint64_t)size), size);
    if (number > highest)
        fail_garbled(index);
    return number;
}

static const Paddle__Tensor *take_header(Index *index)
{
    take_number(index, 4, 0);
    for (uint64_t levels = take_number(index, 8, MAX_LOD_LEVELS); levels; levels--)
        skip(index, take_number(index, 8, UINT64_MAX));
    take_number(index, 4, 0);
    uint64_t size = take_number(index, 4, MAX_DESCRIPTION_SIZE);
    const Paddle__Tensor *tensor = parse_message(&index->scratch, &paddle__tensor__descriptor,
                                                 take_bytes(index, size), (size_t)size);
    if (!tensor || !tensor->has_data_type)
        fail_garbled(index);
    return tensor;
}

static bool fits_dims(Ints declared, Ints stored)
{
    /* Releases disagree on whether a single number has an axis. */
    if (declared.n + stored.n == 1)
        return ints_all(declared, 1) && ints_all(stored, 1);
    bool fits = declared.n == stored.n;
    for (int i = 0; fits && i < stored.n; i++)
        fits = stored.v[i] >= 0 && (declared.v[i] < 0 || declared.v[i] == stored.v[i]);
    return fits;
}

static Ints without_ones(Ctx *ctx, Ints dims)
{
    Ints others = {0};
    for (int i = 0; i < dims.n; i++)
        if (dims.v[i] != 1)
            PUSH(ctx, others, dims.v[i]);
    return others;
}

/* Paddle's loader believes the file, and its quantiser leaves the declarations as they were:
 * float32 for int8 levels, and [8] for scales of [1, 8]. Elsewhere a difference means another
 * model, on which Paddle's kernels would fail or miscompute. */
static bool is_requantized(const Index *index, const Var *var, DType dtype, Ints dims)
{
    Ctx *ctx = index->ctx;
    return index->has_quantizer && dtype && dims.n <= MAX_RANK && has_known_size(var) &&
           !map_get_at(&index->computed_with, var) &&
           ints_equal(without_ones(ctx, var->dims), without_ones(ctx, dims));
}

static void take_record(Index *index)
{
    Ctx *ctx = index->ctx;
    Var *var = index->remaining.v[0];
    const Paddle__Tensor *tensor = take_header(index);
    DType dtype = dtype_of_paddle_number(tensor->data_type);
    Ints dims = {tensor->dims, (int)tensor->n_dims};
    bool fits = dtype == var->dtype && fits_dims(var->dims, dims);
    if (!fits && !is_requantized(index, var, dtype, dims))
        fail(ctx, CODE_WEIGHTS_MISMATCH,
             "%s belongs to another model: the program has %s as %s%s, and the file has %s%s",
             index->file->name, var->name, dtype_name(var->dtype), ints_text(ctx, var->dims),
             dtype ? dtype_name(dtype) : "another type ", ints_text(ctx, dims));
    if (!fits || !has_known_size(var))
        var->dims = ints_copy(ctx, dims);
    var->dtype = dtype;
    var->weight->file = index->file;
    var->weight->offset = index->offset;
    skip(index, data_size(ctx, var));
}

static void index_file(Index *index, const P2oFile *file, Vars weights)
{
    Ctx *ctx = index->ctx;
    index->file = file;
    index->offset = index->window_start = index->window_end = 0;
    if (weights.n && !file->size)
        refuse_other_file(index);
    for (int i = 0; i < weights.n; i++) {
        index->remaining = (Vars){weights.v + i, weights.n - i};
        if (index->offset == file->size)
            fail(ctx, CODE_DAMAGED_WEIGHTS,
                 "%s is cut short, or belongs to another model: it holds %d of the %d weights",
                 file->name, i, weights.n);
        take_record(index);
    }
    if (index->offset < file->size)
        fail(ctx, CODE_WEIGHTS_MISMATCH,
             "%s belongs to another model: %llu bytes follow the %d weights that the program has",
             file->name, (unsigned long long)(file->size - index->offset), weights.n);
}

/* A name is only ever looked up among the files that the host listed, never used as a path. */
static void index_neighbours(Index *index, Vars weights, const P2oModel *model)
{
    Map files = {0};
    for (size_t i = 0; i < model->neighbour_count; i++)
        map_put(index->ctx, &files, model->neighbours[i].name, (void *)&model->neighbours[i]);
    int missing = 0;
    const char *example = NULL;
    for (int i = weights.n - 1; i >= 0; i--) {
        if (!map_get(&files, weights.v[i]->weight->key)) {
            missing++;
            example = weights.v[i]->name;
        }
    }
    if (missing && missing == weights.n)
        fail(index->ctx, CODE_MISSING_WEIGHTS,
             "%s has %d weights, and no weights file came with it", model->program.name, weights.n);
    if (missing)
        fail(index->ctx, CODE_MISSING_WEIGHTS,
             "%s has a file for each weight, and %d of the %d are missing, such as %s",
             model->program.name, missing, weights.n, example);
    for (int i = 0; i < weights.n; i++)
        index_file(index, map_get(&files, weights.v[i]->weight->key), (Vars){weights.v + i, 1});
}

static void note_reader(Op *op, void *data)
{
    Index *index = data;
    for (int s = 0; s < op->inputs.n && !ends_with(op->type, "quantize_linear"); s++)
        for (int i = 0; i < op->inputs.v[s].vars.n; i++)
            if (op->inputs.v[s].vars.v[i]->weight)
                map_put_at(index->ctx, &index->computed_with, op->inputs.v[s].vars.v[i], op);
}

void index_weights(Ctx *ctx, Program *program, const P2oModel *model)
{
    if (!program->weights.n && !model->weights)
        return;
    Index index = {ctx, new_scratch(ctx, 4096), allocate(ctx, 1, WINDOW_SIZE)};
    /* A lone file with the name of one weight is the first of a file for each. */
    P2oModel separate = {model->program, .neighbours = model->weights, .neighbour_count = 1};
    for (int i = 0; model->weights && program->weights.n > 1 && i < program->weights.n; i++)
        if (same_text(program->weights.v[i]->weight->key, model->weights->name))
            model = &separate;
    index.has_quantizer = program->has_linear_quantizer;
    if (program->has_linear_quantizer)
        visit_operators(&program->main, note_reader, &index);
    if (model->weights)
        index_file(&index, model->weights, program->weights);
    else
        index_neighbours(&index, program->weights, model);
}
