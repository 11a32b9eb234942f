#include "base/diagnostics.h"

#include "base/limits.h"
#include "base/map.h"

typedef struct {
    Severity severity;
    Code code;
    const char *message;
    const char *advice;
    const Origin *origin;
    Map origins; /* a loop's body is lowered more than once, and must count once */
} Diagnostic;

typedef struct Diagnostics {
    LIST(Diagnostic *) list;
    Map by_text;
} Diagnostics;

static const struct {
    const char *name;
    const char *advice;
} codes[] = {
#define AS_ROW(id, name, advice) {name, advice},
    DIAGNOSTIC_CODES(AS_ROW)
#undef AS_ROW
};

static const char *identity_of(Ctx *ctx, const Diagnostic *diagnostic)
{
    const char *type = diagnostic->origin ? diagnostic->origin->type : "";
    return format_text(ctx, "%d %s %s", diagnostic->code, type, diagnostic->message);
}

void record_diagnostic(Ctx *ctx, Severity severity, Code code, const char *message,
                       const char *advice)
{
    if (severity == SEVERITY_ERROR) {
        ctx->failed = true;
        if (ctx->origin)
            ctx->origin->blocked = true;
    }
    if (!ctx->diagnostics)
        ctx->diagnostics = NEW(ctx, Diagnostics);
    Diagnostics *all = ctx->diagnostics;

    Diagnostic said = {severity, code, message, advice, ctx->origin};
    const char *identity = identity_of(ctx, &said);
    Diagnostic *diagnostic = map_get(&all->by_text, identity);
    if (!diagnostic) {
        diagnostic = copy_of(ctx, &said, 1, sizeof said);
        PUSH(ctx, all->list, diagnostic);
        map_put(ctx, &all->by_text, identity, diagnostic);
    }
    map_put_at(ctx, &diagnostic->origins, ctx->origin, diagnostic);
}

int diagnostic_count(const Ctx *ctx)
{
    return ctx->diagnostics ? ctx->diagnostics->list.n : 0;
}

void keep_diagnostics(Ctx *ctx, int count)
{
    while (diagnostic_count(ctx) > count) {
        Diagnostics *all = ctx->diagnostics;
        map_put(ctx, &all->by_text, identity_of(ctx, all->list.v[--all->list.n]), NULL);
    }
}

static void describe(Text *json, const Diagnostic *diagnostic)
{
    static const char *const severities[] = {"error", "warning", "notice"};
    const Origin *origin = diagnostic->origin;
    json_open(json, NULL, '{');
    json_string(json, "severity", severities[diagnostic->severity]);
    json_string(json, "code", codes[diagnostic->code].name);
    json_string(json, "message", diagnostic->message);
    json_string(json, "operator", origin ? origin->type : NULL);
    json_string(json, "place", origin ? origin->place : NULL);
    json_int(json, "count", max_int(diagnostic->origins.count, 1));
    json_string(json, "advice",
                diagnostic->advice ? diagnostic->advice : codes[diagnostic->code].advice);
    json_close(json, '}');
}

void describe_diagnostics(Text *json, const Ctx *ctx)
{
    json_open(json, "diagnostics", '[');
    if (ctx->out_of_memory) {
        const char *message = format_text(
            json->ctx, "memory ran out (a conversion may use up to %d MiB)", MAX_MEMORY_MIB);
        describe(json, &(Diagnostic){SEVERITY_ERROR, CODE_OUT_OF_MEMORY, message});
    }
    for (Severity severity = SEVERITY_ERROR; severity <= SEVERITY_NOTICE; severity++)
        for (int i = 0; i < diagnostic_count(ctx); i++)
            if (ctx->diagnostics->list.v[i]->severity == severity)
                describe(json, ctx->diagnostics->list.v[i]);
    json_close(json, ']');
}
