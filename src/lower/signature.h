/* Finds an operator's row in the tables, and its arguments by the row's signature. */
#ifndef P2O_LOWER_SIGNATURE_H
#define P2O_LOWER_SIGNATURE_H

#include "lower/lowering.h"

typedef struct {
    const char *name;
    Strings spellings; /* none for a plain argument */
    int operand;       /* the position of a plain one */
} Parameter;

typedef struct {
    const Lowering *row;
    const char *text; /* from the end of the names */
    bool is_parsed;
    LIST(Parameter) parameters;
    Strings outputs;
} Signature;

/* An operator being lowered, and which of its arguments have been read. */
typedef struct {
    const Op *op;
    const Signature *signature;
    bool *read_inputs;
    bool *read_attributes;
} Call;

/* An argument is variables, an attribute, or neither when it is absent. */
typedef struct {
    Vars vars;
    const Attribute *attribute;
} Argument;

Map index_signatures(Ctx *ctx);
/* NULL for an operator that no row has. */
const Signature *find_signature(Ctx *ctx, const Map *index, const Op *op);
bool has_complex_type(const Op *op);

bool listed_operator(P2oDialect dialect, size_t index, char name[P2O_OPERATOR_NAME_SIZE]);
/* The boxes and the scores of an NMS operator, given the index. None for another operator. */
Vars nms_operands(Ctx *ctx, const Op *op, void *signatures);

Argument find_argument(Call *call, const char *name);
Vars find_result(const Call *call, int index);
int attribute_length(const Attribute *attribute);
/* Counts the arguments that the row ignores as read. */
void pass_over_ignored(Ctx *ctx, Call *call);
/* Reports the arguments that were given and not read. */
void check_all_read(Ctx *ctx, const Map *common, const Call *call);
/* The attributes that any operator may have. */
Map index_common_attributes(Ctx *ctx);

#endif
