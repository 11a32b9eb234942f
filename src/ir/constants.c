#include "ir/constants.h"

#include "ir/contents.h"

static void *room_for(Builder *b, DType dtype, Ints dims, int count)
{
    for (int i = 0; i < dims.n; i++)
        checked_product(b->ctx, dims.v[i], 1);
    REQUIRE(b, dims_product(b, dims) == count, "%d values do not fill the shape %s", count,
            ints_text(b->ctx, dims));
    check_dtype(b, dtype);
    return allocate(b->ctx, count, dtype_size(dtype));
}

Value *int_tensor(Builder *b, DType dtype, Ints dims, Ints values)
{
    void *bytes = room_for(b, dtype, dims, values.n);
    for (int i = 0; i < values.n; i++)
        store_int(dtype, bytes, i, values.v[i]);
    return constant_of_bytes(b, dtype, dims, bytes);
}

Value *float_tensor(Builder *b, DType dtype, Ints dims, Floats values)
{
    void *bytes = room_for(b, dtype, dims, values.n);
    for (int i = 0; i < values.n; i++)
        store_float(dtype, bytes, i, values.v[i]);
    return constant_of_bytes(b, dtype, dims, bytes);
}

Value *float_vector(Builder *b, DType dtype, Floats values)
{
    return float_tensor(b, dtype, INTS(values.n), values);
}

Value *scalar(Builder *b, DType dtype, double value)
{
    return float_tensor(b, dtype, NO_INTS, FLOATS(value));
}

Value *scalar_like(Builder *b, const Value *like, double value)
{
    return scalar(b, like->dtype, value);
}

Value *int_scalar(Builder *b, int64_t value)
{
    return int_tensor(b, I64, NO_INTS, INTS(value));
}

Value *int_vector(Builder *b, Ints values)
{
    return int_tensor(b, I64, INTS(values.n), values);
}

Value *repeated(Builder *b, int64_t value, int count)
{
    return int_vector(b, ints_filled(b->ctx, count, value));
}

bool known_ints(Builder *b, const Value *value, Ints *out)
{
    const void *bytes = bytes_of(b, value);
    if (!bytes)
        return false;
    *out = ints_filled(b->ctx, (int)value->contents->count, 0);
    for (int i = 0; i < out->n; i++)
        out->v[i] = load_int(value->dtype, bytes, i);
    return true;
}

bool known_floats(Builder *b, const Value *value, Floats *out)
{
    const void *bytes = bytes_of(b, value);
    if (!bytes)
        return false;
    *out = (Floats){NEW_ARRAY(b->ctx, double, value->contents->count), (int)value->contents->count};
    for (int i = 0; i < out->n; i++)
        out->v[i] = load_float(value->dtype, bytes, i);
    return true;
}

static const void *single_element(Builder *b, const Value *value)
{
    return value && element_count(value) == 1 ? bytes_of(b, value) : NULL;
}

bool known_int(Builder *b, const Value *value, int64_t *out)
{
    const void *bytes = single_element(b, value);
    if (bytes)
        *out = load_int(value->dtype, bytes, 0);
    return bytes != NULL;
}

bool known_float(Builder *b, const Value *value, double *out)
{
    const void *bytes = single_element(b, value);
    if (bytes)
        *out = load_float(value->dtype, bytes, 0);
    return bytes != NULL;
}

bool is_all(Builder *b, const Value *value, double number)
{
    if (!value || !value->contents ||
        (value->contents->kind != IN_MEMORY && value->contents->count > SMALL_TENSOR))
        return false;
    const void *bytes = bytes_of(b, value);
    for (int64_t i = 0; bytes && i < value->contents->count; i++)
        if (load_float(value->dtype, bytes, i) != number)
            return false;
    return bytes != NULL;
}

Value *unshared(Builder *b, const Value *constant)
{
    Value *own = new_value_like(b, constant);
    own->contents = constant->contents;
    own->name = constant->name;
    return own;
}
