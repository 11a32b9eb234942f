#include "ir/graph.h"

#include <string.h>

#include "base/limits.h"
#include "base/text.h"

Attr attr_int(const char *name, int64_t value)
{
    return (Attr){name, ATTR_INT, .i = value};
}

Attr attr_float(const char *name, double value)
{
    return (Attr){name, ATTR_FLOAT, .f = value};
}

Attr attr_string(const char *name, const char *value)
{
    return (Attr){name, ATTR_STRING, .s = value};
}

Attr attr_ints(const char *name, Ints values)
{
    return (Attr){name, ATTR_INTS, .ints = values};
}

Attr attr_floats(const char *name, Floats values)
{
    return (Attr){name, ATTR_FLOATS, .floats = values};
}

Attr attr_strings(const char *name, Strings values)
{
    return (Attr){name, ATTR_STRINGS, .strings = values};
}

Attr attr_tensor(const char *name, Value *constant)
{
    return (Attr){name, ATTR_TENSOR, .tensor = constant};
}

Attr attr_graph(const char *name, Graph *graph)
{
    return (Attr){name, ATTR_GRAPH, .graph = graph};
}

Value *input_of(const Node *node, int index)
{
    return index < node->inputs.n ? node->inputs.v[index] : NULL;
}

Attr *find_attr(const Node *node, const char *name)
{
    for (int i = 0; i < node->attrs.n; i++)
        if (same_text(node->attrs.v[i].name, name))
            return &node->attrs.v[i];
    return NULL;
}

int64_t node_int(const Node *node, const char *name, int64_t fallback)
{
    const Attr *attr = find_attr(node, name);
    return attr ? attr->i : fallback;
}

double node_float(const Node *node, const char *name, double fallback)
{
    const Attr *attr = find_attr(node, name);
    return attr ? attr->f : fallback;
}

const char *node_string(const Node *node, const char *name, const char *fallback)
{
    const Attr *attr = find_attr(node, name);
    return attr ? attr->s : fallback;
}

Ints node_ints(const Node *node, const char *name)
{
    const Attr *attr = find_attr(node, name);
    return attr ? attr->ints : NO_INTS;
}

void set_attr(Ctx *ctx, Node *node, Attr attr)
{
    if (attr.kind == ATTR_INTS)
        attr.ints = ints_copy(ctx, attr.ints);
    if (attr.kind == ATTR_FLOATS)
        attr.floats.v = copy_of(ctx, attr.floats.v, attr.floats.n, sizeof(double));
    if (attr.kind == ATTR_STRINGS)
        attr.strings.v = (const char **)copy_of(ctx, (const void *)attr.strings.v, attr.strings.n,
                                                sizeof(char *));
    Attr *old = find_attr(node, attr.name);
    if (old)
        *old = attr;
    else
        PUSH(ctx, node->attrs, attr);
}

Node with_attr(Ctx *ctx, const Node *node, Attr attr)
{
    Node copy = *node;
    copy.attrs = (Attrs){copy_of(ctx, node->attrs.v, node->attrs.n, sizeof(Attr)), node->attrs.n};
    set_attr(ctx, &copy, attr);
    return copy;
}

void remove_attr(Node *node, const char *name)
{
    int count = 0;
    for (int i = 0; i < node->attrs.n; i++)
        if (!same_text(node->attrs.v[i].name, name))
            node->attrs.v[count++] = node->attrs.v[i];
    node->attrs.n = count;
}

DType computing_dtype(const Node *node)
{
    const Value *input = input_of(node, !is_typed_input(node->op, 0));
    return input ? input->dtype : F32;
}

Node *made_by(const Value *value, OnnxOp op)
{
    return value && value->producer && value->producer->op == op ? value->producer : NULL;
}

Ints dims_of(const Value *value)
{
    return (Ints){value->dims, value->rank};
}

bool has_static_shape(const Value *value)
{
    for (int i = 0; i < value->rank; i++)
        if (!is_known(value->dims[i]))
            return false;
    return true;
}

int64_t element_count(const Value *value)
{
    if (ints_find(dims_of(value), 0) >= 0)
        return 0;
    int64_t count = 1;
    for (int i = 0; i < value->rank; i++) {
        if (!is_known(value->dims[i]) || value->dims[i] > MAX_ELEMENTS / count)
            return -1;
        count *= value->dims[i];
    }
    return count;
}

bool same_shape(const Value *first, const Value *second)
{
    return ints_equal(dims_of(first), dims_of(second));
}

const char *type_text(Ctx *ctx, const Value *value)
{
    Text text = {ctx};
    append(&text, "%s%s[", value->is_array ? "array of " : "", dtype_name(value->dtype));
    for (int i = 0; i < value->rank; i++) {
        append(&text, "%s", i ? ", " : "");
        if (is_known(value->dims[i]))
            append(&text, "%lld", (long long)value->dims[i]);
        else
            append(&text, "?");
    }
    append(&text, "]");
    return text.v;
}

static void push_bytes(Ctx *ctx, Ints *key, const void *bytes, size_t size)
{
    PUSH(ctx, *key, (int64_t)size);
    for (size_t done = 0; done < size; done += sizeof(int64_t)) {
        int64_t word = 0;
        memcpy(&word, (const char *)bytes + done, min_int(sizeof word, (int64_t)(size - done)));
        PUSH(ctx, *key, word);
    }
}

static bool push_attr(Ctx *ctx, Ints *key, const Attr *attr)
{
    push_bytes(ctx, key, attr->name, strlen(attr->name));
    switch (attr->kind) {
    case ATTR_INT:
    case ATTR_FLOAT: PUSH(ctx, *key, attr->i); return true;
    case ATTR_STRING: push_bytes(ctx, key, attr->s, strlen(attr->s)); return true;
    case ATTR_INTS:
    case ATTR_FLOATS:
        push_bytes(ctx, key, attr->ints.v, attr->ints.n * sizeof(int64_t));
        return true;
    case ATTR_TENSOR: PUSH(ctx, *key, (intptr_t)attr->tensor); return true;
    default: return false;
    }
}

Ints identity_of_node(Ctx *ctx, const Node *node, Ints *room)
{
    if (operator_of(node->op)->trait == TRAIT_UNREPEATABLE)
        return NO_INTS;
    room->n = 0;
    PUSH(ctx, *room, node->op + (int64_t)OP_COUNT * node->outputs.n);
    PUSH(ctx, *room, node->inputs.n);
    for (int i = 0; i < node->inputs.n; i++)
        PUSH(ctx, *room, (intptr_t)node->inputs.v[i]);
    for (int i = 0; i < node->attrs.n; i++)
        if (!push_attr(ctx, room, &node->attrs.v[i]))
            return NO_INTS;
    return *room;
}

void visit_nodes(const Graph *graph, void (*visit)(Node *node, void *data), void *data)
{
    for (int i = 0; i < graph->nodes.n; i++) {
        Node *node = graph->nodes.v[i];
        for (int a = 0; a < node->attrs.n; a++)
            if (node->attrs.v[a].kind == ATTR_GRAPH)
                visit_nodes(node->attrs.v[a].graph, visit, data);
        visit(node, data);
    }
}

bool only_reshapes(const Node *node)
{
    if (node->op == OP_Reshape && !has_static_shape(node->inputs.v[1]))
        return false; /* it decides the rank as it runs */
    if (node->op != OP_Transpose)
        return operator_of(node->op)->trait == TRAIT_RESHAPES;
    Ints order = node_ints(node, "perm");
    int64_t last = -1;
    for (int i = 0; i < order.n; i++) {
        if (node->inputs.v[0]->dims[order.v[i]] == 1)
            continue;
        if (order.v[i] < last)
            return false;
        last = order.v[i];
    }
    return true;
}
