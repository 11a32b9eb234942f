/* Comparing and building text. */
#ifndef P2O_BASE_TEXT_H
#define P2O_BASE_TEXT_H

#include "base/list.h"

bool same_text(const char *first, const char *second);
bool starts_with(const char *text, const char *prefix);
bool ends_with(const char *text, const char *suffix);
char *copy_text(Ctx *ctx, const char *text, size_t length);
const char *format_text(Ctx *ctx, const char *format, ...) PRINTF_LIKE(2);
char *format_arguments(Ctx *ctx, const char *format, va_list arguments);
const char *joined_text(Ctx *ctx, const char *first, const char *separator, const char *second);
const char *numbered_name(Ctx *ctx, const char *stem, const char *separator, unsigned number);
/* Whether `word` is among the space-separated `words`, which may be NULL. */
bool has_word(const char *words, const char *word);
/* The same text, with '?' for each byte that is not part of valid UTF-8. */
const char *valid_utf8(Ctx *ctx, const char *text);

/* Text that grows. `v` is NULL until something is appended, and ends in a zero from then on. */
typedef struct {
    Ctx *ctx;
    char *v;
    size_t n;
    size_t capacity;
} Text;

void append_bytes(Text *text, const void *bytes, size_t size);
void append(Text *text, const char *format, ...) PRINTF_LIKE(2);

#endif
