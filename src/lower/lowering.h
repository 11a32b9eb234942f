/* What the lowering of one Paddle operator is written with. */
#ifndef P2O_LOWER_LOWERING_H
#define P2O_LOWER_LOWERING_H

#include "base/text.h"
#include "ir/words/words.h"
#include "paddle/releases.h"

/* Tells apart the rows that share a function. */
typedef struct {
    OnnxOp op;    /* the ONNX operator that does the work */
    DType dtype;  /* of the result */
    uint8_t axes; /* the number of spatial axes */
    uint8_t form; /* one of an enum beside the function */
} Variant;

/* How an export may have built a size, which Python read off a shape, into the operator. */
typedef enum {
    NO_SIZES,
    SIZES_OF_RESULT,
    SIZES_REGROUPED,
    SIZES_AS_WINDOW,
    SIZES_AS_BOUNDS,
    SIZES_AS_DIVISOR
} SizeUse;

/* A table row. A signature reads   name|other_name(argument, argument=Spelling|older) Out Other
 *
 * In PIR, each plain argument names the next operand, and results go by position. A name that ends
 * in an underscore finds the row of the name without it.
 * In a legacy program, plain arguments only document. The output slots are listed in the order of
 * `result`'s indices, with `_` for an index that has no slot; no list means "Out".
 * In both, `argument=A|b` gives the spellings to try in order. Any other argument is the input slot
 * that has its name but for case and underscores (img_size is ImgSize), or else the attribute.
 *
 * An argument that is given, and that neither an accessor reads nor `ignore` names, is reported. */
typedef struct {
    void (*lower)(Builder *b, const Op *op);
    const char *both; /* stands for `pir` and `legacy` where they are the same */
    const char *pir;
    const char *legacy;
    const char *ignore; /* space-separated arguments or spellings that cannot change the result */
    Variant variant;
    /* The row applies to, and only to, an operator with a complex operand or result. */
    bool for_complex;
    bool needs_float32; /* the option fp16 leaves its nodes alone */
    bool for_array;     /* the row is preferred for, and only applies to, a tensor array operand */
    SizeUse sizes;
    bool is_selection; /* it may choose between operands of which one was never written */
    bool is_nms;       /* the option no_nms ends the graph at its "bboxes" and "scores" */
    bool needs_loop;   /* an NMS that is a loop over as many blocks of boxes as the data gives */
} Lowering;

/* Each table ends in a zeroed row. */
#define TABLE(name) extern const Lowering name[];
#include "lower/tables.def"

Variant variant(const Builder *b);
const P2oOptions *options_of(const Builder *b);
const Program *program_of(const Builder *b);
bool is_legacy(const Op *op);
/* Whether the release that wrote the program has the rule. Ask only where the answer matters. */
bool follows(Builder *b, ReleaseRule rule);

/* Arguments. Each accessor takes an attribute, a tensor or a list of one-element tensors alike,
 * and coerces numbers. `fallback` is for an argument that the file lacks, so it is the default that
 * Paddle registers for the legacy operator. An empty list or string yields to a later spelling. */

bool has_arg(Builder *b, const Op *op, const char *name); /* given and not empty */
/* Whether the accessors that give plain numbers can read it. They refuse a run-time value. */
bool is_known_arg(Builder *b, const Op *op, const char *name);

Value *arg(Builder *b, const Op *op, const char *name);          /* one tensor */
Value *optional_arg(Builder *b, const Op *op, const char *name); /* one tensor, or NULL */
Values arg_list(Builder *b, const Op *op, const char *name);     /* any number of tensors */
Value *arg_vector(Builder *b, const Op *op, const char *name);   /* int64; empty when absent */
Value *arg_scalar(Builder *b, const Op *op, const char *name, DType dtype, double fallback);

int64_t arg_int(Builder *b, const Op *op, const char *name, int64_t fallback);
double arg_float(Builder *b, const Op *op, const char *name, double fallback);
bool arg_bool(Builder *b, const Op *op, const char *name, bool fallback);
Ints arg_ints(Builder *b, const Op *op, const char *name, Ints fallback); /* a copy */
Floats arg_floats(Builder *b, const Op *op, const char *name, Floats fallback);
const char *arg_string(Builder *b, const Op *op, const char *name, const char *fallback);
/* The position of its text among "first|second|...", the first being the default. Refuses others.
 */
int arg_choice(Builder *b, const Op *op, const char *name, const char *choices);
/* Also gives `fallback` for Paddle's "unspecified". */
DType arg_dtype(Builder *b, const Op *op, const char *name, DType fallback);
/* Checked and made non-negative. As in Paddle, a 0-D tensor has the axis 0 or -1. */
int arg_axis(Builder *b, const Op *op, const char *name, int rank, int64_t fallback);
Ints arg_axes(Builder *b, const Op *op, const char *name, const Value *x);
/* From `data_format` or `data_layout`: NHWC and its kin. */
bool is_channels_last(Builder *b, const Op *op);

/* What the file has, for the few lowerings that must tell. NULL when it is not of that form. */
const Attribute *arg_attribute(Builder *b, const Op *op, const char *name);
const Var *arg_var(Builder *b, const Op *op, const char *name);

/* Results. Setting one that the operator lacks does nothing; leaving out one that is read is an
 * error. Give a single number the shape [], as Paddle 3 does: it becomes [1] where the file says.
 */

void result(Builder *b, const Op *op, int index, Value *value);
void result_list(Builder *b, const Op *op, int index, Values values);
Vars result_vars(Builder *b, const Op *op, int index);  /* as declared; empty when it has none */
bool wants_result(Builder *b, const Op *op, int index); /* it exists and something reads it */

/* For an operator whose results have a LoD in Paddle, with a sequence for each item of `batch`. */
void makes_sequences_of(Builder *b, const Op *op, Value *batch);
/* `x`, but the run fails where such a LoD would hold several sequences in this operator's operands.
 */
Value *of_one_sequence(Builder *b, const Op *op, Value *x);

/* For control flow and inlining */

/* The variables of an argument, tensor arrays too, which the other accessors refuse. */
Vars arg_vars(Builder *b, const Op *op, const char *name);
Value *value_of(Builder *b, const Var *var);     /* NULL for one that nothing has written */
Value *tensor_value(Builder *b, const Var *var); /* fails for that, and for an array */
void bind_var(Builder *b, const Var *var, Value *value);
/* A value of the declared type that nothing computes, and one that Paddle would give that rank. */
Value *declared_value(Builder *b, const Var *var);
Value *with_declared_rank(Builder *b, const Var *var, Value *value);
/* Lowers the operators into the graph at hand, and gives the region's results. */
Values lower_region(Builder *b, const Region *region, Values arguments);

/* Counts every argument of the operator at hand as read. */
void accept_all_arguments(Builder *b);

#endif
