#include "lower/detection/rows.h"

Value *places_of(Builder *b, Value *mask)
{
    return swap_axes(b, unary(b, OP_NonZero, mask), 0, 1);
}

Value *at_places(Builder *b, Value *x, Value *places)
{
    return binary(b, OP_GatherND, x, places);
}

Value *rows_where(Builder *b, Value *x, Value *mask)
{
    return emit(b, OP_Compress, VALUES(x, as_vector(b, mask)), ATTRS(attr_int("axis", 0)));
}

/* ONNX Runtime 1.16 can neither add up an empty axis nor drop an axis of an empty tensor. */
Value *count_along(Builder *b, Value *mask, int64_t axis)
{
    Value *ones = cast(b, mask, I32);
    if (dim_at(b, ones, axis) <= 0)
        ones = pad_axis(b, ones, axis, 0, 1, NULL);
    return squeeze(b, reduce(b, OP_ReduceSum, ones, INTS(axis), true), INTS(axis));
}

Value *rows_per_image(Builder *b, Value *images, Value *batch)
{
    return count_along(b, membership(b, images, batch), 1);
}

Value *any_of(Builder *b, Value *mask)
{
    return cast(b, count_along(b, as_vector(b, mask), 0), BOOL);
}

Value *at_most(Builder *b, Value *count, int64_t limit)
{
    return limit < 0 ? count : minimum(b, count, int_scalar(b, limit));
}

Value *ascending_order(Builder *b, Value *keys)
{
    return top_k(b, keys, size_of(b, keys, 0), 0, false).v[1];
}

Value *arg_counts(Builder *b, const Op *op, const char *name)
{
    Value *counts = optional_arg(b, op, name);
    return counts ? as_vector(b, counts) : NULL;
}

Value *images_of_rows(Builder *b, Value *counts, Value *rows)
{
    if (element_count(counts) == 1)
        return full(b, sizes_of(b, rows, 0, 1), int_scalar(b, 0));
    Value *ends = binary(b, OP_CumSum, cast(b, as_vector(b, counts), I64), int_scalar(b, 0));
    Value *row = unsqueeze(b, iota(b, size_of(b, rows, 0)), INTS(1));
    return cast(b, count_along(b, logical_not(b, less(b, row, ends)), 1), I64);
}

Value *membership(Builder *b, Value *images, Value *batch)
{
    return equal(b, unsqueeze(b, iota(b, batch), INTS(1)), images);
}

void take_one_image(Builder *b, const Value *per_image)
{
    const char *why = "only a LoD tells which image each box is from, and ONNX has none";
    if (per_image && dim_at(b, per_image, 0) > 1)
        fail_advising(b->ctx, CODE_UNSUPPORTED_ARGUMENT,
                      "Export the model with a batch size of 1, or set one with --input-shape.",
                      "%s", why);
    diagnose(b->ctx, CODE_ONE_SEQUENCE, "%s", why);
}
