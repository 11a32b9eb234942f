#include "paddle/read/aliases.h"

typedef struct Aliases {
    LIST(Cell *) cells;
} Aliases;

typedef struct CellRead {
    Cell *cell;
    const Op *reader;
} CellRead;

static Aliases *aliases_of(Draft *draft, Cell *cell)
{
    if (!cell->aliases) {
        cell->aliases = NEW(draft->ctx, Aliases);
        PUSH(draft->ctx, cell->aliases->cells, cell);
    }
    return cell->aliases;
}

void may_share_memory(Draft *draft, Var *first, Var *second)
{
    if (first->kind != VAR_TENSOR || second->kind != VAR_TENSOR)
        return;
    Aliases *larger = aliases_of(draft, cell_of(first)->home);
    Aliases *smaller = aliases_of(draft, cell_of(second)->home);
    if (larger->cells.n < smaller->cells.n) {
        larger = smaller;
        smaller = cell_of(first)->home->aliases;
    }
    for (int i = 0; i < smaller->cells.n && smaller != larger; i++) {
        smaller->cells.v[i]->aliases = larger;
        PUSH(draft->ctx, larger->cells, smaller->cells.v[i]);
    }
}

void note_write(Var *cell, const Op *writer)
{
    Cell *home = cell_of(cell)->home;
    for (int i = 0; home->aliases && i < home->aliases->cells.n; i++)
        if (home->aliases->cells.v[i] != home)
            home->aliases->cells.v[i]->stale_after = writer;
}

static void check_read(Draft *draft, CellRead read)
{
    if (read.cell->stale_after)
        PUSH(draft->ctx, draft->program->stale_reads,
             ((StaleRead){read.cell->declared.name, read.reader, read.cell->stale_after}));
}

void note_reads(Draft *draft, Vars cells, const Op *reader)
{
    if (reader && has_word("shape shape64 numel full_like", reader->type))
        return;
    for (int i = 0; i < cells.n; i++) {
        CellRead read = {cell_of(cells.v[i])->home, reader};
        check_read(draft, read);
        if (read.cell->aliases)
            PUSH(draft->ctx, draft->reads, read);
    }
}

void note_repeated_reads(Draft *draft, int first, int depth)
{
    for (int i = first; i < draft->reads.n; i++)
        if (draft->reads.v[i].cell->depth <= depth)
            check_read(draft, draft->reads.v[i]);
}
