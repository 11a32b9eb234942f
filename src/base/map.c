#include "base/map.h"

#include <string.h>

typedef struct MapEntry {
    const void *key; /* NULL in a free entry */
    void *value;
    uint32_t size;
    uint32_t hash;
} MapEntry;

uint32_t hash_of(const void *key, size_t size)
{
    const unsigned char *bytes = key;
    const uint64_t golden_ratio = 0x9E3779B97F4A7C15U;
    uint64_t hash = size;
    for (; size >= 8; bytes += 8, size -= 8) {
        uint64_t word;
        memcpy(&word, bytes, 8);
        hash = (hash ^ word) * golden_ratio;
        hash ^= hash >> 32;
    }
    for (size_t i = 0; i < size; i++)
        hash = hash * 257 + bytes[i];
    return (uint32_t)(hash * golden_ratio >> 32);
}

/* The key's entry, or the free one where it belongs. */
static MapEntry *locate(const Map *map, const void *key, size_t size, uint32_t hash)
{
    for (uint32_t i = hash & (map->capacity - 1);; i = (i + 1) & (map->capacity - 1)) {
        MapEntry *entry = &map->entries[i];
        if (!entry->key ||
            (entry->hash == hash && entry->size == size && !memcmp(entry->key, key, size)))
            return entry;
    }
}

static void grow(Ctx *ctx, Map *map)
{
    Map grown = {.count = map->count, .capacity = map->capacity ? map->capacity * 2 : 8};
    grown.entries = NEW_ARRAY(ctx, MapEntry, grown.capacity);
    for (uint32_t i = 0; i < map->capacity; i++) {
        const MapEntry *entry = &map->entries[i];
        if (entry->key)
            *locate(&grown, entry->key, entry->size, entry->hash) = *entry;
    }
    arena_give_back(&ctx->arena, map->entries, map->capacity * sizeof(MapEntry));
    *map = grown;
}

void **map_slot(Ctx *ctx, Map *map, const void *key, size_t size)
{
    if (map->count >= map->capacity / 4 * 3)
        grow(ctx, map);
    uint32_t hash = hash_of(key, size);
    MapEntry *entry = locate(map, key, size, hash);
    if (!entry->key) {
        *entry = (MapEntry){copy_of(ctx, key, (int64_t)size, 1), NULL, (uint32_t)size, hash};
        map->count++;
    }
    return &entry->value;
}

void *map_find(const Map *map, const void *key, size_t size)
{
    return map->count ? locate(map, key, size, hash_of(key, size))->value : NULL;
}

void map_put(Ctx *ctx, Map *map, const char *key, void *value)
{
    *map_slot(ctx, map, key, strlen(key)) = value;
}

void *map_get(const Map *map, const char *key)
{
    return map_find(map, key, strlen(key));
}

void map_put_at(Ctx *ctx, Map *map, const void *address, void *value)
{
    *map_slot(ctx, map, (const void *)&address, sizeof address) = value;
}

void *map_get_at(const Map *map, const void *address)
{
    return map_find(map, (const void *)&address, sizeof address);
}
