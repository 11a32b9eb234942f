/* The rules for operators that move or pick elements. */
#include <math.h>

#include "base/limits.h"
#include "ir/infer/infer.h"

static bool is_number(Element element, int64_t number)
{
    return element.kind == ELEMENT_NUMBER && element.value == number;
}

static Ints dims_in(Builder *b, const Value *vector)
{
    Elements sizes = sizes_in(b, vector);
    Ints dims = ints_filled(b->ctx, sizes.n, 0);
    for (int i = 0; i < sizes.n; i++)
        dims.v[i] = dim_of_element(b, sizes.v[i]);
    return dims;
}

static Ints any_dims(Builder *b, int rank)
{
    return ints_filled(b->ctx, rank, ANY_SIZE);
}

void infer_shape(Builder *b, Node *node)
{
    set_output(b, node, 0, I64, INTS(needed_input(b, node, 0)->rank));
}

void infer_size(Builder *b, Node *node)
{
    needed_input(b, node, 0);
    set_output(b, node, 0, I64, NO_INTS);
}

void infer_constant_of_shape(Builder *b, Node *node)
{
    const Attr *fill = find_attr(node, "value");
    set_output(b, node, 0, fill ? fill->tensor->dtype : F32, dims_in(b, needed_input(b, node, 0)));
}

static Dim range_length(Builder *b, const Node *node)
{
    double start;
    double limit;
    double step;
    if (!known_float(b, node->inputs.v[0], &start) || !known_float(b, node->inputs.v[2], &step))
        return ANY_SIZE;
    REQUIRE(b, step != 0, "the step of a range is 0");
    if (known_float(b, node->inputs.v[1], &limit)) {
        /* Runtimes disagree on the precision of this division, and doubles lose large integers. */
        double length = ceil((limit - start) / step);
        float narrow = ceilf((float)(limit - start) / (float)step);
        bool is_sure = is_float(node->inputs.v[0]->dtype) ? length == narrow
                                                          : fabs(start) + fabs(limit) < 0x1p52;
        return is_sure ? checked_product(b->ctx, max_int(truncated(length), 0), 1) : ANY_SIZE;
    }
    Elements end = elements_of(b, node->inputs.v[1]);
    bool counts_up = end.n && end.v[0].kind == ELEMENT_SYMBOL && start == 0 && step == 1;
    return counts_up ? end.v[0].value : ANY_SIZE;
}

void infer_range(Builder *b, Node *node)
{
    DType dtype = needed_input(b, node, 0)->dtype;
    for (int i = 0; i < 3; i++)
        if (needed_input(b, node, i)->rank || node->inputs.v[i]->dtype != dtype)
            reject_operands(b, node);
    set_output(b, node, 0, dtype, INTS(range_length(b, node)));
}

void infer_reshape(Builder *b, Node *node)
{
    const Value *x = needed_input(b, node, 0);
    Elements sizes = sizes_in(b, needed_input(b, node, 1));
    Ints dims = ints_filled(b->ctx, sizes.n, 1);
    int rest = -1;
    int open_count = 0;
    bool has_rest = false;
    for (int i = 0; i < sizes.n; i++) {
        if (is_number(sizes.v[i], -1) || sizes.v[i].kind == ELEMENT_UNKNOWN) {
            if (has_rest && is_number(sizes.v[i], -1))
                reject_operands(b, node);
            has_rest |= is_number(sizes.v[i], -1);
            dims.v[i] = ANY_SIZE;
            rest = i;
            open_count++;
        } else if (is_number(sizes.v[i], 0) && !node_int(node, "allowzero", 0)) {
            dims.v[i] = dim_at(b, x, i);
        } else {
            dims.v[i] = dim_of_element(b, sizes.v[i]);
        }
    }
    Dim total = dims_product(b, dims_of(x));
    if (open_count == 1) {
        dims.v[rest] = 1;
        Dim others = dims_product(b, dims);
        if (is_known(total) && others > 0 && total % others)
            reject_operands(b, node);
        /* A size given at run time is free to be anything beside an empty axis. */
        bool is_forced = others && (has_rest || follows_from_inputs(b, others));
        dims.v[rest] = is_forced ? dim_quotient(b, total, others) : ANY_SIZE;
    } else if (!open_count) {
        agreed_dim(b, node, total, dims_product(b, dims));
    }
    set_output(b, node, 0, x->dtype, dims);
}

void infer_flatten(Builder *b, Node *node)
{
    const Value *x = needed_input(b, node, 0);
    int axis = node_int(node, "axis", 1) == x->rank ? x->rank : settle_axis(b, node, 1, x->rank);
    set_output(b, node, 0, x->dtype,
               INTS(dims_product(b, ints_part(dims_of(x), 0, axis)),
                    dims_product(b, ints_part(dims_of(x), axis, x->rank))));
}

void infer_squeeze(Builder *b, Node *node)
{
    const Value *x = needed_input(b, node, 0);
    Ints axes;
    if (!known_ints(b, needed_input(b, node, 1), &axes)) {
        set_output(b, node, 0, x->dtype, any_dims(b, x->rank - sizes_in(b, node->inputs.v[1]).n));
        return;
    }
    axes = axis_indices(b, axes, x->rank);
    Ints dims = {0};
    for (int i = 0; i < x->rank; i++) {
        if (ints_find(axes, i) < 0)
            PUSH(b->ctx, dims, x->dims[i]);
        else
            agreed_dim(b, node, x->dims[i], 1);
    }
    set_output(b, node, 0, x->dtype, dims);
}

void infer_unsqueeze(Builder *b, Node *node)
{
    const Value *x = needed_input(b, node, 0);
    Ints dims = any_dims(b, x->rank + sizes_in(b, needed_input(b, node, 1)).n);
    Ints axes;
    if (known_ints(b, node->inputs.v[1], &axes)) {
        axes = axis_indices(b, axes, dims.n);
        for (int i = 0, from = 0; i < dims.n; i++)
            dims.v[i] = ints_find(axes, i) >= 0 ? 1 : dim_at(b, x, from++);
    }
    set_output(b, node, 0, x->dtype, dims);
}

void infer_transpose(Builder *b, Node *node)
{
    const Value *x = needed_input(b, node, 0);
    Ints order = axis_indices(b, node_ints(node, "perm"), x->rank);
    Ints dims = any_dims(b, x->rank);
    for (int i = 0; i < x->rank; i++) {
        REQUIRE(b, order.n == x->rank && ints_find(order, i) >= 0, "%s is not an order of %d axes",
                ints_text(b->ctx, order), x->rank);
        dims.v[i] = x->dims[order.v[i]];
    }
    set_attr(b->ctx, node, attr_ints("perm", order));
    set_output(b, node, 0, x->dtype, dims);
}

void infer_concat(Builder *b, Node *node)
{
    const Value *first = needed_input(b, node, 0);
    int axis = settle_axis(b, node, 0, first->rank);
    Ints dims = ints_copy(b->ctx, dims_of(first));
    for (int p = 1; p < node->inputs.n; p++) {
        const Value *part = needed_input(b, node, p);
        if (part->rank != first->rank || part->dtype != first->dtype)
            reject_operands(b, node);
        for (int i = 0; i < dims.n; i++)
            dims.v[i] = i == axis ? dim_sum(b, dims.v[i], part->dims[i])
                                  : agreed_dim(b, node, dims.v[i], part->dims[i]);
    }
    set_output(b, node, 0, first->dtype, dims);
}

void infer_split(Builder *b, Node *node)
{
    const Value *x = needed_input(b, node, 0);
    int axis = settle_axis(b, node, 0, x->rank);
    int count = node->outputs.n;
    Ints sizes = input_of(node, 1)
                     ? dims_in(b, node->inputs.v[1])
                     : ints_filled(b->ctx, count, dim_quotient(b, x->dims[axis], count));
    if (sizes.n != count || (!input_of(node, 1) && x->dims[axis] > 0 && x->dims[axis] % count))
        reject_operands(b, node);
    Dim total = 0;
    for (int i = 0; i < count; i++) {
        node->outputs.v[i] = new_value_like(b, x);
        node->outputs.v[i]->dims[axis] = sizes.v[i];
        total = dim_sum(b, total, sizes.v[i]);
    }
    agreed_dim(b, node, total, x->dims[axis]);
}

Span slice_span(int64_t size, int64_t start, int64_t end, int64_t step)
{
    start += start < 0 ? size : 0;
    end += end < 0 ? size : 0;
    if (!size)
        return (Span){0};
    if (step > 0) {
        start = max_int(0, min_int(start, size));
        end = max_int(0, min_int(end, size));
        return (Span){start, end > start ? (end - start - 1) / step + 1 : 0};
    }
    start = max_int(0, min_int(start, size - 1));
    end = max_int(-1, min_int(end, size - 1));
    return (Span){start, start > end ? (end - start + 1) / step + 1 : 0};
}

static Dim sliced_dim(Builder *b, Dim size, Element start, Element end, Element step)
{
    if (!start.kind || !end.kind || step.kind != ELEMENT_NUMBER)
        return ANY_SIZE;
    REQUIRE(b, step.value, "the step of a slice is 0");
    bool has_numbers = start.kind == ELEMENT_NUMBER && end.kind == ELEMENT_NUMBER;
    if (has_numbers && is_known(size))
        return slice_span(size, start.value, end.value, step.value).count;
    /* Paddle writes "to the end" as the largest int32. */
    bool to_end = end.kind == ELEMENT_NUMBER ? end.value >= INT32_MAX : end.value == size;
    if (is_number(start, 0) && to_end && step.value == 1)
        return size;
    if (has_numbers && start.value == -1 && end.value <= INT32_MIN && step.value == -1)
        return size;
    Dim start_symbol = start.kind == ELEMENT_SYMBOL ? start.value : 0;
    Dim end_symbol = end.kind == ELEMENT_SYMBOL ? end.value : 0;
    return derived_dim(b, "slice", INTS(size, start_symbol, end_symbol),
                       INTS(start.value, end.value, step.value));
}

void infer_slice(Builder *b, Node *node)
{
    const Value *x = needed_input(b, node, 0);
    Elements starts = sizes_in(b, needed_input(b, node, 1));
    Elements ends = sizes_in(b, needed_input(b, node, 2));
    if (!input_of(node, 3) || !input_of(node, 4)) {
        Value *axes = input_of(node, 3);
        Value *steps = input_of(node, 4);
        node->inputs =
            clone_values(b, VALUES(node->inputs.v[0], node->inputs.v[1], node->inputs.v[2],
                                   axes ? axes : int_vector(b, ints_range(b->ctx, 0, starts.n)),
                                   steps ? steps : repeated(b, 1, starts.n)));
    }
    Elements steps = sizes_in(b, node->inputs.v[4]);
    Ints dims = ints_copy(b->ctx, dims_of(x));
    Ints axes;
    if (!known_ints(b, node->inputs.v[3], &axes)) {
        set_output(b, node, 0, x->dtype, any_dims(b, x->rank));
        return;
    }
    axes = axis_indices(b, axes, x->rank);
    if (starts.n != axes.n || ends.n != axes.n || steps.n != axes.n)
        reject_operands(b, node);
    for (int i = 0; i < axes.n; i++) {
        REQUIRE(b, ints_find(axes, axes.v[i]) == i, "an axis is sliced twice");
        dims.v[axes.v[i]] = sliced_dim(b, x->dims[axes.v[i]], starts.v[i], ends.v[i], steps.v[i]);
    }
    set_output(b, node, 0, x->dtype, dims);
}

static const Value *indices_of(Builder *b, const Node *node)
{
    const Value *indices = needed_input(b, node, 1);
    if (indices->dtype != I64 && indices->dtype != I32)
        reject_operands(b, node);
    return indices;
}

void infer_gather(Builder *b, Node *node)
{
    const Value *x = needed_input(b, node, 0);
    int axis = settle_axis(b, node, 0, x->rank);
    Ints dims = ints_joined(b->ctx, ints_part(dims_of(x), 0, axis), dims_of(indices_of(b, node)));
    set_output(b, node, 0, x->dtype,
               ints_joined(b->ctx, dims, ints_part(dims_of(x), axis + 1, x->rank)));
}

void infer_gather_elements(Builder *b, Node *node)
{
    const Value *x = needed_input(b, node, 0);
    settle_axis(b, node, 0, x->rank);
    if (indices_of(b, node)->rank != x->rank)
        reject_operands(b, node);
    set_output(b, node, 0, x->dtype, dims_of(node->inputs.v[1]));
}

void infer_gather_nd(Builder *b, Node *node)
{
    const Value *x = needed_input(b, node, 0);
    const Value *indices = indices_of(b, node);
    int64_t taken = node_int(node, "batch_dims", 0) + static_dim(b, indices, -1);
    if (taken > x->rank || indices->dtype != I64)
        reject_operands(b, node);
    set_output(b, node, 0, x->dtype,
               ints_joined(b->ctx, ints_part(dims_of(indices), 0, indices->rank - 1),
                           ints_part(dims_of(x), (int)taken, x->rank)));
}

void infer_compress(Builder *b, Node *node)
{
    const Value *x = needed_input(b, node, 0);
    Ints dims = any_dims(b, 1);
    if (find_attr(node, "axis")) {
        dims = ints_copy(b->ctx, dims_of(x));
        dims.v[settle_axis(b, node, 0, x->rank)] = ANY_SIZE;
    }
    set_output(b, node, 0, x->dtype, dims);
}

void infer_nonzero(Builder *b, Node *node)
{
    set_output(b, node, 0, I64, INTS(needed_input(b, node, 0)->rank, ANY_SIZE));
}

void infer_top_k(Builder *b, Node *node)
{
    const Value *x = needed_input(b, node, 0);
    int axis = settle_axis(b, node, -1, x->rank);
    Ints k = dims_in(b, needed_input(b, node, 1));
    if (k.n != 1 || (is_known(x->dims[axis]) && k.v[0] > x->dims[axis]))
        reject_operands(b, node);
    Ints dims = ints_copy(b->ctx, dims_of(x));
    dims.v[axis] = k.v[0];
    set_output(b, node, 0, x->dtype, dims);
    set_output(b, node, 1, I64, dims);
}

void infer_expand(Builder *b, Node *node)
{
    const Value *x = needed_input(b, node, 0);
    set_output(b, node, 0, x->dtype,
               broadcast_dims(b, node, dims_of(x), dims_in(b, needed_input(b, node, 1))));
}

void infer_tile(Builder *b, Node *node)
{
    const Value *x = needed_input(b, node, 0);
    Ints dims = dims_in(b, needed_input(b, node, 1));
    if (dims.n != x->rank)
        reject_operands(b, node);
    for (int i = 0; i < dims.n; i++)
        dims.v[i] = dim_product(b, dims.v[i], x->dims[i]);
    set_output(b, node, 0, x->dtype, dims);
}

static Dim padded_dim(Builder *b, Dim size, Element padding)
{
    if (padding.kind == ELEMENT_NUMBER)
        return dim_scaled(b, size, 1, padding.value, 1);
    return padding.kind == ELEMENT_SYMBOL ? dim_sum(b, size, padding.value) : new_symbol(b);
}

void infer_pad(Builder *b, Node *node)
{
    const Value *x = needed_input(b, node, 0);
    Elements pads = sizes_in(b, needed_input(b, node, 1));
    const Value *fill = input_of(node, 2);
    if (pads.n != 2 * x->rank || (fill && fill->dtype != x->dtype))
        reject_operands(b, node);
    Ints dims = any_dims(b, x->rank);
    for (int i = 0; i < x->rank; i++) {
        /* A negative count crops. Grow first, so that no size is negative on the way. */
        int first = pads.v[i].kind == ELEMENT_NUMBER && pads.v[i].value < 0 ? x->rank : 0;
        Dim grown = padded_dim(b, x->dims[i], pads.v[i + first]);
        dims.v[i] = padded_dim(b, grown, pads.v[i + x->rank - first]);
    }
    set_output(b, node, 0, x->dtype, dims);
}
