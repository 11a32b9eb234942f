#include "base/list.h"

#include <string.h>

void *with_room(Ctx *ctx, void *items, int count, int *capacity, size_t size)
{
    if (count < *capacity)
        return items;
    int64_t wanted = max_int(2, (int64_t)count * 2);
    void *grown = allocate(ctx, wanted, size);
    *capacity = (int)wanted;
    return count ? memcpy(grown, items, (size_t)count * size) : grown;
}
