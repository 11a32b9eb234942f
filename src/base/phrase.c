#include "base/phrase.h"

#include <string.h>

#include "base/map.h"

typedef struct Phrases {
    Map by_text;
} Phrases;

const char *phrase_of_arguments(Ctx *ctx, const char *format, va_list arguments)
{
    Phrase *made = NEW(ctx, Phrase);
    Text text = {ctx};
    Text pattern = {ctx};
    for (const char *at = format;; at++) {
        size_t plain = strcspn(at, "%");
        append_bytes(&text, at, plain);
        append_bytes(&pattern, at, plain);
        if (!at[plain])
            break;
        at += plain + 1;
        bool is_long = *at == 'l';
        at += strspn(at, "l");
        const char *value;
        if (*at == 's')
            value = format_text(ctx, "%s", va_arg(arguments, const char *));
        else if (*at == 'g')
            value = format_text(ctx, "%g", va_arg(arguments, double));
        else if (is_long)
            value = format_text(ctx, *at == 'u' ? "%llu" : "%lld", va_arg(arguments, long long));
        else
            value = format_text(ctx, "%d", va_arg(arguments, int));
        append(&text, "%s", value);
        append(&pattern, "{%d}", made->values.n);
        PUSH(ctx, made->values, value);
    }
    made->pattern = pattern.v;
    if (!ctx->phrases)
        ctx->phrases = NEW(ctx, Phrases);
    if (!same_text(pattern.v, "{0}")) /* which would make a phrase a part of itself */
        map_put(ctx, &ctx->phrases->by_text, text.v, made);
    return text.v;
}

const char *phrase(Ctx *ctx, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *text = phrase_of_arguments(ctx, format, arguments);
    va_end(arguments);
    return text;
}

const Phrase *find_phrase(const Ctx *ctx, const char *text)
{
    return ctx->phrases ? map_get(&ctx->phrases->by_text, text) : NULL;
}

typedef const char *(*Formatter)(Ctx *ctx, const char *format, ...);

static const char *say_place(Ctx *ctx, const Origin *origin, Formatter say)
{
    if (!origin || origin->position < 0)
        return NULL;
    const char *place = origin->block
                            ? say(ctx, "operator %d of block %d", origin->position, origin->block)
                            : say(ctx, "operator %d", origin->position);
    return origin->result ? say(ctx, "%s, writing %s", place, origin->result) : place;
}

const char *place_of(Ctx *ctx, const Origin *origin)
{
    return say_place(ctx, origin, phrase);
}

const char *place_text(Ctx *ctx, const Origin *origin)
{
    return say_place(ctx, origin, format_text);
}
