#include "ir/words/indexing.h"

#include "base/text.h"

bool may_be_below(Builder *b, Value *integers, int64_t limit)
{
    Ints numbers;
    if (known_ints(b, integers, &numbers)) {
        for (int i = 0; i < numbers.n; i++)
            if (numbers.v[i] < limit)
                return true;
        return false;
    }
    if (!integers->elements)
        return true;
    for (int64_t i = 0; i < element_count(integers); i++) {
        Element element = integers->elements[i];
        if (element.kind == ELEMENT_UNKNOWN ||
            (element.kind == ELEMENT_NUMBER && element.value < limit))
            return true;
    }
    return false;
}

bool may_be_empty(Builder *b, const Value *x, int axis)
{
    Dim dim = x->dims[axis];
    return is_known(dim) ? !dim : !(x->follows_conv && follows_from_inputs(b, dim));
}

Value *from_start(Builder *b, Value *indices, Value *size)
{
    indices = cast(b, indices, I64);
    if (!may_be_below(b, indices, 0))
        return indices;
    /* Every opset compares floats, and the cast keeps the sign. */
    Value *is_negative = with_number(b, OP_Less, cast(b, indices, F32), 0);
    return add(b, indices, mul(b, cast(b, is_negative, I64), size));
}

Value *shape_with(Builder *b, Value *x, int axis, Value *size)
{
    return SHAPE(b, sizes_of(b, x, 0, axis), size, sizes_of(b, x, axis + 1, x->rank));
}

Value *merge_axes(Builder *b, Value *x, int from, int to)
{
    if (to == from + 1)
        return x;
    Value *merged = size_product(b, x, from, to);
    Value *after = sizes_of(b, x, to, x->rank);
    if (ints_find(dims_of(x), 0) >= 0)
        return reshape_exactly(b, x, SHAPE(b, sizes_of(b, x, 0, from), merged, after));
    if (from + x->rank - to == 1 && from != to)
        return emit(b, OP_Flatten, VALUES(x), ATTRS(attr_int("axis", from == 0 ? to : 1)));
    if (!merged->contents && after->contents)
        merged = int_scalar(b, -1);
    /* A size that is 0 at run time would stand for another axis's, and -1 does not. */
    Ints written = {0};
    int open = 0;
    for (int axis = 0; axis < x->rank; axis++) {
        open += !is_known(x->dims[axis]);
        if (axis >= to)
            PUSH(b->ctx, written, is_known(x->dims[axis]) ? x->dims[axis] : -1);
    }
    if (open == 1 && ints_find(written, -1) >= 0)
        after = int_vector(b, written);
    return reshape(b, x, SHAPE(b, repeated(b, 0, from), merged, after));
}

Value *diagonal_numbers(Builder *b, Value *rows, Value *columns)
{
    return sub(b, iota(b, columns), unsqueeze(b, iota(b, rows), INTS(1)));
}

Value *gather_signed(Builder *b, Value *x, Value *indices, int64_t axis)
{
    if (indices->contents || !may_be_below(b, indices, 0))
        return gather(b, x, indices, axis);
    return emit(b, OP_SignedGather, VALUES(x, indices), ATTRS(attr_int("axis", axis)));
}

Value *scatter_nd(Builder *b, Value *x, Value *indices, Value *updates, const char *reduction)
{
    Attrs attrs = ATTRS(attr_string("reduction", reduction));
    int64_t depth = static_dim(b, indices, -1);
    REQUIRE(b, depth <= x->rank && updates->rank == indices->rank - 1 + x->rank - depth,
            "the indices or the updates do not fit the tensor");
    return emit(b, OP_ScatterND, VALUES(x, cast(b, indices, I64), cast(b, updates, x->dtype)),
                same_text(reduction, "none") ? NO_ATTRS : attrs);
}

Value *scatter_elements(Builder *b, Value *x, Value *indices, Value *updates, int axis,
                        const char *reduction)
{
    Attrs attrs = ATTRS(attr_int("axis", axis), attr_string("reduction", reduction));
    if (same_text(reduction, "none"))
        attrs.n--;
    indices = of_rank(b, cast(b, indices, I64), x->rank);
    updates = of_rank(b, cast(b, updates, x->dtype), x->rank);
    return emit(b, OP_ScatterElements, VALUES(x, indices, updates), attrs);
}

Value *scatter_slices(Builder *b, Value *x, Value *indices, Value *updates, int axis,
                      const char *reduction)
{
    if (axis == 0 && same_text(reduction, "none"))
        return scatter_nd(b, x, unsqueeze(b, indices, INTS(1)), updates, reduction);
    Value *spread = expand(b, along_axis(b, indices, axis, x->rank), shape_of(b, updates));
    return scatter_elements(b, x, spread, updates, axis, reduction);
}
