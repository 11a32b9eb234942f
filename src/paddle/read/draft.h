/* A program as a file has it, before SSA: its variables are cells, which can be written often. */
#ifndef P2O_PADDLE_READ_DRAFT_H
#define P2O_PADDLE_READ_DRAFT_H

#include "base/map.h"
#include "base/text.h"
#include "paddle/program.h"

/* Every Var in a draft's slots and regions is the start of a Cell. */
typedef struct Cell {
    Var declared;
    struct Cell *home; /* itself, or for an in-place result the cell whose storage it shares */
    int depth;         /* of the region that declares it */
    Var *current;      /* the latest value in a home cell */
    int stamp;
    struct Aliases *aliases; /* the cells that may share its memory; NULL for none */
    const Op *stale_after;   /* a write in place to one of the others */
} Cell;

/* An input or an output, with the position that Paddle gives it. */
typedef struct {
    Var *cell;
    const char *name;
    int64_t column;
} Port;
typedef LIST(Port) Ports;

typedef struct {
    Ctx *ctx;
    const P2oFile *file;
    Program *program;
    Ctx *scratch; /* for the cells, and what finds them */
    Ports inputs;
    Ports outputs;
    Map weights; /* name -> Cell */
    Map texts;   /* so that equal names of operators, slots and attributes are stored once */
    const char *training_operator; /* the first optimiser, or else the first gradient */
    bool has_optimiser;
    LIST(struct CellRead) reads; /* those of cells with aliases */
} Draft;

/* Makes an empty list with room for exactly `count` items. */
#define RESERVE(ctx, list, count)                                                                  \
    ((list).v = allocate(ctx, (int64_t)(count), sizeof(*(list).v)), (list).capacity = (int)(count))

static inline Cell *cell_of(Var *var)
{
    return (Cell *)var;
}

/* Completes "... is damaged: ". */
_Noreturn void fail_damaged(const Draft *draft, const char *format, ...) PRINTF_LIKE(2);
const char *shared_text(Draft *draft, const char *text); /* a copy, as valid UTF-8 */
/* Whether an attribute only records how the program was built or where it ran. */
bool is_bookkeeping(const char *attribute_name);
void check_nesting(const Draft *draft, int depth);
void check_dims(const Draft *draft, const Var *var);

Cell *new_cell(Draft *draft, Var declared, int depth);
/* The one cell of the weight that Paddle calls `key`. */
Cell *weight_cell(Draft *draft, const char *key, Var declared);
/* Refuses operators that only a compiled program has. */
Op *new_operator(Draft *draft, const char *type, int block, int position);
void add_input(Draft *draft, Var *cell, int64_t column);
/* The output is what `cell` holds at the present end of the main region. */
void add_output(Draft *draft, Var *cell, const char *name, int64_t column);
/* Gives an operator the slots of its flow. A loop's first values may follow in `operands`. */
void make_flow(Draft *draft, Op *op, Flow flow, Slot condition, Vars operands, Vars results);

/* The steps of reading, in order. Either reader takes the whole file, followed by a zero. */
void read_legacy(Draft *draft, const uint8_t *bytes, size_t size);
void read_pir(Draft *draft, const char *text, size_t size);
void finish_draft(Draft *draft);
/* Gives every value that it makes, in the order of the program. */
Vars convert_to_ssa(Ctx *ctx, Program *program);
void name_values(Ctx *ctx, Ctx *scratch, Program *program, Vars values);

#endif
