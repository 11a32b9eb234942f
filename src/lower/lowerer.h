/* What the files that drive the lowerings share. */
#ifndef P2O_LOWER_LOWERER_H
#define P2O_LOWER_LOWERER_H

#include "lower/lower.h"
#include "lower/signature.h"

typedef struct {
    Builder builder; /* first, so that the builder that a lowering gets leads back here */
    const P2oOptions *options;
    const Program *program;
    const Program *const *replacements;
    Model *model;
    Map signatures;
    Map common_attributes;
    Map values; /* by variable */
    Call *call;
    int depth;
    int lowered_count;
} Lowerer;

static inline Lowerer *lowerer_of(const Builder *b)
{
    return (Lowerer *)b;
}

/* The steps of `lower_region`. */
void bind_arguments(Builder *b, const Region *region, Values arguments);
void lower_ops(Builder *b, const Region *region);
Values results_of(Builder *b, const Region *region);
/* For a result of a failed operator, so that lowering can go on. */
void bind_stand_in(Builder *b, const Var *var);

/* The operators that the options keep as custom nodes or replace. NULL for any other. */
const char *custom_type_of(const Builder *b, const Op *op);
const Program *replacement_of(const Builder *b, const Op *op);
bool keep_if_custom(Builder *b, const Op *op);
Values replacement_operands(Builder *b, const Op *op, const Program *replacement);
void bind_replacement_results(Builder *b, const Op *op, Values values);

/* The graph's inputs, with the shapes that the options ask for. */
void make_inputs(Builder *b, Model *model);
/* The names of the inputs and outputs: Paddle's, or those that the options ask for. */
void name_interface(Builder *b, Model *model);
const char *inputs_text(Ctx *ctx, const Program *program);

#endif
