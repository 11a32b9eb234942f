/* The ONNX operators that a Graph can hold. Nodes have the form of the newest opset: axes, pads,
 * bounds and sizes are inputs, and Softmax works on one axis. ir/operators.def has the facts. */
#ifndef P2O_IR_OPERATORS_H
#define P2O_IR_OPERATORS_H

#include "base/dtype.h"

typedef enum {
    OP_NONE,
#define OPERATOR(name, ...) OP_##name,
#include "ir/operators.def"
    OP_COUNT
} OnnxOp;

enum { NO_OPSET = UINT8_MAX };

typedef enum { HALF_NEVER, HALF_FOLLOWS, HALF_LEADS } HalfPolicy;
typedef enum {
    TRAIT_PLAIN,
    TRAIT_ELEMENTWISE,
    TRAIT_POINTWISE,
    TRAIT_RESHAPES,
    TRAIT_UNREPEATABLE
} Trait;

/* Something about an operator that came with a later opset than the operator. */
typedef struct {
    uint8_t since; /* 0 ends a list */
    enum { FORM_INT, FORM_INTS, FORM_FLOAT, FORM_TEXT, FORM_HINT } kind;
    uint8_t input;    /* the one that was the attribute before; 0 for a new attribute */
    const char *name; /* of the attribute */
    int number;       /* what a new attribute has to say before then; or else its text */
    const char *text;
} Form;

typedef struct {
    const char *name;
    const Form *forms;
    uint32_t dtypes[5];
    uint8_t since;
    uint8_t typed_inputs; /* a bit for each, the last standing for the rest too */
    uint8_t typed_outputs;
    uint8_t half;  /* a HalfPolicy */
    uint8_t trait; /* a Trait */
} Operator;

const Operator *operator_of(OnnxOp op);
const char *operator_name(OnnxOp op);
OnnxOp operator_named(const char *name); /* OP_NONE for another name */
bool operator_takes(OnnxOp op, DType dtype, int opset);
bool is_elementwise(OnnxOp op);
bool is_typed_input(OnnxOp op, int index);
bool is_typed_output(OnnxOp op, int index);

#endif
