#include "base/diagnostics.h"

#include "base/limits.h"

typedef struct Diagnostics {
    LIST(Diagnostic *) list;
    Map by_text;
    bool has_code[CODE_COUNT];
} Diagnostics;

static const struct {
    const char *name;
    const char *option;
    const char *advice;
    CodeClass class;
} codes[] = {
#define CODE(id, name, class, option, meaning, advice) {name, option, advice, CLASS_##class},
#include "base/codes.def"
};

CodeClass code_class(Code code)
{
    return codes[code].class;
}

bool is_allowable(const char *name)
{
    for (int i = 0; i < COUNT_OF(codes); i++)
        if (same_text(codes[i].name, name))
            return codes[i].class == CLASS_INEXACT;
    return false;
}

static P2oSeverity severity_of(const Ctx *ctx, Code code)
{
    if (codes[code].class != CLASS_INEXACT)
        return codes[code].class == CLASS_ERROR ? P2O_ERROR : P2O_NOTICE;
    for (size_t i = 0; ctx->options && i < ctx->options->allow_count; i++)
        if (same_text(ctx->options->allow[i], codes[code].name))
            return P2O_WARNING;
    return P2O_ERROR;
}

static const char *identity_of(Ctx *ctx, const Diagnostic *diagnostic)
{
    const char *type = diagnostic->text.paddle_operator;
    return format_text(ctx, "%d %s %s", diagnostic->code, type ? type : "",
                       diagnostic->text.message);
}

static Diagnostic *record(Ctx *ctx, Code code, const char *advice, const char *message)
{
    Origin *origin = ctx->origin;
    P2oSeverity severity = severity_of(ctx, code);

    if (severity == P2O_ERROR) {
        ctx->failed = true;
        if (origin)
            origin->blocked = true;
    }
    if (!ctx->diagnostics)
        ctx->diagnostics = NEW(ctx, Diagnostics);
    Diagnostics *all = ctx->diagnostics;

    Diagnostic said = {{severity, codes[code].name, message, origin ? origin->type : NULL}, code};
    const char *identity = identity_of(ctx, &said);
    Diagnostic *diagnostic = map_get(&all->by_text, identity);
    if (!diagnostic) {
        said.option = codes[code].option;
        said.text.place = place_of(ctx, origin);
        said.text.advice = advice ? advice : codes[code].advice;
        if (codes[code].class == CLASS_INEXACT && severity == P2O_ERROR)
            said.text.advice = phrase(ctx, "%s To write the file all the same, use --allow %s.",
                                      said.text.advice, codes[code].name);
        else if (codes[code].class == CLASS_INEXACT)
            said.text.advice = "Compare the result with Paddle's before you deploy it.";
        diagnostic = copy_of(ctx, &said, 1, sizeof said);
        if (all->list.n < MAX_DIAGNOSTICS || !all->has_code[code])
            PUSH(ctx, all->list, diagnostic);
        map_put(ctx, &all->by_text, identity, diagnostic);
        all->has_code[code] = true;
    }
    map_put_at(ctx, &diagnostic->origins, origin, diagnostic);
    return diagnostic;
}

#define RECORD(code, advice)                                                                       \
    va_list arguments;                                                                             \
    va_start(arguments, format);                                                                   \
    const char *message = phrase_of_arguments(ctx, format, arguments);                             \
    va_end(arguments);                                                                             \
    Diagnostic *diagnostic = record(ctx, code, advice, message)

static _Noreturn void leave(Ctx *ctx, const Diagnostic *diagnostic)
{
    Code code = diagnostic->code;
    if (code == CODE_CANCELLED || code == CODE_READ_FAILED || code == CODE_LIMIT_EXCEEDED)
        ctx->stopped = true;
    abandon(ctx);
}

_Noreturn void fail(Ctx *ctx, Code code, const char *format, ...)
{
    RECORD(code, NULL);
    leave(ctx, diagnostic);
}

_Noreturn void fail_advising(Ctx *ctx, Code code, const char *advice, const char *format, ...)
{
    RECORD(code, advice);
    leave(ctx, diagnostic);
}

_Noreturn void reject_option(Ctx *ctx, const char *option, const char *advice, const char *format,
                             ...)
{
    RECORD(CODE_INVALID_OPTION, advice);
    diagnostic->option = option;
    leave(ctx, diagnostic);
}

void diagnose(Ctx *ctx, Code code, const char *format, ...)
{
    RECORD(code, NULL);
    (void)diagnostic;
}

void diagnose_advising(Ctx *ctx, Code code, const char *advice, const char *format, ...)
{
    RECORD(code, advice);
    (void)diagnostic;
}

const Diagnostic *diagnostic_at(const Ctx *ctx, size_t index)
{
    _Static_assert(MAX_MEMORY_MIB == 1900, "the message gives the limit");
    /* There is no memory to record this one in. */
    static const Diagnostic out_of_memory = {
        {P2O_ERROR, "out-of-memory", "memory ran out (a conversion may use up to 1900 MiB)",
         .advice = "Free some memory and try again."},
        CODE_OUT_OF_MEMORY};
    if (ctx->out_of_memory && !index--)
        return &out_of_memory;
    for (P2oSeverity severity = P2O_ERROR; severity <= P2O_NOTICE; severity++)
        for (int i = 0; i < diagnostic_count(ctx); i++)
            if (ctx->diagnostics->list.v[i]->text.severity == severity && !index--)
                return ctx->diagnostics->list.v[i];
    return NULL;
}

const char *allowed_codes(Ctx *ctx)
{
    Text text = {ctx};
    for (int code = 0; code < COUNT_OF(codes); code++) {
        bool is_used = false;
        for (int i = 0; i < diagnostic_count(ctx); i++)
            is_used |= (int)ctx->diagnostics->list.v[i]->code == code;
        if (is_used && codes[code].class == CLASS_INEXACT)
            append(&text, "%s%s", text.n ? "," : "", codes[code].name);
    }
    return text.v;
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
    const Diagnostic *first = diagnostic_at(ctx, 0);
    ctx->failed = first && first->text.severity == P2O_ERROR;
}
