/* What a file is made for, and fitting a Graph to it. */
#ifndef P2O_TARGET_TARGET_H
#define P2O_TARGET_TARGET_H

#include "ir/model.h"
#include "ir/passes.h"

/* Why a node cannot stay as it is. */
typedef enum {
    LACKS_OPERATOR = 1 << 0,
    LACKS_USE = 1 << 1, /* an attribute, or an input that was one, came with a later opset */
    LACKS_DTYPE = 1 << 2,

    /* Quirks: the runtime takes the node, and may get it wrong. */
    ORT_OPTIMIZER = 1 << 3,
    UNSAFE_SCATTER = 1 << 4,
    INEXACT_INTEGER_POW = 1 << 5,
    COARSE_DFT = 1 << 6,
    NO_LATE_RANDOM = 1 << 7,
    OPENCV_4_BUGS = 1 << 8,
    SATURATING_INT8 = 1 << 9,
} Reason;

typedef struct {
    int opset;
    unsigned quirks;
} Target;

Target default_target(int opset);
bool has_operator(const Target *target, OnnxOp op);
bool has_kernel(const Target *target, OnnxOp op, DType dtype);
/* What the target lacks for this node, as Reasons. None where it supports the node. */
unsigned lacks_for(Builder *b, const Target *target, const Node *node);

/* Fitting is these two. The first rewrites the nodes that the target does not support, where it
 * can. The second puts each node in the opset's form, and gives those that stay unsupported. */
void decompose(Builder *b, Graph *graph, const Target *target);
Nodes downgrade(Builder *b, Model *model, const Target *target);

#endif
