/* ONNX nodes and the values between them. */
#ifndef P2O_IR_GRAPH_H
#define P2O_IR_GRAPH_H

#include "base/diagnostics.h"
#include "base/dtype.h"
#include "ir/operators.h"

/* A size, or when negative a symbol for a size known only at run time. Equal symbols are equal
 * sizes; different ones may be equal or not. */
typedef int64_t Dim;

/* What is known of one element of a small integer tensor, such as a shape. */
typedef struct {
    enum { ELEMENT_UNKNOWN, ELEMENT_NUMBER, ELEMENT_SYMBOL } kind;
    int64_t value; /* the number, or the Dim */
} Element;

typedef struct Contents Contents;
typedef struct Graph Graph;
typedef struct Node Node;

/* The rank is always known. */
typedef struct Value {
    DType dtype;
    int rank;
    Dim *dims;
    bool is_array;     /* no tensor, but a handle that a caller keeps for several */
    bool is_size;      /* an integer computed from shapes and constants alone */
    bool follows_conv; /* computed from a convolution, whose speed outweighs NaN and empty input */
    bool is_packed;    /* a constant that stays as it is in the file: no node on it folds */
    const Contents *contents; /* not NULL for a constant, which every graph can read */
    const Element *elements;  /* may be NULL */
    Node *producer;           /* NULL for a constant and for a graph's input */
    const char *name;         /* a wish, which the writer makes unique; may be NULL */

    /* The state of passes. */
    struct Value *replacement;
    int uses;
    int mark;
} Value;

typedef LIST(Value *) Values;
#define VALUES(...) LIST_OF(Values, Value *, __VA_ARGS__)
#define NO_VALUES ((Values){0})

typedef enum {
    ATTR_INT,
    ATTR_FLOAT,
    ATTR_STRING,
    ATTR_INTS,
    ATTR_FLOATS,
    ATTR_STRINGS,
    ATTR_TENSOR,
    ATTR_GRAPH,
} AttrKind;

typedef struct {
    const char *name;
    AttrKind kind;
    union {
        int64_t i;
        double f;
        const char *s;
        Ints ints;
        Floats floats;
        Strings strings;
        Value *tensor;
        Graph *graph;
    };
} Attr;

typedef LIST(Attr) Attrs;
#define ATTRS(...) LIST_OF(Attrs, Attr, __VA_ARGS__)
#define NO_ATTRS ((Attrs){0})

Attr attr_int(const char *name, int64_t value);
Attr attr_float(const char *name, double value);
Attr attr_string(const char *name, const char *value);
Attr attr_ints(const char *name, Ints values);
Attr attr_floats(const char *name, Floats values);
Attr attr_strings(const char *name, Strings values);
Attr attr_tensor(const char *name, Value *constant);
Attr attr_graph(const char *name, Graph *graph);

struct Node {
    OnnxOp op;
    Values inputs; /* NULL for an omitted one */
    Values outputs;
    Attrs attrs;
    Origin *origin; /* may be NULL */
    const char *custom_type;
    const char *name; /* NULL until the writer gives it one */
};
typedef LIST(Node *) Nodes;

/* Nodes are in an order that can run. They may read any value of an enclosing graph. */
struct Graph {
    Values inputs;
    Nodes nodes;
    Values outputs;
};

Value *input_of(const Node *node, int index); /* NULL when omitted */
Attr *find_attr(const Node *node, const char *name);
int64_t node_int(const Node *node, const char *name, int64_t fallback);
double node_float(const Node *node, const char *name, double fallback);
const char *node_string(const Node *node, const char *name, const char *fallback);
Ints node_ints(const Node *node, const char *name);    /* empty when absent */
void set_attr(Ctx *ctx, Node *node, Attr attr);        /* copies a list */
Node with_attr(Ctx *ctx, const Node *node, Attr attr); /* a copy, in no graph */
void remove_attr(Node *node, const char *name);
/* Of the inputs and outputs that the operator computes on, unlike its indices or sizes. */
DType computing_dtype(const Node *node);
/* The node that makes `value`, if it is an `op`. `value` may be NULL. */
Node *made_by(const Value *value, OnnxOp op);

/* Whether the node gives its input's elements in their order. */
bool only_reshapes(const Node *node);

static inline bool is_known(Dim dim)
{
    return dim >= 0;
}

Ints dims_of(const Value *value); /* shares the items */
bool has_static_shape(const Value *value);
int64_t element_count(const Value *value); /* -1 when not known */
bool same_shape(const Value *first, const Value *second);
const char *type_text(Ctx *ctx, const Value *value); /* "float32[?, 3]" */

/* Equal for nodes that compute the same from the same values. Empty for a node that is like no
 * other: a random one, a custom one, one with subgraphs. It is written over `room`, which grows. */
Ints identity_of_node(Ctx *ctx, const Node *node, Ints *room);

/* Calls `visit` on each node in order, those of its subgraphs first. */
void visit_nodes(const Graph *graph, void (*visit)(Node *node, void *data), void *data);

#endif
