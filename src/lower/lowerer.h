/* From a Program to a Graph. */
#ifndef P2O_LOWER_LOWERER_H
#define P2O_LOWER_LOWERER_H

#include "ir/model.h"
#include "lower/signature.h"

typedef struct Lowerer {
    const P2oOptions *options;
    const Program *program;
    const Program *const *replacements;
    Map signatures;
    Map common_attributes;
    Map values; /* by variable */
    Call *call;
    int depth;
    int lowered_count;
} Lowerer;

/* Lists every operator that cannot be lowered before it fails. */
Model *lower_program(Builder *b, const Program *program, const Program *const *replacements,
                     const P2oOptions *options);

/* The graph's inputs, with the shapes that the options ask for. */
void make_inputs(Builder *b, Model *model);
/* The names of the inputs and outputs: Paddle's, or those that the options ask for. */
void name_interface(Builder *b, Model *model);
const char *inputs_text(Ctx *ctx, const Program *program);

#endif
