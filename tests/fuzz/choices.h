/* The values that the pipeline's mutators put into programs. */
#ifndef P2O_TESTS_FUZZ_CHOICES_H
#define P2O_TESTS_FUZZ_CHOICES_H

#include <math.h>

#include "base/text.h"

typedef struct {
    Ctx ctx;
    uint64_t state;
    const uint8_t *data;
    size_t size;
    Text mutated;
} Mutation;

static inline size_t below(Mutation *m, size_t limit)
{
    m->state = m->state * 6364136223846793005U + 1442695040888963407U;
    return limit ? (size_t)(m->state >> 33) % limit : 0;
}

#define ONE_OF(m, array) ((array)[below(m, COUNT_OF(array))])

static inline int64_t odd_int(Mutation *m)
{
    static const int64_t extremes[] = {
        33,
        1000,
        -1000,
        65536,
        INT32_MAX,
        INT32_MIN,
        (int64_t)1 << 32,
        (int64_t)1 << 47,
        INT64_MAX,
        INT64_MIN,
    };
    return below(m, 3) ? (int64_t)below(m, 10) - 3 : ONE_OF(m, extremes);
}

static inline double odd_float(Mutation *m)
{
    static const double floats[] = {0, -1, 0.5, 1e-30, 3e38, -1e30, 1e300, INFINITY, NAN};
    return below(m, 2) ? (double)odd_int(m) : ONE_OF(m, floats);
}

static inline const char *odd_word(Mutation *m)
{
    static const char *const words[] = {
        "",        "NHWC",    "NCDHW",    "NDHWC",   "NCL",       "SAME",      "VALID", "max",
        "avg",     "reflect", "circular", "nearest", "bilinear",  "LSTM",      "GRU",   "float16",
        "float64", "int32",   "int64",    "bool",    "complex64", "ij,jk->ik", "...->", "inf",
    };
    return ONE_OF(m, words);
}

static inline const char *any_operator(Mutation *m, P2oDialect dialect)
{
    char name[P2O_OPERATOR_NAME_SIZE];
    while (!p2o_operator_name(dialect, below(m, 1024), name))
        continue;
    return format_text(&m->ctx, "%s", name);
}

#endif
