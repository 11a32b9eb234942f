/* Operators that read or write a window of a tensor. */
#include "lower/sizes.h"

enum { READING, WRITING };

/* The bounds are vectors with an item for each of `axes`, and follow ONNX's rules. */
typedef struct {
    Ints axes;
    Ints dropped; /* the axes that an integer indexes */
    Value *starts;
    Value *ends;
    Value *steps;
} Window;

static Value *replace_where(Builder *b, Value *condition, int64_t number, Value *bound)
{
    return is_all(b, condition, 0) ? bound : where(b, condition, int_scalar(b, number), bound);
}

static Value *is_before_first(Builder *b, Value *bound, Value *size)
{
    if (!may_be_below(b, bound, -1))
        return scalar(b, BOOL, 0);
    return less(b, bound, number_minus(b, 0, size));
}

/* The end that makes ONNX walk backwards over the elements that Paddle does. */
static Value *backward_end(Builder *b, Value *start, Value *end, Value *size)
{
    if (follows(b, BACKWARD_SLICE_IS_PYTHONS)) {
        /* The betas of Paddle 3.0 still wrote -1, which takes nothing in the release. */
        Value *is_minus_one = with_number(b, OP_Equal, end, -1);
        if (!is_all(b, is_minus_one, 0) && !follows(b, BACKWARD_END_IS_LITERAL))
            end = replace_where(b, is_minus_one, INT64_MIN, end);
        /* Both of these take nothing. ONNX Runtime would read the largest end as the first element,
         * and move a start from before that element onto it. */
        end =
            replace_where(b, with_number(b, OP_GreaterOrEqual, end, FAR_BOUND), FAR_BOUND - 1, end);
        return replace_where(b, is_before_first(b, start, size), 0, end);
    }
    /* Before Paddle 3, -1 is the way to include the first element. Paddle 3 writes the least int32,
     * and may give its file an older version or none. */
    Value *is_open =
        logical_or(b, with_number(b, OP_Equal, end, -1), with_number(b, OP_Equal, end, INT32_MIN));
    if (variant(b).form == READING)
        end = replace_where(b, is_before_first(b, end, size), 0, end);
    return replace_where(b, is_open, INT64_MIN, end);
}

static Value *onnx_end(Builder *b, Value *x, const Window *window, int i, Value *end)
{
    int64_t axis = window->axes.v[i];
    Value *step = item_of(b, window->steps, i);
    if (may_be_below(b, step, 0)) {
        Value *start = item_of(b, window->starts, i);
        Value *backward = backward_end(b, start, end, size_of(b, x, axis));
        return step->contents ? backward
                              : where(b, with_number(b, OP_Less, step, 0), backward, end);
    }
    /* The index -1 comes as the bounds -1 and 0. */
    if (variant(b).form == READING && ints_find(window->dropped, axis) >= 0)
        return replace_where(b, logical_not(b, cast(b, end, BOOL)), INT64_MAX, end);
    return end;
}

static Window window_of(Builder *b, const Op *op, Value *x)
{
    Window window = {.axes = arg_axes(b, op, "axes", x)};
    window.dropped = arg_axes(b, op, "decrease_axis", x);
    window.starts = arg_vector(b, op, "starts");
    window.ends = arg_vector(b, op, "ends");
    window.steps =
        has_arg(b, op, "steps") ? arg_vector(b, op, "steps") : repeated(b, 1, window.axes.n);
    REQUIRE(b, window.axes.n <= x->rank, "an axis is named twice");
    Values ends = {0};
    bool changed = false;
    for (int i = 0; i < window.axes.n; i++) {
        Value *end = item_of(b, window.ends, i);
        PUSH(b->ctx, ends, onnx_end(b, x, &window, i, end));
        changed |= ends.v[i] != end;
    }
    if (changed)
        window.ends = join_sizes(b, ends);
    return window;
}

/* Whether the window is x[i], with a start that needs no clamping. */
static bool is_one_index(Builder *b, const Window *window)
{
    int64_t start = 0;
    int64_t end = 0;
    if (window->axes.n != 1 || !ints_equal(window->axes, window->dropped) ||
        !is_all(b, window->steps, 1))
        return false;
    if (!known_int(b, window->starts, &start) || start >= -1)
        return true;
    return known_int(b, window->ends, &end) && end == start + 1;
}

/* Left open: an empty slice with a step and an integer index, from Paddle 2. It is empty, as in
 * Paddle 3. Why: Paddle 2 drops the empty axis too, which leaves a shape with no memory behind it,
 * and stops when that is read. */
static void lower_slice(Builder *b, const Op *op)
{
    Value *x = arg(b, op, "x");
    Window window = window_of(b, op, x);
    if (is_one_index(b, &window)) {
        result(b, op, 0, gather_signed(b, x, as_scalar(b, window.starts), window.axes.v[0]));
        return;
    }

    if (window.axes.n)
        x = slice(b, x, window.starts, window.ends, int_vector(b, window.axes), window.steps);
    result(b, op, 0, squeeze(b, x, window.dropped));
}

/* A size of -1 takes the rest of its axis. */
static void lower_crop(Builder *b, const Op *op)
{
    Value *x = arg(b, op, "x");
    Value *model = optional_arg(b, op, "y");
    Value *shape = arg_vector(b, op, "shape");
    Value *starts =
        has_arg(b, op, "offsets") ? arg_vector(b, op, "offsets") : repeated(b, 0, x->rank);
    Value *sizes = model ? shape_of(b, model) : or_else(b, shape, int_scalar(b, FAR_BOUND));
    Value *axes = int_vector(b, ints_range(b->ctx, 0, x->rank));
    result(b, op, 0, slice(b, x, starts, add(b, starts, sizes), axes, NULL));
}

/* Puts `part` between what comes before and after it. */
static Value *splice(Builder *b, Value *x, int axis, Value *start, Value *end, Value *part)
{
    int64_t first = 0;
    int64_t last = 0;
    bool knows_first = known_int(b, start, &first);
    bool knows_last = known_int(b, end, &last);
    Value *head = slice_between(b, x, axis, NULL, start);
    /* Bounds in the wrong order would give some elements to both the head and the tail. */
    if (!knows_first || !knows_last || first > last || (first < 0) != (last < 0))
        end = add(b, size_of(b, head, axis), size_of(b, part, axis));
    Values parts = {0};
    if (!knows_first || first != 0)
        PUSH(b->ctx, parts, head);
    PUSH(b->ctx, parts, part);
    if (!knows_last || last < FAR_BOUND)
        PUSH(b->ctx, parts, slice_between(b, x, axis, end, NULL));
    return assume_dim(concat(b, parts, axis), axis, x->dims[axis]);
}

/* Cuts out the window's axes from the `i`th on, one at a time, and puts each cut back changed. */
static Value *write_window(Builder *b, Value *x, const Window *window, int i, Value *value)
{
    if (i == window->axes.n)
        return same_shape(value, x) ? value : expand(b, value, shape_of(b, x));
    int axis = (int)window->axes.v[i];
    Value *start = slice_axis(b, window->starts, 0, i, i + 1);
    Value *end = slice_axis(b, window->ends, 0, i, i + 1);
    Value *step = slice_axis(b, window->steps, 0, i, i + 1);
    Value *cut = slice(b, x, start, end, VECTOR(b, axis), step);
    Value *part = write_window(b, cut, window, i + 1, value);
    if (is_all(b, step, 1))
        return splice(b, x, axis, start, end, part);
    Value *indices = slice(b, iota(b, size_of(b, x, axis)), start, end, VECTOR(b, 0), step);
    return scatter_slices(b, x, indices, part, axis, "none");
}

static Value *assigned_value(Builder *b, const Op *op, DType dtype)
{
    const Attribute *numbers = arg_attribute(b, op, "values");
    Ints dims = arg_ints(b, op, "shape", NO_INTS);
    if (!numbers)
        return cast(b, arg(b, op, "values"), dtype);
    if (numbers->kind == ATTRIBUTE_INTS)
        return reshape_to(b, int_tensor(b, dtype, INTS(numbers->ints.n), numbers->ints), dims);
    return reshape_to(b, float_vector(b, dtype, arg_floats(b, op, "values", NO_FLOATS)), dims);
}

/* The value broadcasts to the window as Python sees it: without the dropped axes, and with those
 * that None adds. This gives it the axes of the tensor instead. */
static Value *align_value(Builder *b, Value *value, int rank, Ints dropped, Ints none_axes)
{
    Ints added = {0};
    int seen_rank = 0;
    for (int axis = 0; axis <= rank; axis++) {
        while (added.n < none_axes.n && (axis == rank || none_axes.v[added.n] <= axis))
            PUSH(b->ctx, added, seen_rank++);
        seen_rank += axis < rank && ints_find(dropped, axis) < 0;
    }
    value = squeeze(b, with_broadcast_rank(b, value, seen_rank), added);
    return unsqueeze(b, value, dropped);
}

static void lower_set_value(Builder *b, const Op *op)
{
    Value *x = arg(b, op, "x");
    Window window = window_of(b, op, x);
    Ints none_axes = arg_ints(b, op, "none_axes", NO_INTS);
    Value *value = assigned_value(b, op, x->dtype);
    value = align_value(b, value, x->rank, window.dropped, none_axes);
    result(b, op, 0, write_window(b, x, &window, 0, value));
}

const Lowering slice_lowerings[] = {
    {lower_slice, .pir = "slice(x, starts, ends)", .ignore = "infer_flags",
     .sizes = SIZES_AS_BOUNDS},
    {lower_slice, .pir = "strided_slice(x, starts, ends, steps)",
     .legacy =
         "slice|strided_slice(x=Input, starts=StartsTensor|StartsTensorList|starts, "
         "ends=EndsTensor|EndsTensorList|ends, steps=StridesTensor|StridesTensorList|strides)",
     .ignore = "infer_flags", .sizes = SIZES_AS_BOUNDS},
    {lower_crop, .pir = "crop(x, shape, offsets)",
     .legacy = "crop|crop_tensor(x, y, shape=ShapeTensor|Shape|shape, "
               "offsets=OffsetsTensor|Offsets|offsets)"},
    {lower_set_value, .pir = "set_value(x, starts, ends, steps, decrease_axis=decrease_axes)",
     .legacy =
         "set_value(x=Input, starts=StartsTensorList|starts, ends=EndsTensorList|ends, "
         "steps=StepsTensorList|steps, decrease_axis=decrease_axes, values=ValueTensor|values|"
         "fp32_values|fp64_values|fp16_values|int32_values|int64_values|bool_values)",
     .ignore = "dtype", .variant.form = WRITING, .sizes = SIZES_AS_BOUNDS},
    {lower_set_value,
     .pir = "set_value_with_tensor(x, values, starts, ends, steps, decrease_axis=decrease_axes)",
     .variant.form = WRITING, .sizes = SIZES_AS_BOUNDS},
    {0},
};
