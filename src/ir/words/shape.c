/* The words for sizes and for moving elements. */
#include "ir/words/words.h"

Value *shape_of(Builder *b, Value *x)
{
    return unary(b, OP_Shape, x);
}

Value *sizes_of(Builder *b, Value *x, int from, int to)
{
    return slice_axis(b, shape_of(b, x), 0, from, to);
}

Value *size_of(Builder *b, Value *x, int64_t axis)
{
    return item_of(b, shape_of(b, x), axis_index(b, axis, x->rank));
}

Value *size_product(Builder *b, Value *x, int from, int to)
{
    int64_t known = 1;
    Value *product = NULL;
    for (int i = from; i < to; i++) {
        if (is_known(dim_at(b, x, i)))
            known = checked_product(b->ctx, known, dim_at(b, x, i));
        else
            product = product ? mul(b, product, size_of(b, x, i)) : size_of(b, x, i);
    }
    return product ? times(b, product, (double)known) : int_scalar(b, known);
}

Value *join_sizes(Builder *b, Values parts)
{
    Values vectors = {0};
    for (int i = 0; i < parts.n; i++)
        PUSH(b->ctx, vectors, cast(b, as_vector(b, parts.v[i]), I64));
    return parts.n ? concat(b, vectors, 0) : int_vector(b, NO_INTS);
}

Value *item_of(Builder *b, Value *vector, int64_t index)
{
    return pick(b, vector, 0, index);
}

Value *reshape(Builder *b, Value *x, Value *shape)
{
    return binary(b, OP_Reshape, x, cast(b, shape, I64));
}

Value *reshape_to(Builder *b, Value *x, Ints shape)
{
    return reshape(b, x, int_vector(b, shape));
}

static Value *product_without_zeros(Builder *b, Value *sizes, Value **has_zero)
{
    Value *product = int_scalar(b, 1);
    for (int64_t i = 0; i < static_dim(b, sizes, 0); i++) {
        Value *size = item_of(b, sizes, i);
        Value *is_zero = logical_not(b, cast(b, size, BOOL));
        product = mul(b, product, add(b, size, cast(b, is_zero, I64)));
        *has_zero = logical_or(b, *has_zero, is_zero);
    }
    return product;
}

Value *without_rest(Builder *b, Value *x, Value *shape)
{
    Value *is_empty = scalar(b, BOOL, 0);
    Value *has_zero = is_empty;
    Value *total = product_without_zeros(b, shape_of(b, x), &is_empty);
    Value *taken = unary(b, OP_Abs, product_without_zeros(b, shape, &has_zero));
    Value *is_left = cast(b, logical_or(b, has_zero, logical_not(b, is_empty)), I64);
    Value *rest = mul(b, divide(b, total, taken), is_left);
    Value *is_rest = cast(b, with_number(b, OP_Equal, shape, -1), I64);
    return add(b, shape, mul(b, is_rest, plus(b, rest, 1)));
}

Value *reshape_exactly(Builder *b, Value *x, Value *shape)
{
    Ints sizes = NO_INTS;
    if (element_count(x) > 0 || (known_ints(b, shape, &sizes) && ints_find(sizes, 0) < 0))
        return reshape(b, x, shape);
    if (ints_find(sizes, -1) >= 0)
        shape = without_rest(b, x, shape);
    return emit(b, OP_Reshape, VALUES(x, cast(b, shape, I64)), ATTRS(attr_int("allowzero", 1)));
}

Value *as_scalar(Builder *b, Value *x)
{
    return squeeze(b, x, ints_range(b->ctx, 0, x->rank));
}

Value *as_vector(Builder *b, Value *x)
{
    return x->rank <= 1 ? with_rank(b, x, 1) : reshape_to(b, x, INTS(-1));
}

Value *squeeze(Builder *b, Value *x, Ints axes)
{
    return axes.n ? binary(b, OP_Squeeze, x, int_vector(b, sorted_axes(b, axes, x->rank))) : x;
}

Value *unsqueeze(Builder *b, Value *x, Ints axes)
{
    Ints sorted = sorted_axes(b, axes, x->rank + axes.n);
    REQUIRE(b, sorted.n == axes.n, "the axes %s repeat", ints_text(b->ctx, axes));
    return axes.n ? binary(b, OP_Unsqueeze, x, int_vector(b, sorted)) : x;
}

Value *with_rank(Builder *b, Value *x, int rank)
{
    return unsqueeze(b, x, ints_range(b->ctx, 0, rank - x->rank));
}

Value *along_axis(Builder *b, Value *vector, int64_t axis, int rank)
{
    return unsqueeze(b, as_vector(b, vector),
                     ints_range(b->ctx, 1, rank - axis_index(b, axis, rank)));
}

Value *transpose(Builder *b, Value *x, Ints permutation)
{
    return emit(b, OP_Transpose, VALUES(x), ATTRS(attr_ints("perm", permutation)));
}

Value *move_axis(Builder *b, Value *x, int64_t from, int64_t to)
{
    int source = axis_index(b, from, x->rank);
    int target = axis_index(b, to, x->rank);
    Ints order = ints_filled(b->ctx, x->rank, source);
    for (int i = 0, other = 0; i < x->rank; i++) {
        other += other == source;
        if (i != target)
            order.v[i] = other++;
    }
    return transpose(b, x, order);
}

Value *swap_axes(Builder *b, Value *x, int64_t first, int64_t second)
{
    Ints order = ints_range(b->ctx, 0, x->rank);
    order.v[axis_index(b, first, x->rank)] = second;
    order.v[axis_index(b, second, x->rank)] = first;
    return transpose(b, x, order);
}

Value *concat(Builder *b, Values parts, int64_t axis)
{
    REQUIRE(b, parts.n, "there is nothing to join");
    Values filled = {0};
    for (int i = 0; i < parts.n; i++)
        if (dim_at(b, parts.v[i], axis))
            PUSH(b->ctx, filled, parts.v[i]);
    return filled.n ? emit(b, OP_Concat, filled, ATTRS(attr_int("axis", axis))) : parts.v[0];
}

Value *stack(Builder *b, Values parts, int64_t axis)
{
    parts = clone_values(b, parts);
    for (int i = 0; i < parts.n; i++)
        parts.v[i] = unsqueeze(b, parts.v[i], INTS(axis));
    return concat(b, parts, axis);
}

Values split(Builder *b, Value *x, int64_t axis, Value *sizes)
{
    return emit_many(b, OP_Split, VALUES(x, cast(b, sizes, I64)), ATTRS(attr_int("axis", axis)),
                     (int)min_int(static_dim(b, sizes, 0), INT32_MAX));
}

Values split_evenly(Builder *b, Value *x, int64_t axis, int count)
{
    return emit_many(b, OP_Split, VALUES(x),
                     ATTRS(attr_int("axis", axis), attr_int("num_outputs", count)), count);
}

Value *slice(Builder *b, Value *x, Value *starts, Value *ends, Value *axes, Value *steps)
{
    Ints known;
    if (known_ints(b, axes, &known))
        axes = int_vector(b, axis_indices(b, known, x->rank));
    return emit(b, OP_Slice,
                VALUES(x, cast(b, starts, I64), cast(b, ends, I64),
                       axes ? cast(b, axes, I64) : NULL, steps ? cast(b, steps, I64) : NULL),
                NO_ATTRS);
}

Value *slice_axis(Builder *b, Value *x, int64_t axis, int64_t start, int64_t end)
{
    return slice(b, x, VECTOR(b, start), VECTOR(b, end), VECTOR(b, axis), NULL);
}

Value *slice_between(Builder *b, Value *x, int64_t axis, Value *start, Value *end)
{
    return slice(b, x, start ? SHAPE(b, start) : VECTOR(b, 0),
                 end ? SHAPE(b, end) : VECTOR(b, INT64_MAX), VECTOR(b, axis), NULL);
}

static Value *index_with(Builder *b, OnnxOp op, Value *x, Value *indices, int64_t axis)
{
    indices = indices->dtype == I32 ? indices : cast(b, indices, I64);
    return emit(b, op, VALUES(x, indices), ATTRS(attr_int("axis", axis)));
}

Value *gather(Builder *b, Value *x, Value *indices, int64_t axis)
{
    return index_with(b, OP_Gather, x, indices, axis);
}

Value *gather_elements(Builder *b, Value *x, Value *indices, int64_t axis)
{
    return index_with(b, OP_GatherElements, x, indices, axis);
}

Value *pick(Builder *b, Value *x, int64_t axis, int64_t index)
{
    Dim size = dim_at(b, x, axis);
    if (is_known(size)) {
        REQUIRE(b, index >= -size && index < size, "an axis of size %lld has no element %lld",
                (long long)size, (long long)index);
        index += index < 0 ? size : 0;
    }
    if (x->contents && x->rank > 1) /* a slice of a weight need not be read */
        return squeeze(b, slice_axis(b, x, axis, index, index + 1), INTS(axis));
    return gather(b, x, int_scalar(b, index), axis);
}

Value *expand(Builder *b, Value *x, Value *shape)
{
    return binary(b, OP_Expand, x, cast(b, shape, I64));
}

Value *tile(Builder *b, Value *x, Value *repeats)
{
    return binary(b, OP_Tile, x, cast(b, repeats, I64));
}

Value *pad(Builder *b, Value *x, Value *pads, Value *fill)
{
    return emit(
        b, OP_Pad,
        VALUES(x, cast(b, pads, I64), fill && !is_all(b, fill, 0) ? as_scalar(b, fill) : NULL),
        NO_ATTRS);
}

Value *pad_axis(Builder *b, Value *x, int64_t axis, int64_t before, int64_t after, Value *fill)
{
    Ints pads = ints_filled(b->ctx, 2 * x->rank, 0);
    int index = axis_index(b, axis, x->rank);
    pads.v[index] = before;
    pads.v[index + x->rank] = after;
    return pad(b, x, int_vector(b, pads), fill);
}
