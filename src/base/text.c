#include "base/text.h"

#include <stdio.h>
#include <string.h>

bool same_text(const char *first, const char *second)
{
    return first && second && !strcmp(first, second);
}

bool starts_with(const char *text, const char *prefix)
{
    return !strncmp(text, prefix, strlen(prefix));
}

bool ends_with(const char *text, const char *suffix)
{
    size_t length = strlen(text);
    size_t suffix_length = strlen(suffix);
    return length >= suffix_length && same_text(text + length - suffix_length, suffix);
}

char *copy_text(Ctx *ctx, const char *text, size_t length)
{
    char *copy = allocate(ctx, (int64_t)length + 1, 1);
    return length ? memcpy(copy, text, length) : copy;
}

static void reserve(Text *text, size_t size)
{
    if (text->n + size < text->capacity)
        return;
    int64_t capacity = max_int((int64_t)text->capacity * 2, (int64_t)text->n + (int64_t)size + 1);
    char *grown = allocate(text->ctx, capacity, 1);
    text->v = text->n ? memcpy(grown, text->v, text->n) : grown;
    text->capacity = (size_t)capacity;
}

void append_bytes(Text *text, const void *bytes, size_t size)
{
    reserve(text, size);
    if (size)
        memcpy(text->v + text->n, bytes, size);
    text->n += size;
    text->v[text->n] = 0;
}

static void append_arguments(Text *text, const char *format, va_list arguments)
{
    va_list measured;
    va_copy(measured, arguments);
    size_t length = (size_t)max_int(vsnprintf(NULL, 0, format, measured), 0);
    va_end(measured);
    reserve(text, length);
    text->n += (size_t)vsnprintf(text->v + text->n, length + 1, format, arguments);
}

void append(Text *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    append_arguments(text, format, arguments);
    va_end(arguments);
}

char *format_arguments(Ctx *ctx, const char *format, va_list arguments)
{
    Text text = {ctx};
    append_arguments(&text, format, arguments);
    return text.v;
}

const char *format_text(Ctx *ctx, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = format_arguments(ctx, format, arguments);
    va_end(arguments);
    return text;
}

const char *joined_text(Ctx *ctx, const char *first, const char *separator, const char *second)
{
    size_t lengths[] = {strlen(first), strlen(separator), strlen(second)};
    char *text = allocate(ctx, (int64_t)(lengths[0] + lengths[1] + lengths[2] + 1), 1);
    memcpy(text, first, lengths[0]);
    memcpy(text + lengths[0], separator, lengths[1]);
    memcpy(text + lengths[0] + lengths[1], second, lengths[2]);
    return text;
}

const char *numbered_name(Ctx *ctx, const char *stem, const char *separator, unsigned number)
{
    char digits[sizeof "4294967295"] = {0};
    char *first = digits + sizeof digits - 1;
    do
        *--first = (char)('0' + number % 10);
    while (number /= 10);
    return joined_text(ctx, stem, separator, first);
}

bool has_word(const char *words, const char *word)
{
    size_t length = strlen(word);
    for (const char *at = words; at && *at; at += *at == ' ') {
        const char *start = at;
        while (*at && *at != ' ')
            at++;
        if ((size_t)(at - start) == length && !memcmp(start, word, length))
            return true;
    }
    return false;
}

/* The length of the multi-byte sequence at `at`, or 0 for an overlong, surrogate or broken one. */
static int sequence_length(const unsigned char *at)
{
    if (at[0] < 0xC2 || at[0] > 0xF4)
        return 0;
    int length = 2 + (at[0] >= 0xE0) + (at[0] >= 0xF0);
    for (int i = 1; i < length; i++)
        if ((at[i] & 0xC0) != 0x80)
            return 0;
    bool out_of_range = (at[0] == 0xE0 && at[1] < 0xA0) || (at[0] == 0xED && at[1] > 0x9F) ||
                        (at[0] == 0xF0 && at[1] < 0x90) || (at[0] == 0xF4 && at[1] > 0x8F);
    return out_of_range ? 0 : length;
}

const char *valid_utf8(Ctx *ctx, const char *text)
{
    char *mended = NULL;
    for (size_t i = 0; text[i];) {
        int length = text[i] & 0x80 ? sequence_length((const unsigned char *)text + i) : 1;
        if (!length) {
            mended = mended ? mended : copy_text(ctx, text, strlen(text));
            mended[i] = '?';
        }
        i += length ? length : 1;
    }
    return mended ? mended : text;
}
