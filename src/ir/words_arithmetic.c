/* The words for constants and for computing. */
#include "ir/contents.h"
#include "ir/words.h"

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

Value *unary(Builder *b, OnnxOp op, Value *x)
{
    return emit(b, op, VALUES(x), NO_ATTRS);
}

Value *binary(Builder *b, OnnxOp op, Value *x, Value *y)
{
    return emit(b, op, VALUES(x, y), NO_ATTRS);
}

Value *cast(Builder *b, Value *x, DType dtype)
{
    return x->dtype == dtype ? x : emit(b, OP_Cast, VALUES(x), ATTRS(attr_int("to", dtype)));
}

#define BINARY_WORD(word, op)                                                                      \
    Value *word(Builder *b, Value *x, Value *y)                                                    \
    {                                                                                              \
        return binary(b, op, x, y);                                                                \
    }

BINARY_WORD(add, OP_Add)
BINARY_WORD(sub, OP_Sub)
BINARY_WORD(mul, OP_Mul)
BINARY_WORD(divide, OP_Div)
BINARY_WORD(minimum, OP_Min)
BINARY_WORD(maximum, OP_Max)
BINARY_WORD(less, OP_Less)
BINARY_WORD(less_equal, OP_LessOrEqual)
BINARY_WORD(greater, OP_Greater)
BINARY_WORD(greater_equal, OP_GreaterOrEqual)
BINARY_WORD(equal, OP_Equal)
BINARY_WORD(logical_and, OP_And)
BINARY_WORD(logical_or, OP_Or)
BINARY_WORD(matmul, OP_MatMul)

Value *logical_not(Builder *b, Value *x)
{
    return unary(b, OP_Not, x);
}

Value *where(Builder *b, Value *condition, Value *x, Value *y)
{
    return emit(b, OP_Where, VALUES(condition, x, y), NO_ATTRS);
}

Value *clip(Builder *b, Value *x, Value *low, Value *high)
{
    return emit(b, OP_Clip, VALUES(x, low, high), NO_ATTRS);
}

Value *with_number(Builder *b, OnnxOp op, Value *x, double number)
{
    bool adds_nothing = (op == OP_Add || op == OP_Sub) && number == 0;
    bool scales_nothing = (op == OP_Mul || op == OP_Div) && number == 1;
    return adds_nothing || scales_nothing ? x : binary(b, op, x, scalar_like(b, x, number));
}

Value *plus(Builder *b, Value *x, double number)
{
    return with_number(b, OP_Add, x, number);
}

Value *times(Builder *b, Value *x, double number)
{
    return with_number(b, OP_Mul, x, number);
}

Value *over(Builder *b, Value *x, double number)
{
    return with_number(b, OP_Div, x, number);
}

Value *number_minus(Builder *b, double number, Value *x)
{
    return sub(b, scalar_like(b, x, number), x);
}

Value *full(Builder *b, Value *shape, Value *fill)
{
    shape = cast(b, shape, I64);
    if (!bytes_of(b, fill) || element_count(shape) == 0)
        return expand(b, as_scalar(b, fill), shape);
    Value *value = reshape_to(b, fill, INTS(1));
    return emit(b, OP_ConstantOfShape, VALUES(shape), ATTRS(attr_tensor("value", value)));
}

Value *full_like(Builder *b, Value *like, double number)
{
    return full(b, shape_of(b, like), scalar_like(b, like, number));
}

Value *range(Builder *b, Value *start, Value *limit, Value *step)
{
    return emit(b, OP_Range, VALUES(as_scalar(b, start), as_scalar(b, limit), as_scalar(b, step)),
                NO_ATTRS);
}

Value *iota(Builder *b, Value *count)
{
    return range(b, scalar_like(b, count, 0), count, scalar_like(b, count, 1));
}

Value *reduce(Builder *b, OnnxOp op, Value *x, Ints axes, bool keep_dims)
{
    if (!axes.n)
        return x;
    return emit(b, op, VALUES(x, int_vector(b, sorted_axes(b, axes, x->rank))),
                ATTRS(attr_int("keepdims", keep_dims)));
}

Value *arg_extreme(Builder *b, OnnxOp op, Value *x, int64_t axis, bool keep_dims)
{
    return emit(b, op, VALUES(x), ATTRS(attr_int("axis", axis), attr_int("keepdims", keep_dims)));
}

Values top_k(Builder *b, Value *x, Value *k, int64_t axis, bool largest)
{
    if (is_all(b, k, 0)) { /* ONNX wants a positive k */
        Value *none = slice_axis(b, x, axis, 0, 0);
        return kept(b, VALUES(none, cast(b, none, I64)));
    }
    return emit_many(b, OP_TopK, VALUES(x, SHAPE(b, k)),
                     ATTRS(attr_int("axis", axis), attr_int("largest", largest)), 2);
}
