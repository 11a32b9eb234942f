/* A PIR loop or branch passes tensors on without copying them. Finds the reads that a write in
 * place to such an alias may reach. */
#ifndef P2O_PADDLE_READ_ALIASES_H
#define P2O_PADDLE_READ_ALIASES_H

#include "paddle/read/draft.h"

void may_share_memory(Draft *draft, Var *first, Var *second);
void note_write(Var *cell, const Op *writer);
/* `reader` is NULL for an output. */
void note_reads(Draft *draft, Vars cells, const Op *reader);
/* A later trip's reads follow an earlier trip's writes. `first` is `reads.n` before the body. */
void note_repeated_reads(Draft *draft, int first, int depth);

#endif
