#ifndef P2O_PADDLE_CUT_H
#define P2O_PADDLE_CUT_H

#include "paddle/program.h"

/* Replaces the program's results by the values that the options `outputs` and `no_nms` ask for,
 * and tells whether they ask for any. */
bool cut_program(Ctx *ctx, Program *program, const P2oOptions *options);

#endif
