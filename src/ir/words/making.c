/* The words for making and reducing tensors. */
#include "ir/contents.h"
#include "ir/words/words.h"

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
        return clone_values(b, VALUES(none, cast(b, none, I64)));
    }
    return emit_many(b, OP_TopK, VALUES(x, SHAPE(b, k)),
                     ATTRS(attr_int("axis", axis), attr_int("largest", largest)), 2);
}
