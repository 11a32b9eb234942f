/* Uses of the operators that cut, pad and reshape tensors that came later than the operator. */
#include "target/rewrite.h"

/* Slice */

/* Counts a bound from the start of its axis, and keeps it from `low` to `high`. */
static Value *clamped_bound(Builder *b, Value *bound, Value *size, Value *low, Value *high)
{
    int64_t number = 0;
    if (known_int(b, bound, &number)) {
        if (number >= FAR_BOUND || number <= -FAR_BOUND)
            return number > 0 ? high : low;
        if (number == -1 && high != size)
            return high;
        if (number == 0 && high == size)
            return low;
    }
    if (may_be_below(b, bound, 0))
        bound = maximum(b, from_start(b, bound, size), low);
    return minimum(b, bound, high);
}

static Value *slice_by_gather(Builder *b, Value *x, int axis, Value *start, Value *end, Value *step)
{
    Value *size = size_of(b, x, axis);
    Value *zero = int_scalar(b, 0);
    Value *backwards = cast(b, less(b, step, zero), I64);
    Value *high = is_all(b, backwards, 0) ? size : sub(b, size, backwards);
    start = clamped_bound(b, start, size, zero, high);
    end = clamped_bound(b, end, size, sub(b, zero, backwards), high);
    return gather(b, x, range(b, start, end, step), axis);
}

static Values rewrite_slice(Builder *b, const Node *node, const Target *target)
{
    Value *x = input_of(node, 0);
    Value *starts = input_of(node, 1);
    Value *ends = input_of(node, 2);
    Value *steps = input_of(node, 4);
    bool is_lacked = lacked_use(b, target, node);
    if (!is_lacked && starts->contents && ends->contents && is_all(b, steps, 1))
        return NO_VALUES;
    Ints axes;
    if (!known_ints(b, input_of(node, 3), &axes))
        return NO_VALUES;
    for (int i = 0; i < axes.n; i++) {
        int axis = axis_index(b, axes.v[i], x->rank);
        Value *start = item_of(b, starts, i);
        Value *end = item_of(b, ends, i);
        Value *step = item_of(b, steps, i);
        if (!is_lacked && start->contents && end->contents && is_all(b, step, 1))
            x = slice_between(b, x, axis, start, end);
        else
            x = slice_by_gather(b, x, axis, start, end, step);
    }
    return one_value(b, x);
}

static Values rewrite_split(Builder *b, const Node *node, const Target *target)
{
    (void)target;
    Value *sizes = input_of(node, 1);
    if (!sizes || sizes->contents)
        return NO_VALUES;
    Values parts = {0};
    Value *start = int_scalar(b, 0);
    for (int i = 0; i < node->outputs.n; i++) {
        Value *end = i ? add(b, start, item_of(b, sizes, i)) : item_of(b, sizes, 0);
        PUSH(b->ctx, parts,
             slice_between(b, input_of(node, 0), node_int(node, "axis", 0), start, end));
        start = end;
    }
    return parts;
}

/* Pad */

/* Where each of `places`, which may lie outside an axis of that size, takes its element from.
 * Constant padding takes it from one past the end. */
static Value *padding_sources(Builder *b, Value *places, Value *size, const char *mode)
{
    Value *last = plus(b, size, -1);
    if (same_text(mode, "wrap"))
        return binary(b, OP_Mod, places, size);
    if (same_text(mode, "reflect"))
        return sub(b, last, unary(b, OP_Abs, sub(b, last, unary(b, OP_Abs, places))));
    if (same_text(mode, "edge"))
        return minimum(b, maximum(b, places, int_scalar(b, 0)), last);
    return from_start(b, minimum(b, maximum(b, places, int_scalar(b, -1)), size), plus(b, size, 1));
}

static bool opset_can_pad(const Node *node, const char *mode, const Target *target)
{
    DType dtype = input_of(node, 0)->dtype;
    const Value *fill = input_of(node, 2);
    if (same_text(mode, "wrap"))
        return target->opset >= 19;
    if (target->opset >= 11)
        return true;
    /* The value is a float32 attribute there. */
    bool is_exact = is_float(dtype) && (dtype != F64 || !fill);
    return is_exact && input_of(node, 1)->contents && (!fill || fill->contents);
}

static Values rewrite_pad(Builder *b, const Node *node, const Target *target)
{
    const char *mode = node_string(node, "mode", "constant");
    if (opset_can_pad(node, mode, target) && !lacked_use(b, target, node))
        return NO_VALUES;
    Value *x = input_of(node, 0);
    Value *fill = input_of(node, 2) ? input_of(node, 2) : scalar_like(b, x, 0);
    Value *one = int_scalar(b, 1);
    for (int axis = 0; axis < x->rank; axis++) {
        Value *before = item_of(b, input_of(node, 1), axis);
        Value *after = item_of(b, input_of(node, 1), axis + x->rank);
        if (is_all(b, before, 0) && is_all(b, after, 0))
            continue;
        Value *size = size_of(b, x, axis);
        Value *places = range(b, number_minus(b, 0, before), add(b, size, after), one);
        if (same_text(mode, "constant"))
            x = concat(b, VALUES(x, full(b, shape_with(b, x, axis, one), fill)), axis);
        x = gather(b, x, padding_sources(b, places, size, mode), axis);
    }
    return one_value(b, x);
}

/* Reshape */

/* Whether a 0 at this place in the target, read as "keep the size", could be another size. */
static bool zero_would_copy(Builder *b, const Value *x, Value *shape, int axis)
{
    int64_t number = 0;
    if (known_int(b, item_of(b, shape, axis), &number))
        return number == 0 && (axis >= x->rank || x->dims[axis] != 0);
    return !shape->elements || shape->elements[axis].kind != ELEMENT_SYMBOL || axis >= x->rank ||
           shape->elements[axis].value != x->dims[axis];
}

static bool may_hold_rest(Builder *b, Value *shape)
{
    for (int axis = 0; axis < shape->dims[0]; axis++) {
        Value *size = item_of(b, shape, axis);
        if (size->contents ? may_be_below(b, size, 0) : !size->is_size)
            return true;
    }
    return false;
}

/* Without `allowzero`, a 0 keeps a size. So first give the tensor a 0 wherever the target has one.
 */
static Values rewrite_reshape(Builder *b, const Node *node, const Target *target)
{
    (void)target;
    if (!node_int(node, "allowzero", 0))
        return NO_VALUES;
    Value *x = input_of(node, 0);
    Value *shape = input_of(node, 1);
    if (!has_static_shape(shape)) { /* the rank is open, and one empty axis can be the rest */
        Value *is_zero = cast(b, logical_not(b, cast(b, shape, BOOL)), I64);
        return one_value(b, emit_typed(b, OP_Reshape, VALUES(x, sub(b, shape, is_zero)), NO_ATTRS,
                                       x->dtype, dims_of(node->outputs.v[0])));
    }
    if (may_hold_rest(b, shape))
        shape = without_rest(b, x, shape);
    /* ONNX's inference rejects a 0 beside a size that it does not know. */
    if (ints_find(dims_of(node->outputs.v[0]), 0) >= 0)
        return one_value(b, full(b, shape, scalar_like(b, x, 0)));
    int rank = node->outputs.v[0]->rank;
    Values sizes = {0};
    int unsure = 0;
    bool copies = false;
    for (int axis = 0; axis < rank; axis++) {
        Value *size = item_of(b, shape, axis);
        bool is_positive = size->contents && !is_all(b, size, 0);
        PUSH(b->ctx, sizes, is_positive ? size : int_scalar(b, -1));
        unsure += !is_positive;
        copies |= zero_would_copy(b, x, shape, axis);
    }
    if (unsure <= 1)
        return one_value(b, reshape(b, x, join_sizes(b, sizes)));
    if (copies) {
        Ints column = ints_filled(b->ctx, rank, 1);
        column.v[0] = -1;
        x = expand(b, reshape_to(b, x, column), cast(b, cast(b, shape, BOOL), I64));
    }
    return one_value(b, reshape(b, x, shape));
}

static Values rewrite_flatten(Builder *b, const Node *node, const Target *target)
{
    (void)target;
    Value *x = node->inputs.v[0];
    int axis = (int)node_int(node, "axis", 1);
    if (is_float(x->dtype))
        return NO_VALUES;
    Value *shape = SHAPE(b, size_product(b, x, 0, axis), size_product(b, x, axis, x->rank));
    return one_value(b, reshape_exactly(b, x, shape));
}

const Rewrite shape_rewrites[] = {
    {OP_Flatten, LACKS_DTYPE, rewrite_flatten},
    {OP_Pad, LACKS_OPERATOR | LACKS_USE | LACKS_DTYPE, rewrite_pad},
    {OP_Reshape, LACKS_USE, rewrite_reshape},
    {OP_Slice, LACKS_OPERATOR | LACKS_USE, rewrite_slice},
    {OP_Split, LACKS_OPERATOR | LACKS_USE, rewrite_split},
    {0},
};
