#include "base/context.h"

#include <setjmp.h>
#include <string.h>

#include "base/diagnostics.h"

typedef struct Guard {
    jmp_buf jump;
} Guard;

_Noreturn void abandon(Ctx *ctx)
{
    longjmp(ctx->guard->jump, 1);
}

bool attempt(Ctx *ctx, void (*task)(void *data), void *data)
{
    Guard *const outer = ctx->guard;
    Origin *const origin = ctx->origin;
    Guard guard;
    ctx->guard = &guard;
    if (setjmp(guard.jump) == 0) {
        task(data);
        ctx->guard = outer;
        return true;
    }
    ctx->guard = outer;
    ctx->origin = origin;
    if (ctx->stopped && outer)
        abandon(ctx);
    return false;
}

_Noreturn void run_out_of_memory(Ctx *ctx)
{
    ctx->failed = ctx->stopped = ctx->out_of_memory = true;
    abandon(ctx);
}

void *allocate(Ctx *ctx, int64_t count, size_t size)
{
    if (count < 0)
        fail(ctx, CODE_INVALID_OPERATOR, "a count is negative (%lld)", (long long)count);
    bool fits = count <= INT32_MAX && size <= INT32_MAX && (uint64_t)count * size <= INT32_MAX;
    void *memory = fits ? arena_take(&ctx->arena, (size_t)count * size) : NULL;
    if (!memory)
        run_out_of_memory(ctx);
    return memory;
}

void *copy_of(Ctx *ctx, const void *items, int64_t count, size_t size)
{
    void *copy = allocate(ctx, count, size);
    return count ? memcpy(copy, items, (size_t)count * size) : copy;
}

#define RECORD(severity, advice)                                                                   \
    va_list arguments;                                                                             \
    va_start(arguments, format);                                                                   \
    const char *message = format_arguments(ctx, format, arguments);                                \
    va_end(arguments);                                                                             \
    record_diagnostic(ctx, severity, code, message, advice)

static _Noreturn void leave(Ctx *ctx, Code code)
{
    if (code == CODE_CANCELLED || code == CODE_READ_FAILED || code == CODE_LIMIT_EXCEEDED)
        ctx->stopped = true;
    abandon(ctx);
}

_Noreturn void fail(Ctx *ctx, Code code, const char *format, ...)
{
    RECORD(SEVERITY_ERROR, NULL);
    leave(ctx, code);
}

_Noreturn void fail_advising(Ctx *ctx, Code code, const char *advice, const char *format, ...)
{
    RECORD(SEVERITY_ERROR, advice);
    leave(ctx, code);
}

void complain(Ctx *ctx, Code code, const char *format, ...)
{
    RECORD(SEVERITY_ERROR, NULL);
}

void warn_user(Ctx *ctx, Code code, const char *format, ...)
{
    RECORD(SEVERITY_WARNING, NULL);
}

void notify(Ctx *ctx, Code code, const char *format, ...)
{
    RECORD(SEVERITY_NOTICE, NULL);
}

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
