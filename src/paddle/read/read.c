#include "paddle/read/read.h"
#include "base/limits.h"
#include "paddle/read/draft.h"
#include "paddle/read/sniff.h"

static void read_draft(Ctx *scratch, void *data)
{
    Draft *draft = data;
    Ctx *ctx = draft->ctx;
    draft->scratch = scratch;
    size_t size = (size_t)draft->file->size;
    uint8_t *bytes = allocate(ctx, 1, size + 1);
    read_file(ctx, draft->file, 0, bytes, size);
    if (draft->program->dialect == P2O_LEGACY) {
        read_legacy(draft, bytes, size);
    } else {
        size_t start = bom_size(bytes, size);
        read_pir(draft, (const char *)bytes + start, size - start);
    }
    arena_give_back(&ctx->arena, bytes, size + 1);
    finish_draft(draft);
    name_values(ctx, scratch, draft->program, convert_to_ssa(ctx, draft->program));
}

Program *read_program(Ctx *ctx, const P2oFile *file)
{
    FileKind kind = sniff_file(ctx, file);
    if (kind != FILE_LEGACY_PROGRAM && kind != FILE_PIR_PROGRAM)
        refuse_file(ctx, file, kind, CODE_NOT_A_PROGRAM);
    if (file->size > MAX_PROGRAM_BYTES)
        fail(ctx, CODE_LIMIT_EXCEEDED, "%s is larger than %d MiB, the limit for a program",
             file->name, MAX_PROGRAM_BYTES >> 20);
    Program *program = NEW(ctx, Program);
    program->dialect = kind == FILE_LEGACY_PROGRAM ? P2O_LEGACY : P2O_PIR;
    with_scratch(ctx, read_draft, &(Draft){ctx, file, program});
    return program;
}
