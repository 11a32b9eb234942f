/* Growable arrays in the context's memory. A zeroed list is empty. */
#ifndef P2O_BASE_LIST_H
#define P2O_BASE_LIST_H

#include "base/context.h"

/* Copies of a list share its items, so push to one of them only. */
#define LIST(Type)                                                                                 \
    struct {                                                                                       \
        Type *v;                                                                                   \
        int n;                                                                                     \
        int capacity;                                                                              \
    }

/* `list` is evaluated more than once; `item` must not read or change it. */
#define PUSH(ctx, list, item)                                                                      \
    ((list).v = with_room(ctx, (list).v, (list).n, &(list).capacity, sizeof(*(list).v)),           \
     (list).v[(list).n] = (item), (void)(list).n++)
void *with_room(Ctx *ctx, void *items, int count, int *capacity, size_t size);

typedef LIST(int64_t) Ints;
typedef LIST(double) Floats;
typedef LIST(const char *) Strings;
typedef LIST(P2oPair) Pairs;

/* A list literal. Its items last until the end of the enclosing block; the builder copies them. */
#define LIST_OF(List, Type, ...)                                                                   \
    ((List){(Type[]){__VA_ARGS__}, (int)(sizeof((Type[]){__VA_ARGS__}) / sizeof(Type)), 0})
#define INTS(...) LIST_OF(Ints, int64_t, __VA_ARGS__)
#define FLOATS(...) LIST_OF(Floats, double, __VA_ARGS__)
#define NO_INTS ((Ints){0})
#define NO_FLOATS ((Floats){0})

Ints ints_copy(Ctx *ctx, Ints ints);
Ints ints_filled(Ctx *ctx, int count, int64_t value);
Ints ints_range(Ctx *ctx, int from, int to); /* from, from + 1, ..., to - 1 */
Ints ints_joined(Ctx *ctx, Ints first, Ints second);
Ints ints_part(Ints ints, int from, int to); /* shares the items */
int ints_find(Ints ints, int64_t value);     /* the first position, or -1 */
bool ints_equal(Ints first, Ints second);
bool ints_all(Ints ints, int64_t value);
const char *ints_text(Ctx *ctx, Ints ints); /* "[1, 2]" */

static inline int64_t min_int(int64_t first, int64_t second)
{
    return first < second ? first : second;
}

static inline int64_t max_int(int64_t first, int64_t second)
{
    return first > second ? first : second;
}

/* Of two sizes. Fails on a negative one and past MAX_ELEMENTS. */
int64_t checked_product(Ctx *ctx, int64_t first, int64_t second);

#endif
