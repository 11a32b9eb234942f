/* Folds the operators that move elements without looking at them. The same code moves a constant's
 * bytes and what is known of a shape's elements. */
#include <string.h>

#include "base/limits.h"
#include "ir/contents.h"
#include "ir/fold/fold.h"

/* Output position (i, j, ...) reads `start + i % period[0] * stride[0] + ...`. */
typedef struct {
    int64_t start;
    int64_t stride[MAX_RANK];
    int64_t period[MAX_RANK]; /* 0 for none */
} Walk;

static int64_t product_of(Ints dims)
{
    int64_t product = 1;
    for (int i = 0; i < dims.n; i++)
        product *= dims.v[i];
    return product;
}

static int64_t stride_of(Ints dims, int64_t axis)
{
    return product_of(ints_part(dims, (int)axis + 1, dims.n));
}

static void copy_along(const Walk *walk, Ints dims, const char *items, int size, char *out)
{
    int64_t position[MAX_RANK] = {0};
    for (int64_t left = product_of(dims); left > 0; left--, out += size) {
        int64_t from = walk->start;
        for (int i = 0; i < dims.n; i++)
            from +=
                (walk->period[i] ? position[i] % walk->period[i] : position[i]) * walk->stride[i];
        memcpy(out, items + from * size, size);
        for (int i = dims.n - 1; i >= 0 && ++position[i] == dims.v[i]; i--)
            position[i] = 0;
    }
}

/* This also tiles. */
void broadcast_items(const void *items, int size, Ints from, Ints to, void *out)
{
    Walk walk = {0};
    for (int i = 0; i < from.n; i++) {
        int axis = to.n - from.n + i;
        walk.stride[axis] = from.v[i] == 1 ? 0 : stride_of(from, i);
        walk.period[axis] = from.v[i] == 1 || from.v[i] == to.v[axis] ? 0 : from.v[i];
    }
    copy_along(&walk, to, items, size, out);
}

static bool walk_of_slice(Builder *b, const Node *node, Walk *walk)
{
    const Value *x = node->inputs.v[0];
    Ints starts;
    Ints ends;
    Ints axes;
    Ints steps;
    if (!known_ints(b, node->inputs.v[1], &starts) || !known_ints(b, node->inputs.v[2], &ends) ||
        !known_ints(b, node->inputs.v[3], &axes) || !known_ints(b, node->inputs.v[4], &steps))
        return false;
    for (int i = 0; i < x->rank; i++)
        walk->stride[i] = stride_of(dims_of(x), i);
    for (int i = 0; i < axes.n; i++) {
        int axis = axis_index(b, axes.v[i], x->rank);
        Span span = slice_span(x->dims[axis], starts.v[i], ends.v[i], steps.v[i]);
        walk->start += span.start * walk->stride[axis];
        walk->stride[axis] *= span.count > 1 ? steps.v[i] : 1;
    }
    return true;
}

static bool gather_items(Builder *b, const Node *node, const char *items, int size, char *out)
{
    Ints dims = dims_of(node->inputs.v[0]);
    int axis = (int)node_int(node, "axis", 0);
    int64_t run = stride_of(dims, axis) * size;
    Ints indices;
    if (!known_ints(b, node->inputs.v[1], &indices))
        return false;
    for (int64_t outer = 0; outer < product_of(ints_part(dims, 0, axis)); outer++)
        for (int i = 0; i < indices.n; i++, out += run) {
            int64_t index = indices.v[i] + (indices.v[i] < 0 ? dims.v[axis] : 0);
            if (index < 0 || index >= dims.v[axis])
                return false;
            memcpy(out, items + (outer * dims.v[axis] + index) * run, (size_t)run);
        }
    return true;
}

/* Gives an input's items, or NULL. */
typedef const void *(*Source)(Builder *b, const Value *value);

static bool concat_items(Builder *b, const Node *node, Source source, int size, char *out)
{
    Ints dims = dims_of(node->outputs.v[0]);
    int axis = (int)node_int(node, "axis", 0);
    int64_t slab = stride_of(dims, axis) * size;
    for (int i = 0; i < node->inputs.n; i++) {
        int64_t run = node->inputs.v[i]->dims[axis] * slab;
        const char *items = run > 0 ? source(b, node->inputs.v[i]) : "";
        if (!items)
            return false;
        for (int64_t outer = 0; outer < product_of(ints_part(dims, 0, axis)); outer++)
            memcpy(out + outer * dims.v[axis] * slab, items + outer * run, (size_t)run);
        out += run;
    }
    return true;
}

static bool moves_items(const Node *node)
{
    return node->op == OP_Concat || node->op == OP_Gather || node->op == OP_Slice ||
           node->op == OP_Transpose || node->op == OP_Expand || node->op == OP_Tile ||
           only_reshapes(node);
}

static bool move_items(Builder *b, const Node *node, Source source, int size, void *out)
{
    if (node->op == OP_Concat)
        return concat_items(b, node, source, size, out);
    Ints from = dims_of(node->inputs.v[0]);
    Ints to = dims_of(node->outputs.v[0]);
    const void *items = source(b, node->inputs.v[0]);
    Walk walk = {0};
    if (!items)
        return false;
    if (node->op == OP_Gather)
        return gather_items(b, node, items, size, out);
    if (node->op == OP_Expand || node->op == OP_Tile) {
        broadcast_items(items, size, from, to, out);
        return true;
    }
    if (only_reshapes(node)) {
        memcpy(out, items, (size_t)product_of(to) * size);
        return true;
    }
    for (int i = 0; node->op == OP_Transpose && i < to.n; i++)
        walk.stride[i] = stride_of(from, node_ints(node, "perm").v[i]);
    if (node->op == OP_Slice && !walk_of_slice(b, node, &walk))
        return false;
    copy_along(&walk, to, items, size, out);
    return true;
}

static const void *known_elements(Builder *b, const Value *value)
{
    Elements elements = elements_of(b, value);
    return elements.n ? elements.v : NULL;
}

Element *track_movement(Builder *b, const Node *node)
{
    if (!moves_items(node))
        return NULL;
    Element *out = NEW_ARRAY(b->ctx, Element, element_count(node->outputs.v[0]));
    return move_items(b, node, known_elements, sizeof(Element), out) ? out : NULL;
}

/* Contents that need no copy: those of the input, a run of them, or the inputs' end to end. */
static const Contents *unmoved_contents(Builder *b, const Node *node)
{
    const Value *x = node->inputs.v[0];
    const Value *out = node->outputs.v[0];
    int64_t count = element_count(out);
    if (only_reshapes(node))
        return x->contents;
    if (node->op == OP_Concat && count > SMALL_TENSOR &&
        ints_all(ints_part(dims_of(out), 0, (int)node_int(node, "axis", 0)), 1))
        return joined_contents(b, node->inputs);
    Walk walk = {0};
    if (node->op != OP_Slice || !walk_of_slice(b, node, &walk))
        return NULL;
    for (int i = 0; i < out->rank; i++)
        if (out->dims[i] > 1 && walk.stride[i] != stride_of(dims_of(out), i))
            return NULL;
    return part_of_contents(b, x->contents, walk.start, count);
}

Value *fold_movement(Builder *b, const Node *node)
{
    const Value *out = node->outputs.v[0];
    if (!moves_items(node))
        return NULL;
    const Contents *contents = unmoved_contents(b, node);
    if (contents)
        return constant_of(b, dims_of(out), contents);
    int size = dtype_size(out->dtype);
    void *bytes = bytes_of(b, node->inputs.v[0]) ? room_to_fold(b, element_count(out), size) : NULL;
    if (!bytes || !move_items(b, node, bytes_of, size, bytes))
        return NULL;
    return constant_of_bytes(b, out->dtype, dims_of(out), bytes);
}
