/* In place of libc's, which move a byte at a time in a module that is built for size. Here each
 * builtin is one instruction, which the engine serves by a call that only a long run repays. */
#include <stdint.h>
#include <string.h>

enum { LONG_RUN = 128, WORD = sizeof(uint64_t) };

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
