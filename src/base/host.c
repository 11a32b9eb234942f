/* Calls back into the program that uses the library. */
#include "base/diagnostics.h"

void read_file(Ctx *ctx, const P2oFile *file, uint64_t offset, void *buffer, size_t size)
{
    if (size && !ctx->host.read(ctx->host.user, file->id, offset, buffer, size)) {
        ctx->origin = NULL;
        fail(ctx, CODE_READ_FAILED, "%s cannot be read at byte %llu", file->name,
             (unsigned long long)offset);
    }
}

void report_progress(Ctx *ctx, P2oStage stage, double fraction)
{
    if (ctx->host.progress && !ctx->host.progress(ctx->host.user, stage, fraction)) {
        ctx->origin = NULL;
        fail(ctx, CODE_CANCELLED, "the conversion was cancelled");
    }
}
