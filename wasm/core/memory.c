/* Faster forms of libc's memory functions. */
#include <stddef.h>
#include <stdint.h>

enum { LONG_RUN = 128, WORD = sizeof(uint64_t) };

size_t emscripten_get_heap_size(void);

/* The linker's --wrap gives these two their names. */
int resize_heap_exactly(size_t size) __asm__("__real_emscripten_resize_heap");
int resize_heap(size_t size) __asm__("__wrap_emscripten_resize_heap");

/* V8 may collect garbage whenever memory grows, so small steps would take quadratic time. */
int resize_heap(size_t size)
{
    size_t ample = emscripten_get_heap_size() / 2 * 3;
    return (ample > size && resize_heap_exactly(ample)) || resize_heap_exactly(size);
}

/* In a module built for size, libc's memcpy and memset move a byte at a time. Here each builtin is
 * one instruction, which the engine serves by a call that only a long run repays. */
void *memcpy(void *restrict target, const void *restrict source, size_t size)
{
    if (size >= LONG_RUN)
        return __builtin_memcpy(target, source, size);
    char *to = target;
    const char *from = source;
    for (; size >= WORD; size -= WORD, to += WORD, from += WORD)
        __builtin_memcpy(to, from, WORD);
    while (size--)
        *to++ = *from++;
    return target;
}

void *memset(void *target, int byte, size_t size)
{
    if (size >= LONG_RUN)
        return __builtin_memset(target, byte, size);
    for (char *to = target; size--;)
        *to++ = (char)byte;
    return target;
}
