/* A hash table from byte strings to pointers. A zeroed map is empty. An insertion may free the
 * entries, so a copy of a map is good only until then. */
#ifndef P2O_BASE_MAP_H
#define P2O_BASE_MAP_H

#include "base/context.h"

typedef struct {
    struct MapEntry *entries;
    uint32_t count;
    uint32_t capacity;
} Map;

uint32_t hash_of(const void *key, size_t size);

/* The place of a key's value, which is NULL for a new key and good until the next insertion.
 * The key is copied. */
void **map_slot(Ctx *ctx, Map *map, const void *key, size_t size);
void *map_find(const Map *map, const void *key, size_t size); /* NULL when absent */

/* The same for keys that are text, and for keys that are addresses. */
void map_put(Ctx *ctx, Map *map, const char *key, void *value);
void *map_get(const Map *map, const char *key);
void map_put_at(Ctx *ctx, Map *map, const void *address, void *value);
void *map_get_at(const Map *map, const void *address);

#endif
