/* Sizes past which a model is refused, each far above any real model's. */
#ifndef P2O_BASE_LIMITS_H
#define P2O_BASE_LIMITS_H

enum {
    MAX_PROGRAM_BYTES = 512 << 20,
    MAX_MEMORY_MIB = 1900, /* everything one conversion allocates */
    MAX_NESTING = 31,      /* of loops and branches: protobuf parses messages up to 100 deep */
    MAX_RANK = 32,
    MAX_NODES = 4000000,
    MAX_UNROLLED_NODES = 100000, /* of one loop, before simplifying */
    MAX_DIAGNOSTICS = 1000,      /* that are listed, besides the first of each code */
};

/* Keeps sums and byte sizes of element counts far from overflow. */
#define MAX_ELEMENTS ((int64_t)1 << 48)

#endif
