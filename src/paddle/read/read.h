/* From Paddle's files to a Program. */
#ifndef P2O_PADDLE_READ_READ_H
#define P2O_PADDLE_READ_READ_H

#include "base/text.h"
#include "paddle/program.h"

/* Tells the format by content, and fails with the cause for anything but an inference program. */
Program *read_program(Ctx *ctx, const P2oFile *file);

/* Gives each weight its place, checking every record against its variable. The model must live as
 * long as the context. */
void index_weights(Ctx *ctx, Program *program, const P2oModel *model);
/* Gives each weight no file, and unless it was indexed the offset that a combined file would have.
 * Fails when the program leaves a size open. */
void predict_weights(Ctx *ctx, Program *program);
/* The same for a model that will not be written: an open size counts as 1. */
void guess_weights(Ctx *ctx, Program *program);

#endif
