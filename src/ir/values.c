/* Making values, and reading their axes. */
#include "base/limits.h"
#include "ir/builder.h"

void check_dtype(Builder *b, DType dtype)
{
    if (!dtype || is_complex(dtype))
        fail(b->ctx, CODE_UNSUPPORTED_TYPE, "a tensor has the dtype %s", dtype_name(dtype));
}

Value *new_value(Builder *b, DType dtype, Ints dims)
{
    if (dims.n > MAX_RANK)
        REFUSE(b, "a tensor has %d axes, and the limit is %d", dims.n, MAX_RANK);
    check_dtype(b, dtype);
    Value *value = NEW(b->ctx, Value);
    *value = (Value){dtype, dims.n, ints_copy(b->ctx, dims).v};
    int64_t count = 1;
    for (int i = 0; i < dims.n; i++) {
        if (dims.v[i] == ANY_SIZE)
            value->dims[i] = new_symbol(b);
        else if (dims.v[i] > 0)
            count = checked_product(b->ctx, count, dims.v[i]);
        else /* a negative number from a file must not pass for a symbol */
            REQUIRE(b, dims.v[i] >= ANY_SIZE - b->symbols.n, "a size is negative");
    }
    return value;
}

Value *new_value_like(Builder *b, const Value *like)
{
    return new_value(b, like->dtype, dims_of(like));
}

Value *assume_dim(Value *value, int axis, Dim dim)
{
    if (axis >= 0 && axis < value->rank && !is_known(value->dims[axis]) && dim != ANY_SIZE)
        value->dims[axis] = dim;
    return value;
}

Values clone_values(Builder *b, Values values)
{
    return (Values){(Value **)copy_of(b->ctx, (const void *)values.v, values.n, sizeof(Value *)),
                    values.n};
}

int axis_index(Builder *b, int64_t axis, int rank)
{
    REQUIRE(b, axis >= -rank && axis < rank, "a tensor of %d axes has no axis %lld", rank,
            (long long)axis);
    return (int)(axis < 0 ? axis + rank : axis);
}

Ints axis_indices(Builder *b, Ints axes, int rank)
{
    axes = ints_copy(b->ctx, axes);
    for (int i = 0; i < axes.n; i++)
        axes.v[i] = axis_index(b, axes.v[i], rank);
    return axes;
}

Ints sorted_axes(Builder *b, Ints axes, int rank)
{
    axes = axis_indices(b, axes, rank);
    Ints sorted = {0};
    for (int i = 0; i < rank; i++)
        if (ints_find(axes, i) >= 0)
            PUSH(b->ctx, sorted, i);
    return sorted;
}

Dim dim_at(Builder *b, const Value *value, int64_t axis)
{
    return value->dims[axis_index(b, axis, value->rank)];
}

int64_t static_dim(Builder *b, const Value *value, int64_t axis)
{
    Dim dim = dim_at(b, value, axis);
    if (!is_known(dim))
        fail(b->ctx, CODE_NEEDS_STATIC_SHAPE, "axis %d of a %s operand must have a fixed size",
             axis_index(b, axis, value->rank), type_text(b->ctx, value));
    return dim;
}

Value *of_rank(Builder *b, Value *value, int rank)
{
    REQUIRE(b, value->rank == rank, "an operand is %s, but must have %d axes",
            type_text(b->ctx, value), rank);
    return value;
}
