/* The elements of a constant: bytes in memory, a range of an input file, or a recipe over other
 * contents. A recipe is applied a piece at a time, so that no weight is ever whole in memory. */
#ifndef P2O_IR_CONTENTS_H
#define P2O_IR_CONTENTS_H

#include "ir/builder.h"

/* Element i of a recipe's result takes element (i / repeat) % count of this. */
typedef struct {
    const Contents *contents;
    int64_t repeat;
} Operand;

struct Contents {
    enum { IN_MEMORY, IN_FILE, PART, JOINED, COMPUTED } kind;
    DType dtype;
    int64_t count;
    const void *bytes;   /* IN_MEMORY */
    const P2oFile *file; /* IN_FILE; NULL when the weights are not at hand */
    uint64_t offset;     /* IN_FILE, in bytes; PART, in elements */
    OnnxOp op;           /* COMPUTED */
    LIST(Operand) operands;
    int depth; /* of recipes within recipes */
};

/* Folding reads and makes no tensor above the first size. Up to the second, it computes at once
 * instead of leaving a recipe. */
enum { FOLD_LIMIT = 1 << 18, SMALL_TENSOR = 4096 };

uint64_t contents_size(const Contents *contents);
bool is_readable(const Contents *contents);
/* `out` is aligned for the dtype. */
void read_contents(Builder *b, const Contents *contents, int64_t first, int64_t count, void *out);

/* Memory for a folded result, or NULL when it is too large or too much has been folded. */
void *room_to_fold(Builder *b, int64_t count, int size);
/* A constant's elements, or NULL when it is none, or they cannot or should not be read now. */
const void *bytes_of(Builder *b, const Value *value);

/* `bytes` must stay as they are. */
Value *constant_of_bytes(Builder *b, DType dtype, Ints dims, const void *bytes);
Value *constant_in_file(Builder *b, DType dtype, Ints dims, const P2oFile *file, uint64_t offset);
Value *constant_of(Builder *b, Ints dims, const Contents *contents);

/* Each gives NULL where a recipe cannot be made. */
const Contents *part_of_contents(Builder *b, const Contents *whole, int64_t first, int64_t count);
const Contents *joined_contents(Builder *b, Values parts);
/* An operand with fewer than `count` elements must be in memory. */
const Contents *computed_contents(Builder *b, OnnxOp op, DType dtype, int64_t count,
                                  const Operand *operands, int operand_count);

#endif
