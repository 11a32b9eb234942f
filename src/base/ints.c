/* Lists of integers, such as shapes and axes. */
#include <string.h>

#include "base/diagnostics.h"
#include "base/limits.h"

Ints ints_copy(Ctx *ctx, Ints ints)
{
    return (Ints){copy_of(ctx, ints.v, ints.n, sizeof(int64_t)), ints.n};
}

Ints ints_filled(Ctx *ctx, int count, int64_t value)
{
    if (count < 0)
        fail(ctx, CODE_INVALID_OPERATOR, "a count is negative (%d)", count);
    Ints ints = {NEW_ARRAY(ctx, int64_t, count), count};
    for (int i = 0; i < count; i++)
        ints.v[i] = value;
    return ints;
}

Ints ints_range(Ctx *ctx, int from, int to)
{
    Ints ints = ints_filled(ctx, to > from ? to - from : 0, from);
    for (int i = 0; i < ints.n; i++)
        ints.v[i] += i;
    return ints;
}

Ints ints_joined(Ctx *ctx, Ints first, Ints second)
{
    Ints ints = ints_filled(ctx, first.n + second.n, 0);
    for (int i = 0; i < ints.n; i++)
        ints.v[i] = i < first.n ? first.v[i] : second.v[i - first.n];
    return ints;
}

Ints ints_part(Ints ints, int from, int to)
{
    from = (int)max_int(from, 0);
    to = (int)min_int(to, ints.n);
    return from < to ? (Ints){ints.v + from, to - from} : NO_INTS;
}

int ints_find(Ints ints, int64_t value)
{
    for (int i = 0; i < ints.n; i++)
        if (ints.v[i] == value)
            return i;
    return -1;
}

bool ints_equal(Ints first, Ints second)
{
    for (int i = 0; i < first.n && first.n == second.n; i++)
        if (first.v[i] != second.v[i])
            return false;
    return first.n == second.n;
}

bool ints_all(Ints ints, int64_t value)
{
    for (int i = 0; i < ints.n; i++)
        if (ints.v[i] != value)
            return false;
    return true;
}

const char *ints_text(Ctx *ctx, Ints ints)
{
    Text text = {ctx};
    append(&text, "[");
    for (int i = 0; i < ints.n; i++)
        append(&text, "%s%lld", i ? ", " : "", (long long)ints.v[i]);
    append(&text, "]");
    return text.v;
}

int64_t checked_product(Ctx *ctx, int64_t first, int64_t second)
{
    if (first < 0 || second < 0)
        fail(ctx, CODE_INVALID_OPERATOR, "a size is negative (%lld)",
             (long long)min_int(first, second));
    if (second && first > MAX_ELEMENTS / second)
        fail(ctx, CODE_LIMIT_EXCEEDED, "a tensor would have more than %lld elements",
             (long long)MAX_ELEMENTS);
    return first * second;
}
