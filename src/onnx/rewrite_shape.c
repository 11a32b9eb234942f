/* Older forms of the operators that make, cut, pad and reshape tensors. */
#include "ir/indexing.h"
#include "onnx/rewrite.h"

enum { LONGEST_CONSTANT_RANGE = 1 << 16 };

static Value *as_number(Builder *b, Value *condition)
{
    return cast(b, condition, I64);
}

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
    Value *backwards = as_number(b, less(b, step, zero));
    Value *high = is_all(b, backwards, 0) ? size : sub(b, size, backwards);
    start = clamped_bound(b, start, size, zero, high);
    end = clamped_bound(b, end, size, sub(b, zero, backwards), high);
    return gather(b, x, range(b, start, end, step), axis);
}

static Values rewrite_slice(Builder *b, const Node *node, int opset)
{
    (void)opset;
    Value *x = input_of(node, 0);
    Value *starts = input_of(node, 1);
    Value *ends = input_of(node, 2);
    Value *steps = input_of(node, 4);
    if (starts->contents && ends->contents && is_all(b, steps, 1))
        return NO_VALUES;
    Ints axes;
    if (!known_ints(b, input_of(node, 3), &axes))
        return NO_VALUES;
    for (int i = 0; i < axes.n; i++) {
        int axis = axis_index(b, axes.v[i], x->rank);
        Value *start = item_of(b, starts, i);
        Value *end = item_of(b, ends, i);
        Value *step = item_of(b, steps, i);
        if (start->contents && end->contents && is_all(b, step, 1))
            x = slice_between(b, x, axis, start, end);
        else
            x = slice_by_gather(b, x, axis, start, end, step);
    }
    return one_value(b, x);
}

static Values rewrite_split(Builder *b, const Node *node, int opset)
{
    (void)opset;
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

static bool opset_can_pad(const Node *node, const char *mode, int opset)
{
    DType dtype = input_of(node, 0)->dtype;
    const Value *fill = input_of(node, 2);
    if (same_text(mode, "wrap"))
        return opset >= 19;
    if (opset >= 11)
        return true;
    /* The value is a float32 attribute there. */
    bool is_exact = is_float(dtype) && (dtype != F64 || !fill);
    return is_exact && input_of(node, 1)->contents && (!fill || fill->contents);
}

static Values rewrite_pad(Builder *b, const Node *node, int opset)
{
    const char *mode = node_string(node, "mode", "constant");
    if (opset_can_pad(node, mode, opset))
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

/* Reshape, Expand, ConstantOfShape */

/* Whether a 0 at this place in the target, read as "keep the size", could be another size. */
static bool zero_would_copy(Builder *b, const Value *x, Value *shape, int axis)
{
    int64_t number = 0;
    if (known_int(b, item_of(b, shape, axis), &number))
        return number == 0 && (axis >= x->rank || x->dims[axis] != 0);
    return !shape->elements || shape->elements[axis].kind != ELEMENT_SYMBOL || axis >= x->rank ||
           shape->elements[axis].value != x->dims[axis];
}

/* Without `allowzero`, a 0 keeps a size. So first give the tensor a 0 wherever the target has one.
 */
static Values rewrite_reshape(Builder *b, const Node *node, int opset)
{
    (void)opset;
    if (!node_int(node, "allowzero", 0))
        return NO_VALUES;
    Value *x = input_of(node, 0);
    Value *shape = input_of(node, 1);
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
        x = expand(b, reshape_to(b, x, column), as_number(b, cast(b, shape, BOOL)));
    }
    return one_value(b, reshape(b, x, shape));
}

static Values rewrite_expand(Builder *b, const Node *node, int opset)
{
    (void)opset;
    int rank = node->outputs.v[0]->rank;
    Value *x = with_rank(b, input_of(node, 0), rank);
    Value *shape = input_of(node, 1);
    shape = SHAPE(b, repeated(b, 1, rank - (int)static_dim(b, shape, 0)), shape);
    Value *is_single = logical_not(b, cast(b, plus(b, shape_of(b, x), -1), BOOL));
    Value *repeats = plus(b, mul(b, as_number(b, is_single), plus(b, shape, -1)), 1);
    return one_value(b, rank ? tile(b, x, is_all(b, is_single, 1) ? shape : repeats) : x);
}

static Values rewrite_constant_of_shape(Builder *b, const Node *node, int opset)
{
    (void)opset;
    const Attr *value = find_attr(node, "value");
    Value *fill = value ? value->tensor : scalar(b, F32, 0);
    int rank = node->outputs.v[0]->rank;
    fill = reshape_to(b, fill, ints_filled(b->ctx, rank, 1));
    return one_value(b, rank ? tile(b, fill, input_of(node, 0)) : fill);
}

/* Range */

static Trip count_up(Builder *b, Value *index, Values carried, const void *data)
{
    (void)data;
    return (Trip){.carried = carried, .scanned = one_value(b, index)};
}

static Value *first_numbers(Builder *b, Value *count, int opset)
{
    int64_t number = 0;
    if (known_int(b, count, &number) && number <= LONGEST_CONSTANT_RANGE)
        return int_vector(b, ints_range(b->ctx, 0, (int)number));
    /* Before opset 11, a Loop must carry something. */
    if (opset < operator_since(OP_NonZero))
        return loop(b, count, NULL, VALUES(count), count_up, NULL).v[1];
    return squeeze(b, unary(b, OP_NonZero, full(b, as_vector(b, count), scalar(b, F32, 1))),
                   INTS(0));
}

static Value *range_length(Builder *b, Value *start, Value *limit, Value *step)
{
    Value *span = is_all(b, start, 0) ? limit : sub(b, limit, start);
    if (is_float(span->dtype))
        span = cast(b, unary(b, OP_Ceil, divide(b, span, step)), I64);
    else if (!is_all(b, step, 1))
        span = divide(b, add(b, span, sub(b, step, divide(b, step, unary(b, OP_Abs, step)))), step);
    span = cast(b, span, I64);
    return may_be_below(b, span, 0) ? maximum(b, span, int_scalar(b, 0)) : span;
}

static Values rewrite_range(Builder *b, const Node *node, int opset)
{
    Value *start = input_of(node, 0);
    Value *step = input_of(node, 2);
    Value *length = range_length(b, start, input_of(node, 1), step);
    Value *numbers = cast(b, first_numbers(b, length, opset), start->dtype);
    if (!is_all(b, step, 1))
        numbers = mul(b, numbers, step);
    return one_value(b, is_all(b, start, 0) ? numbers : add(b, numbers, start));
}

static Values rewrite_trilu(Builder *b, const Node *node, int opset)
{
    (void)opset;
    Value *x = input_of(node, 0);
    Value *offset = input_of(node, 1) ? input_of(node, 1) : int_scalar(b, 0);
    Value *diagonals = diagonal_numbers(b, size_of(b, x, -2), size_of(b, x, -1));
    Value *is_cut = binary(b, node_int(node, "upper", 1) ? OP_Less : OP_Greater, diagonals, offset);
    return one_value(b, where(b, is_cut, scalar_like(b, x, 0), x));
}

const Rewrite shape_rewrites[] = {
    {OP_ConstantOfShape, 9, rewrite_constant_of_shape},
    {OP_Expand, 8, rewrite_expand},
    {OP_Pad, 19, rewrite_pad},
    {OP_Range, 11, rewrite_range},
    {OP_Reshape, 14, rewrite_reshape},
    {OP_Slice, 10, rewrite_slice},
    {OP_Split, 13, rewrite_split},
    {OP_Trilu, 14, rewrite_trilu},
    {0},
};
