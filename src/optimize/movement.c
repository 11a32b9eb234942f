/* Merges chains of nodes that only move elements or change their dtype. */
#include "ir/words/indexing.h"
#include "optimize/rules.h"

/* `x` in the shape of `out` by constants alone, or NULL where they cannot say it. */
static Value *reshaped_statically(Builder *b, Value *x, const Value *out)
{
    if (same_shape(x, out))
        return x;
    Ints shape = ints_copy(b->ctx, dims_of(out));
    int open_count = 0;
    bool is_undecided = false;
    for (int i = 0; i < shape.n; i++) {
        if (shape.v[i] > 0)
            continue;
        bool is_kept = i < x->rank && x->dims[i] == shape.v[i];
        is_undecided |= !shape.v[i] || (is_kept && may_be_empty(b, x, i));
        open_count += !is_kept;
        shape.v[i] = is_kept ? 0 : -1;
    }
    /* Beside a size of 0, nothing tells what -1 stands for. */
    return open_count <= !is_undecided ? reshape_to(b, x, shape) : NULL;
}

/* A reshape to a fixed number of elements may be there to stop a batch that cannot be handled. */
static bool checks_size(const Node *node)
{
    return element_count(node->inputs.v[0]) < 0 && element_count(node->outputs.v[0]) >= 0;
}

/* A Squeeze of an open size stops the run where that is not 1. A -1 would swallow it. */
static bool squeezes_open_axis(Builder *b, const Node *node)
{
    return node->op == OP_Squeeze && dims_product(b, dims_of(node->inputs.v[0])) !=
                                         dims_product(b, dims_of(node->outputs.v[0]));
}

/* The axes of size 1 that make `longer` of `shorter`, if that is all the difference. */
static bool extra_ones(Builder *b, const Value *longer, const Value *shorter, Ints *axes)
{
    int matched = 0;
    *axes = NO_INTS;
    for (int i = 0; i < longer->rank; i++) {
        if (matched < shorter->rank && shorter->dims[matched] == longer->dims[i])
            matched++;
        else if (longer->dims[i] == 1)
            PUSH(b->ctx, *axes, i);
        else
            return false;
    }
    return matched == shorter->rank;
}

static Value *reshaped_at_once(Builder *b, Value *x, const Value *out)
{
    Ints axes;
    if (extra_ones(b, out, x, &axes))
        return unsqueeze(b, x, axes);
    if (extra_ones(b, x, out, &axes))
        return squeeze(b, x, axes);
    return reshaped_statically(b, x, out);
}

/* Whether no 0 in the shape can refer to an axis of the input. */
static bool is_absolute(Builder *b, const Node *node)
{
    Elements sizes = elements_of(b, node->inputs.v[1]);
    for (int i = 0; i < sizes.n && !node_int(node, "allowzero", 0); i++) {
        Element size = sizes.v[i];
        if (size.kind == ELEMENT_SYMBOL ? may_be_empty(b, node->outputs.v[0], i) : !size.value)
            return false;
    }
    return true;
}

static Value *merge_reshapes(Builder *b, const Node *node)
{
    Value *x = node->inputs.v[0];
    const Value *out = node->outputs.v[0];
    Value *merged = NULL;
    if (x->producer && only_reshapes(x->producer) && !checks_size(x->producer) &&
        !squeezes_open_axis(b, x->producer) && !squeezes_open_axis(b, node)) {
        Value *source = x->producer->inputs.v[0];
        merged = reshaped_at_once(b, source, out);
        if (!merged && node->op == OP_Reshape && is_absolute(b, node))
            merged = emit_like(b, node, VALUES(source, node->inputs.v[1])).v[0];
    }
    if (!merged && node->op == OP_Reshape && !node->inputs.v[1]->contents)
        merged = reshaped_statically(b, x, out);
    return merged;
}

static Value *merge_transposes(Builder *b, const Node *node)
{
    const Node *inner = made_by(node->inputs.v[0], OP_Transpose);
    if (!inner)
        return NULL;
    Ints order = ints_copy(b->ctx, node_ints(node, "perm"));
    for (int i = 0; i < order.n; i++)
        order.v[i] = node_ints(inner, "perm").v[order.v[i]];
    return transpose(b, inner->inputs.v[0], order);
}

static Value *merge_slices(Builder *b, const Node *node)
{
    const Node *inner = only_made_by(node->inputs.v[0], OP_Slice);
    Ints first[5];
    Ints second[5];
    for (int i = 1; i < 5; i++)
        if (!inner || !known_ints(b, input_of(inner, i), &first[i]) ||
            !known_ints(b, input_of(node, i), &second[i]))
            return NULL;
    int rank = node->outputs.v[0]->rank;
    if (sorted_axes(b, ints_joined(b->ctx, first[3], second[3]), rank).n < first[3].n + second[3].n)
        return NULL;
    Value *both[5];
    for (int i = 1; i < 5; i++)
        both[i] = int_vector(b, ints_joined(b->ctx, first[i], second[i]));
    return slice(b, inner->inputs.v[0], both[1], both[2], both[3], both[4]);
}

static Value *merge_concats(Builder *b, const Node *node)
{
    int64_t axis = node_int(node, "axis", 0);
    Values parts = {0};
    bool has_changed = false;
    for (int i = 0; i < node->inputs.n; i++) {
        Value *part = node->inputs.v[i];
        const Node *inner = only_made_by(part, OP_Concat);
        /* A long chain would be copied again at every link. */
        if (inner && node_int(inner, "axis", 0) == axis && inner->inputs.n < 64) {
            for (int p = 0; p < inner->inputs.n; p++)
                PUSH(b->ctx, parts, inner->inputs.v[p]);
            has_changed = true;
        } else {
            PUSH(b->ctx, parts, part);
        }
    }
    return has_changed ? concat(b, parts, axis) : NULL;
}

/* The bits of an integer's magnitude, or of a float's significand. */
static int precision_of(DType dtype)
{
    static const uint8_t bits[] = {[BOOL] = 1, [I8] = 7,   [U8] = 8,   [I16] = 15, [I32] = 31,
                                   [I64] = 63, [BF16] = 8, [F16] = 11, [F32] = 24, [F64] = 53};
    return bits[dtype];
}

static bool holds_all_of(DType wide, DType narrow)
{
    return precision_of(wide) >= precision_of(narrow) && (is_float(wide) || !is_float(narrow)) &&
           dtype_lowest(wide) <= dtype_lowest(narrow) &&
           dtype_highest(wide) >= dtype_highest(narrow);
}

static Value *merge_casts(Builder *b, const Node *node)
{
    const Value *middle = node->inputs.v[0];
    const Node *inner = made_by(middle, OP_Cast);
    if (!inner)
        return NULL;
    Value *x = inner->inputs.v[0];
    bool is_lossless =
        holds_all_of(middle->dtype, x->dtype) || (x->is_size && middle->dtype == I32);
    return is_lossless ? cast(b, x, node->outputs.v[0]->dtype) : NULL;
}

Value *simplify_movement(Builder *b, const Node *node)
{
    Value *merged = NULL;
    switch (node->op) {
    case OP_Cast: return merge_casts(b, node);
    case OP_Concat: return merge_concats(b, node);
    case OP_Slice: return merge_slices(b, node);
    case OP_Transpose: merged = merge_transposes(b, node); break;
    default: break;
    }
    return merged || !only_reshapes(node) ? merged : merge_reshapes(b, node);
}
