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
    Map values;          /* by variable */
    Map coerced;         /* the variables that took the type of another path */
    Map sequence_counts; /* by variable: how many sequences Paddle's LoD would find in it */
    LIST(struct OpenSqueeze) open_squeezes;
    struct Export *export; /* where the options change a fixed size: the model before that */
    Call *call;
    int depth;
    int lowered_count;
    bool has_failed; /* an operator has no lowering, and its results are stand-ins */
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

void check_is_defined(Builder *b, const Var *var);

/* Puts off, until the outputs, the squeezes whose rank a dynamic size decides. Drops dead nodes. */
void settle_open_squeezes(Builder *b, Graph *graph);
/* Has the operator's results hold as many sequences as its operands. */
void pass_on_sequence_count(Builder *b, const Op *op);

/* For a model whose fixed input sizes the options change: its values as they were exported. */
typedef struct Export {
    Map values;      /* by variable */
    Ints lost_sizes; /* that some axis had there and has no longer */
} Export;
/* Reports an operator, once it is lowered, that seems to hold such a size in a constant. */
void check_built_in_sizes(Builder *b, const Op *op);

/* The operators that the options keep as custom nodes or replace. NULL for any other. */
const char *custom_type_of(const Builder *b, const Op *op);
const Program *replacement_of(const Builder *b, const Op *op);
bool keep_if_custom(Builder *b, const Op *op);
Values replacement_operands(Builder *b, const Op *op, const Program *replacement);
void bind_replacement_results(Builder *b, const Op *op, Values values);

/* The graph's inputs, with the shapes that the options ask for. */
void make_inputs(Builder *b, Model *model);
/* The same with the fixed sizes of the export, or none where the options change none of those. */
Values inputs_as_exported(Builder *b, const Model *model);
/* The names of the inputs and outputs: Paddle's, or those that the options ask for. */
void name_interface(Builder *b, Model *model);
const char *inputs_text(Ctx *ctx, const Program *program);

#endif
