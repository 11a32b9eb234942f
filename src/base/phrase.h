/* Text for people that remembers the facts in it, so that it can be said in another language. */
#ifndef P2O_BASE_PHRASE_H
#define P2O_BASE_PHRASE_H

#include "base/text.h"

typedef struct {
    const char *pattern; /* the format, with {0}, {1}, ... for its conversions */
    Strings values;      /* each may be a phrase itself */
} Phrase;

/* Formats as printf does, for the conversions %s, %d, %g, %lld and %llu. */
const char *phrase(Ctx *ctx, const char *format, ...) PRINTF_LIKE(2);
const char *phrase_of_arguments(Ctx *ctx, const char *format, va_list arguments);
/* NULL for text that no call above has made in this context. */
const Phrase *find_phrase(const Ctx *ctx, const char *text);

/* Where a person finds the operator, such as "operator 12, writing conv2d_0.tmp_0". */
const char *place_of(Ctx *ctx, const Origin *origin);
/* The same words as plain text, which costs less. */
const char *place_text(Ctx *ctx, const Origin *origin);

#endif
