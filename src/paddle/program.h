/* A Paddle model in SSA form, the same for both dialects. Lowering never changes it. */
#ifndef P2O_PADDLE_PROGRAM_H
#define P2O_PADDLE_PROGRAM_H

#include "base/diagnostics.h"
#include "base/dtype.h"

/* Where a weight's elements are. */
typedef struct {
    const P2oFile *file; /* NULL when there is only the program */
    uint64_t offset;     /* without a file: where a combined weights file would have them */
    const char *key;     /* the name as Paddle has it, which need not be UTF-8 */
    bool is_rewritten;   /* by an operator, so that Paddle's next run starts from another value */
} Weight;

typedef struct Op Op;

typedef enum { VAR_TENSOR, VAR_ARRAY, VAR_OTHER } VarKind;

/* What a loop does with one of its values. Only a legacy `recurrent` does more than carry it: it
 * gives each trip one step of a sequence, or stacks what all trips give. */
typedef enum { PASSING_CARRIED, PASSING_STEP, PASSING_STACKED } Passing;

/* One value, written once. The type is as the file declares it: right for inputs and weights, and
 * no more than a hint for the rest. */
typedef struct {
    const char *name; /* unique in the program, and valid UTF-8 */
    VarKind kind;
    DType dtype;
    bool has_shape;
    Ints dims; /* -1 is unknown */
    int lod_level;
    Weight *weight; /* NULL unless it is a weight */
    bool is_read;   /* by an operator or as a result, after pruning */
    /* Nothing has written it. Only arrays, and what branches and loops pass on, can be so. */
    bool is_undefined;
    Op *producer;    /* of a loop's arguments too; NULL for inputs and weights */
    int position;    /* among the values that its branch or loop passes on */
    Passing passing; /* of a loop's argument */
} Var;
typedef LIST(Var *) Vars;

/* An operand or a result: no variable when it is not given, several when it is a list.
 * A legacy attribute that names variables is an input slot with the attribute's name. */
typedef struct {
    const char *name; /* NULL in PIR, where the position tells */
    Vars vars;
} Slot;
typedef LIST(Slot) Slots;

/* A single value is held as a list of one. Booleans are integers. A dtype is Paddle's number or
 * its name, as the file has it. */
typedef enum { ATTRIBUTE_INTS, ATTRIBUTE_FLOATS, ATTRIBUTE_STRINGS } AttributeKind;
typedef struct {
    const char *name;
    AttributeKind kind;
    bool is_list;
    bool is_bool;
    union {
        Ints ints;
        Floats floats;
        Strings strings;
    };
} Attribute;

/* Its operators may read any variable of an enclosing region. */
typedef struct {
    Vars arguments;
    LIST(Op *) ops;
    Vars results;
} Region;

/* Control flow has one form in both dialects, with one output slot for the values passed on.
 * A branch has the input slot (condition), and the regions (then, else), whose results they are.
 * A loop has the input slots (condition, first values), and a region from the values to
 * (next condition, next values). A `recurrent` has its first sequence for both conditions. */
typedef enum { FLOW_NONE, FLOW_BRANCH, FLOW_LOOP } Flow;

struct Op {
    const char *type; /* without PIR's dialect prefix */
    P2oDialect dialect;
    Slots inputs;
    Slots outputs;
    LIST(Attribute) attributes;
    LIST(Region) regions;
    Origin *origin;
    Flow flow;

    bool is_needed; /* the state of pruning */
};

/* A read of a tensor after a write in place to another that may share its memory. */
typedef struct {
    const char *name;
    const Op *reader; /* NULL for an output */
    const Op *writer;
} StaleRead;

typedef struct {
    P2oDialect dialect;

    int64_t version; /* legacy: major * 1000000 + minor * 1000 + patch, or 0; PIR: the format's */
    /* The arguments are the model's inputs and the results its outputs, both in Paddle's order.
     * Feeds, fetches, parameters and PIR's list operators are not among the operators. */
    Region main;
    Strings output_names; /* one for each result */
    LIST(StaleRead) stale_reads;
    Pairs metadata;            /* for the file, about a part that was cut away */
    bool has_linear_quantizer; /* before any cut */
    int64_t named_release;     /* that the user asks us to follow, or 0 */
    Vars weights;              /* in the order of a combined file, unread ones included */
} Program;

/* No variables when the slot is absent. */
Vars slot_named(Slots slots, const char *name);
Vars slot_at(Slots slots, int index);
const Attribute *attribute_named(const Op *op, const char *name); /* NULL when absent */

const char *program_text(Ctx *ctx, const Program *program);
/* Calls `visit` on each operator in order, and then on those of its regions. */
void visit_operators(const Region *region, void (*visit)(Op *op, void *data), void *data);

#endif
