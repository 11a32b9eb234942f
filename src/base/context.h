/* The state of one conversion: its memory, its host and its diagnostics. */
#ifndef P2O_BASE_CONTEXT_H
#define P2O_BASE_CONTEXT_H

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/arena.h"
#include "p2o.h"

#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))
#define COUNT_OF(array) ((int)(sizeof(array) / sizeof((array)[0])))

/* The Paddle operator that a node or a diagnostic comes from. */
typedef struct {
    const char *type;
    const char *layer;     /* the Paddle layer's path, or NULL */
    const char *result;    /* the name of its main result, or NULL */
    int block, position;   /* in the file; the position is -1 for what the file does not hold */
    bool blocked;          /* an error names it */
    bool counts_from_last; /* it finds its axes from the last one, whatever its operands' rank */
} Origin;

typedef struct Ctx {
    P2oHost host;
    Arena arena;
    Origin *origin; /* the operator at hand, which diagnostics name; may be NULL */
    struct Guard *guard;
    struct Diagnostics *diagnostics;
    struct Phrases *phrases;
    const P2oOptions *options; /* good only during the call that made the context */
    bool failed;               /* an error has been recorded */
    bool stopped;              /* a failure has happened after which no work goes on */
    bool out_of_memory;        /* kept apart, since there is no memory to record it in */
} Ctx;

/* Zeroed memory that lives as long as the context. Fails instead of returning NULL. */
void *allocate(Ctx *ctx, int64_t count, size_t size);
#define NEW(ctx, Type) ((Type *)allocate(ctx, 1, sizeof(Type)))
#define NEW_ARRAY(ctx, Type, count) ((Type *)allocate(ctx, count, sizeof(Type)))
void *copy_of(Ctx *ctx, const void *items, int64_t count, size_t size);

/* Runs `task`, and tells whether it ended without `fail`. Cancelling, a failed read, a limit and
 * lack of memory end the enclosing attempts too. */
bool attempt(Ctx *ctx, void (*task)(void *data), void *data);
/* Runs a task with a second context, whose memory goes when the task ends. Running out of that
 * memory is the only way in which the task may fail in it. */
void with_scratch(Ctx *ctx, void (*task)(Ctx *scratch, void *data), void *data);
/* Jumps out of the innermost attempt, for an error that is already recorded. */
_Noreturn void abandon(Ctx *ctx);
_Noreturn void run_out_of_memory(Ctx *ctx);

/* These fail when the host cannot read, or wants to cancel. */
void read_file(Ctx *ctx, const P2oFile *file, uint64_t offset, void *buffer, size_t size);
void report_progress(Ctx *ctx, P2oStage stage, double fraction);

#endif
