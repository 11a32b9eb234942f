/* Changes one value in the text of a PIR program as Paddle writes it, and leaves it valid JSON. */
#ifndef P2O_TESTS_FUZZ_MUTATE_PIR_H
#define P2O_TESTS_FUZZ_MUTATE_PIR_H

#include <stdlib.h>
#include <string.h>

#include "choices.h"

typedef const char *(*Replacer)(Mutation *m, const char *old);

static inline const char *new_int(Mutation *m, const char *old)
{
    (void)old;
    return format_text(&m->ctx, "%lld", (long long)odd_int(m));
}

static inline const char *new_float(Mutation *m, const char *old)
{
    double number = odd_float(m);
    return isfinite(number)
               ? format_text(&m->ctx, "%g", number)
               : format_text(&m->ctx, "%s,\"VD\":\"%s\"", old, isnan(number) ? "NaN" : "INF");
}

static inline const char *new_bool(Mutation *m, const char *old)
{
    (void)m;
    return same_text(old, "true") ? "false" : "true";
}

static inline const char *new_word(Mutation *m, const char *old)
{
    (void)old;
    return odd_word(m);
}

static inline const char *new_dtype(Mutation *m, const char *old)
{
    static const char *const dtypes[] = {"f16", "bf16", "f32", "f64",  "i8",
                                         "ui8", "i32",  "i64", "bool", "c64"};
    (void)old;
    return ONE_OF(m, dtypes);
}

static inline const char *new_type(Mutation *m, const char *old)
{
    bool is_operator = !starts_with(old, "a_") && !starts_with(old, "t_");
    return is_operator && !has_word("data fetch", old) ? any_operator(m, P2O_PIR) : old;
}

/* An earlier value, or 0 for none. */
static inline const char *new_operand(Mutation *m, const char *old)
{
    return format_text(&m->ctx, "%zu", below(m, (size_t)strtoul(old, NULL, 10) % 1000));
}

/* Drops the first item of a list, or replaces it by `item`, or puts that before it. */
static inline const char *with_first(Mutation *m, const char *old, const char *item, char last)
{
    const char *end = strchr(old, last);
    const char *rest = end ? end + 1 + (last != ',' && end[1] == ',') : "";
    size_t way = below(m, 4);
    if (way == 0)
        return rest;
    if (way == 1)
        rest = old;
    return format_text(&m->ctx, "%s%s%s", item, *rest ? "," : "", rest);
}

static inline const char *new_ints(Mutation *m, const char *old)
{
    const char *comma = strchr(old, ',');
    if (comma && below(m, 2))
        return format_text(&m->ctx, "%.*s,%s", (int)(comma - old), old,
                           with_first(m, comma + 1, new_int(m, old), ','));
    return with_first(m, old, new_int(m, old), ',');
}

static inline const char *new_items(Mutation *m, const char *old)
{
    const char *item = format_text(&m->ctx, "{\"#\":\"0.a_i64\",\"D\":%s}", new_int(m, old));
    return with_first(m, old, item, '}');
}

static inline const char *new_operands(Mutation *m, const char *old)
{
    return with_first(m, old, format_text(&m->ctx, "{\"%%\":%zu}", below(m, 4)), '}');
}

static inline void mutate_pir(void *data)
{
    /* What changes is the text from a `start` to the next `end`. */
    static const struct {
        const char *start;
        const char *end;
        Replacer replace;
    } sites[] = {
        {"a_i32\",\"D\":", "}", new_int},
        {"a_i64\",\"D\":", "}", new_int},
        {"a_f32\",\"D\":", "}", new_float},
        {"a_f64\",\"D\":", "}", new_float},
        {"\"AT\":{\"#\":\"0.a_bool\",\"D\":", "}", new_bool},
        {"a_str\",\"D\":\"", "\"", new_word},
        {"a_dtype\",\"D\":\"", "\"", new_word},
        {"\"N\":\"", "\"", new_word},
        {"a_intarray\",\"D\":[", "]", new_ints},
        {"a_array\",\"D\":[", "]", new_items},
        {"\"},[", "]", new_ints}, /* a type's dimensions */
        {"\"D\":[{\"#\":\"0.t_", "\"", new_dtype},
        {"\"I\":[{\"%\":", "}", new_operand},
        {"\"I\":[", "]", new_operands},
        {"{\"#\":\"1.", "\"", new_type},
    };
    Mutation *m = data;
    const char *text = copy_text(&m->ctx, (const char *)m->data, m->size);
    size_t site = below(m, COUNT_OF(sites));
    const char *start = NULL;
    size_t seen = 0;
    for (const char *at = text; (at = strstr(at, sites[site].start));) {
        at += strlen(sites[site].start);
        if (!below(m, ++seen))
            start = at;
    }
    const char *end = start ? strstr(start, sites[site].end) : NULL;
    if (!end)
        abandon(&m->ctx);
    append(&m->mutated, "%.*s%s%s", (int)(start - text), text,
           sites[site].replace(m, copy_text(&m->ctx, start, (size_t)(end - start))), end);
}

#endif
