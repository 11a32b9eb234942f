#include "base/context.h"

#include <setjmp.h>
#include <string.h>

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

typedef struct {
    Ctx scratch;
    void (*task)(Ctx *scratch, void *data);
    void *data;
    bool is_done;
} ScratchWork;

static void work_in_scratch(void *data)
{
    ScratchWork *work = data;
    work->task(&work->scratch, work->data);
}

static void attempt_in_scratch(void *data)
{
    ScratchWork *work = data;
    work->is_done = attempt(&work->scratch, work_in_scratch, work);
}

void with_scratch(Ctx *ctx, void (*task)(Ctx *scratch, void *data), void *data)
{
    ScratchWork work = {.task = task, .data = data};
    Guard *const outer = ctx->guard;
    ctx->guard = NULL; /* or a failure that stops all work would pass by the freeing */
    bool has_failed = !attempt(ctx, attempt_in_scratch, &work);
    ctx->guard = outer;
    arena_free(&work.scratch.arena);
    if (has_failed)
        abandon(ctx);
    if (!work.is_done)
        run_out_of_memory(ctx);
}

void *allocate(Ctx *ctx, int64_t count, size_t size)
{
    bool fits =
        (uint64_t)count <= INT32_MAX && size <= INT32_MAX && (uint64_t)count * size <= INT32_MAX;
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
