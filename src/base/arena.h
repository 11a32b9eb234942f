/* Memory that is handed out piece by piece and freed all at once. */
#ifndef P2O_BASE_ARENA_H
#define P2O_BASE_ARENA_H

#include <stddef.h>

typedef struct {
    struct Chunk *chunks;
    char *next;
    size_t room;
    size_t total;
} Arena;

/* Zeroed and aligned for any type. NULL when memory, or MAX_MEMORY_MIB, has run out. */
void *arena_take(Arena *arena, size_t size);
/* Frees a large piece early. A small one stays until the arena goes. */
void arena_give_back(Arena *arena, const void *piece, size_t size);
void arena_free(Arena *arena);

#endif
