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
    ORT_KERNELS = 1 << 4, /* racing scatters, inexact powers and DFTs, missing generators */
    OPENCV_4_BUGS = 1 << 8,
    SATURATING_INT8 = 1 << 9,
    SPLIT_NEEDS_SIZES = 1 << 10,
    PLAIN_NMS = 1 << 11, /* it has control flow, and fails in that of NMS */

    SIMPLE_MOVES = 1 << 12,
    SYMBOLIC_SIZES = 1 << 13,
    UNNAMED_RUNTIME = 1 << 14,
    SAMPLES_TO_GATHER = 1 << 15,
    WEAK_BROADCASTS = 1 << 16,
    TRUNCATES_TO_BOOL = 1 << 17,
    UNSTABLE_TOP_K = 1 << 18,
    SUPPRESSES_AT_THRESHOLD = 1 << 19,
    UNROLLS_SHORT_LOOPS = 1 << 21, /* and only those: a long graph takes it minutes to load */
    GUESSES_BIASES = 1 << 20,

    /* Limits on the whole file. */
    HALF_PRECISION = 1 << 5,     /* it computes float32 in float16 */
    ONE_IN_FIVE_AXES = 1 << 6,   /* arithmetic takes five axes only if the first is 1 */
    GIVES_ANY_CONSTANT = 1 << 7, /* as an output, also of a dtype that it has no kernels for */
    ALL_IN_FLOATS = 1 << 22,     /* it has no integers or bools, or takes a Cast for a copy */
    NARROW_INTEGERS = 1 << 23,   /* they are held in 32 bits, and some steps take them as floats */
    OUTSIDE_LIMITS = 1 << 24,    /* a tensor's dtype or rank */
    STATIC_SHAPES = 1 << 25,
    NO_EMPTY_TENSORS = 1 << 26,
    ONE_PICTURE = 1 << 27, /* every input is [1, C, H, W], and each tensor starts with that 1 */
    NO_VECTORS = 1 << 28,  /* it takes a vector for a column */
    FLOAT_ONLY = 1 << 29,  /* quantised models are dequantised */
    TAKES_BYTES = 1 << 30, /* an input may be uint8, if it is cast at once */
    NO_RULES = 0,
} Reason;

typedef struct {
    const char *name;
    const char *runtime;
    int highest_opset, highest_rank;
    unsigned rules;
    const char *dtypes;
    const char *operators;
    const char *lacked_uses;
} Profile;

/* The default one for NULL, and NULL for a name that none has. */
const Profile *profile_named(const char *name);
const char *profile_names(void);
const char *profiles_json(void);

enum {
    USE_COUNT = 0
#define USE(name, condition) +1 /* NOLINT(bugprone-macro-parentheses): a term of the sum */
#include "target/uses.def"
};

typedef struct {
    const char *name;
    int opset;
    unsigned quirks;
    int highest_rank;
    int unroll_limit;     /* as in Builder */
    unsigned dtypes;      /* a bit for each that a computed tensor may have */
    bool lacks[OP_COUNT]; /* at any opset, by its profile or by the option `avoid` */
    bool lacks_a_use[OP_COUNT];
    bool lacked_uses[OP_COUNT][USE_COUNT]; /* by the rows of uses.def */
    uint32_t lacked_dtypes[OP_COUNT];
} Target;

Target target_for(const P2oOptions *options, int opset);
bool has_operator(const Target *target, OnnxOp op);
bool has_dtype(const Target *target, DType dtype);
bool has_kernel(const Target *target, OnnxOp op, DType dtype);
/* False for a value that constants and the shapes of tensors decide. */
bool follows_from_data(const Value *value);
/* The tensor that a Concat joins again from two slices, or NULL. */
Value *rolled_tensor(const Node *concat);
int use_named(const char *name); /* -1 for none */
/* The use or the dtype that rules the node out, "" if its operator does, or NULL. */
const char *lacked_use(Builder *b, const Target *target, const Node *node);
/* The first tensor of the node whose dtype or rank the target lacks, or NULL. */
const Value *outside_limits(const Target *target, const Node *node);
/* What the target lacks for this node, as Reasons. None where it supports the node. */
unsigned lacks_for(Builder *b, const Target *target, const Node *node);

/* For speed in ONNX Runtime, before fitting. The first decides which layers of a quantised model
 * compute in integers. */
void choose_kernels(Builder *b, Graph *graph, const Target *target);
void use_fast_forms(Builder *b, Graph *graph, const Target *target);

/* Whether a computed tensor has too many axes for the target, too few, or another first one. */
bool has_odd_axes(const Target *target, const Value *value);
/* Has the nodes on such tensors work on views of them that are shaped like one picture. */
void fit_axes(Builder *b, Graph *graph, const Target *target);

/* Says where the runtime's own arithmetic is not Paddle's. */
void state_conditions(Builder *b, const Graph *graph, const Target *target);
/* Gives inputs and outputs a form that the runtime can have. */
void fit_interface(Builder *b, Model *model, const Target *target);

/* Fitting nodes is these two. The first rewrites the nodes that the target does not support, where
 * it can. The second puts each node in the opset's form, and gives those that stay unsupported. */
void decompose(Builder *b, Graph *graph, const Target *target);
Nodes downgrade(Builder *b, Model *model, const Target *target);

#endif
