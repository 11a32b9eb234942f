#include "targets.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    return fuzz_weights(data, size);
}

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t max_size);

/* The other fuzzers look after the program, so only the weights change. */
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed)
{
    (void)seed;
    size_t start = size < 2 ? size : 2 + (size_t)(data[0] | data[1] << 8);
    if (start > size || start >= max_size)
        return size;
    return start + LLVMFuzzerMutate(data + start, size - start, max_size - start);
}
