/* Whole conversions of programs that are well formed, but absurd in their ranks, inputs and
 * attributes. */
#include "mutate_legacy.h"
#include "mutate_pir.h"
#include "targets.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    return fuzz_pipeline(data, size);
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed)
{
    Mutation m = {.state = seed, .data = data, .size = size};
    m.mutated.ctx = &m.ctx;
    bool is_mutated = false;
    for (int tries = 0; tries < 8 && !is_mutated; tries++)
        is_mutated = attempt(&m.ctx, size && data[0] == '{' ? mutate_pir : mutate_legacy, &m);
    if (is_mutated && m.mutated.n <= max_size) {
        size = m.mutated.n;
        memcpy(data, m.mutated.v, size);
    }
    arena_free(&m.ctx.arena);
    return size;
}
