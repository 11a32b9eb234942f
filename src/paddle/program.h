/* A Paddle model in SSA form, the same for both dialects. Lowering never changes it. */
#ifndef P2O_PADDLE_PROGRAM_H
#define P2O_PADDLE_PROGRAM_H

#include "base/dtype.h"
#include "base/list.h"

/* Where a weight's elements are. */
typedef struct {
    const P2oFile *file; /* NULL when there is only the program */
    uint64_t offset;     /* without a file: where a combined weights file would have them */
} Weight;

typedef enum { VAR_TENSOR, VAR_ARRAY, VAR_OTHER } VarKind;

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

typedef struct Op Op;

/* Its operators may read any variable of an enclosing region. */
typedef struct {
    Vars arguments;
    LIST(Op *) ops;
    Vars results;
} Region;

struct Op {
    const char *type; /* without PIR's dialect prefix */
    P2oDialect dialect;
    Slots inputs;
    Slots outputs;
    LIST(Attribute) attributes;
    LIST(Region) regions;
    Origin *origin;
};

typedef struct {
    P2oDialect dialect;
    int64_t version; /* legacy: major * 1000000 + minor * 1000 + patch, or 0; PIR: the format's */
    /* The arguments are the model's inputs and the results its outputs, both in Paddle's order.
     * Feeds, fetches, parameters and PIR's list operators are not among the operators. */
    Region main;
    Strings output_names; /* one for each result */
    Vars weights;         /* in the order of a combined file, unread ones included */
} Program;

#endif
