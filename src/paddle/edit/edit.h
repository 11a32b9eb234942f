/* Changes to a Program, before it is lowered. */
#ifndef P2O_PADDLE_EDIT_EDIT_H
#define P2O_PADDLE_EDIT_EDIT_H

#include "paddle/program.h"

/* The boxes and the scores that an NMS operator takes. None for another operator. */
typedef struct {
    Vars (*find)(Ctx *ctx, const Op *op, void *data);
    void *data;
} NmsOperands;

/* Replaces the program's results by the values that the options `outputs` and `no_nms` ask for,
 * and tells whether they ask for any. */
bool cut_program(Ctx *ctx, Program *program, const P2oOptions *options, NmsOperands nms_operands);

/* For a runtime without NMS: ends the program at `boxes` and `scores`, and keeps the operator's
 * settings as metadata. Tells whether there was an NMS operator. */
bool end_before_nms(Ctx *ctx, Program *program, NmsOperands nms_operands);

/* For a runtime without ArgMax: the first output that is an argmax becomes `scores`, what it was
 * taken of, and its axis goes into the metadata. Tells whether there was one. */
bool end_before_argmax(Ctx *ctx, Program *program);

/* Where to cut so that no operator with one of the `blocked` origins remains. */
Vars values_before(Ctx *ctx, const Program *program, const Map *blocked);

/* Makes constants of the inputs that the option `input_values` names. */
void fix_inputs(Ctx *ctx, Program *program, const P2oOptions *options);

/* Drops the operators that the results do not need, and sets `is_read`. Where the program has been
 * cut, so are the inputs that only the part cut away read. */
void prune_program(Ctx *ctx, Program *program, bool is_cut);

#endif
