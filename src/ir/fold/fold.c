#include "ir/fold/fold.h"

#include "base/limits.h"
#include "ir/contents.h"

enum { MOST_TRACKED = 2 * MAX_RANK };

static bool steps_forward(Builder *b, const Node *node)
{
    Ints steps;
    if (!known_ints(b, node->inputs.v[4], &steps))
        return false;
    for (int i = 0; i < steps.n; i++)
        if (steps.v[i] < 0)
            return false;
    return true;
}

/* The input that the node merely hands on. */
static Value *unchanged_input(Builder *b, const Node *node)
{
    Value *x = input_of(node, 0);
    const Value *out = node->outputs.v[0];
    if (node->op == OP_Where && x->contents) {
        Value *side = node->inputs.v[is_all(b, x, 1) ? 1 : 2];
        return (is_all(b, x, 1) || is_all(b, x, 0)) && same_shape(side, out) ? side : NULL;
    }
    if (!x || x->dtype != out->dtype || !same_shape(x, out))
        return NULL;
    switch (node->op) {
    case OP_Cast:
    case OP_Expand:
    case OP_Tile:
    case OP_Identity: return x;
    case OP_Split: return node->outputs.n == 1 ? x : NULL;
    case OP_Concat: return node->inputs.n == 1 ? x : NULL;
    case OP_Slice: return steps_forward(b, node) ? x : NULL;
    case OP_Pad: return is_all(b, node->inputs.v[1], 0) ? x : NULL;
    case OP_Clip: return input_of(node, 1) || input_of(node, 2) ? NULL : x;
    default: return only_reshapes(node) ? x : NULL;
    }
}

static Element *track_sizes(Builder *b, const Node *node)
{
    const Value *x = node->inputs.v[0];
    Ints dims = node->op == OP_Shape ? dims_of(x) : INTS(dims_product(b, dims_of(x)));
    Element *elements = NEW_ARRAY(b->ctx, Element, dims.n);
    for (int i = 0; i < dims.n; i++)
        elements[i] = element_of_dim(dims.v[i]);
    return elements;
}

/* Notes what is known of the output's elements, and gives a constant when that is all of them. */
static Value *track_elements(Builder *b, const Node *node)
{
    Value *out = node->outputs.v[0];
    int64_t count = element_count(out);
    if (!has_static_shape(out) || count < 0 || count > MOST_TRACKED || is_float(out->dtype))
        return NULL;
    Element *elements = node->op == OP_Shape || node->op == OP_Size ? track_sizes(b, node)
                                                                    : track_movement(b, node);
    if (!elements && !(elements = track_arithmetic(b, node)))
        return NULL;
    Ints numbers = {0};
    for (int i = 0; i < count; i++) {
        if (elements[i].kind != ELEMENT_UNKNOWN)
            out->elements = elements;
        if (elements[i].kind == ELEMENT_NUMBER)
            PUSH(b->ctx, numbers, elements[i].value);
    }
    return numbers.n == count ? int_tensor(b, out->dtype, dims_of(out), numbers) : NULL;
}

bool has_constant_inputs(const Node *node)
{
    for (int i = 0; i < node->inputs.n; i++)
        if (node->inputs.v[i] && (!node->inputs.v[i]->contents || node->inputs.v[i]->is_packed))
            return false;
    return node->inputs.n > 0;
}

/* The same fold gives the same value, so that a weight with two readers is written once. */
static Value *fold_constants(Builder *b, const Node *node)
{
    bool is_weight = element_count(node->outputs.v[0]) > MOST_TRACKED;
    Ints key = is_weight ? identity_of_node(b->ctx, node, &(Ints){0}) : NO_INTS;
    Value *value = key.n ? map_find(&b->folded, key.v, key.n * sizeof *key.v) : NULL;
    if (!value && !(value = fold_movement(b, node)))
        value = fold_arithmetic(b, node);
    if (value && value->contents && key.n) {
        *map_slot(b->ctx, &b->folded, key.v, key.n * sizeof *key.v) = value;
        for (int i = 0; i < node->inputs.n && !value->name; i++)
            value->name = node->inputs.v[i] ? node->inputs.v[i]->name : NULL;
    }
    return value;
}

static bool computes_sizes(const Node *node)
{
    bool has_size = false;
    for (int i = 0; i < node->inputs.n; i++) {
        const Value *input = node->inputs.v[i];
        if (input && !input->is_size && !input->contents)
            return node->op == OP_Shape || node->op == OP_Size;
        has_size |= input && input->is_size;
    }
    return has_size && is_integer(node->outputs.v[0]->dtype);
}

static Value *computed_output(Builder *b, const Node *node)
{
    Value *out = node->outputs.v[0];
    if (has_static_shape(out) && !element_count(out))
        return constant_of_bytes(b, out->dtype, dims_of(out), "");
    out->is_size = computes_sizes(node);
    Value *value =
        has_constant_inputs(node) && has_static_shape(out) ? fold_constants(b, node) : NULL;
    return value ? value : track_elements(b, node);
}

bool fold(Builder *b, Node *node)
{
    if (node->outputs.n != 1)
        return false;
    Value *value = unchanged_input(b, node);
    if (!value)
        value = computed_output(b, node);
    if (value)
        node->outputs.v[0] = value;
    return value != NULL;
}
