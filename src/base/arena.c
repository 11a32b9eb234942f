#include "base/arena.h"

#include <stdalign.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "base/limits.h"

#ifdef __has_feature
#if __has_feature(address_sanitizer)
#define WITH_ASAN
#endif
#endif
#if defined(WITH_ASAN) || defined(__SANITIZE_ADDRESS__)
#include <sanitizer/asan_interface.h>
enum { GAP = 16 }; /* poisoned, so that running off one piece is caught */
#else
#define ASAN_POISON_MEMORY_REGION(start, size) ((void)0)
#define ASAN_UNPOISON_MEMORY_REGION(start, size) ((void)0)
enum { GAP = 0 };
#endif

enum { ALIGNMENT = 8, CHUNK_SIZE = 128 << 10, OWN_CHUNK_SIZE = CHUNK_SIZE / 8 };

typedef struct Chunk {
    struct Chunk *next;
    alignas(ALIGNMENT) char bytes[];
} Chunk;

static char *new_chunk(Arena *arena, size_t size)
{
    if (size > ((size_t)MAX_MEMORY_MIB << 20) - arena->total)
        return NULL;
    Chunk *chunk = malloc(sizeof(Chunk) + size);
    if (!chunk)
        return NULL;
    chunk->next = arena->chunks;
    arena->chunks = chunk;
    arena->total += size;
    return chunk->bytes;
}

void *arena_take(Arena *arena, size_t size)
{
    if (size >= OWN_CHUNK_SIZE) {
        char *whole = new_chunk(arena, size);
        return whole ? memset(whole, 0, size) : NULL;
    }
    size_t step = ((size + ALIGNMENT - 1) & ~(size_t)(ALIGNMENT - 1)) + GAP;
    if (!arena->next || step > arena->room) {
        char *bytes = new_chunk(arena, CHUNK_SIZE);
        if (!bytes)
            return NULL;
        memset(bytes, 0, CHUNK_SIZE);
        ASAN_POISON_MEMORY_REGION(bytes, CHUNK_SIZE);
        arena->next = bytes;
        arena->room = CHUNK_SIZE;
    }
    char *piece = arena->next;
    arena->next += step;
    arena->room -= step;
    ASAN_UNPOISON_MEMORY_REGION(piece, size);
    return piece;
}

void arena_give_back(Arena *arena, const void *piece, size_t size)
{
    for (Chunk **link = &arena->chunks; size >= OWN_CHUNK_SIZE && *link; link = &(*link)->next) {
        Chunk *chunk = *link;
        if (chunk->bytes == piece) {
            *link = chunk->next;
            arena->total -= size;
            free(chunk);
            return;
        }
    }
}

void arena_free(Arena *arena)
{
    while (arena->chunks) {
        Chunk *chunk = arena->chunks;
        arena->chunks = chunk->next;
        free(chunk);
    }
    *arena = (Arena){0};
}
