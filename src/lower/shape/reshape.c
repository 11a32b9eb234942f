/* Operators that keep the elements and change or tell the shape. */
#include "ir/infer/infer.h"
#include "lower/sizes.h"

static void lower_assign(Builder *b, const Op *op)
{
    result(b, op, 0, arg(b, op, "x"));
}

static void lower_shape(Builder *b, const Op *op)
{
    result(b, op, 0, cast(b, shape_of(b, arg(b, op, "input")), variant(b).dtype));
}

static void lower_numel(Builder *b, const Op *op)
{
    result(b, op, 0, unary(b, OP_Size, arg(b, op, "x")));
}

static void lower_is_empty(Builder *b, const Op *op)
{
    result(b, op, 0, logical_not(b, cast(b, unary(b, OP_Size, arg(b, op, "x")), BOOL)));
}

/* Whether ONNX's reading of a 0, as the size that the axis has, can differ from a literal one on an
 * empty tensor, or leave a -1 undecided. */
static bool zero_is_ambiguous(Builder *b, Value *x, Value *shape, int axis)
{
    Element size = elements_of(b, shape).v[axis];
    if (size.kind == ELEMENT_NUMBER && size.value)
        return false;
    bool is_own = axis < x->rank && size.kind != ELEMENT_UNKNOWN &&
                  (size.kind == ELEMENT_NUMBER || size.value == x->dims[axis]);
    if (!is_own)
        return true;
    if (is_known(x->dims[axis]) && x->dims[axis])
        return element_count(x) == 0; /* Paddle itself declares the size that it has */
    for (int other = 0; other < x->rank && size.kind == ELEMENT_NUMBER; other++)
        if (other != axis && may_be_empty(b, x, other))
            return true;
    return may_be_empty(b, x, axis) && may_be_below(b, shape, 0);
}

/* The shape in which 0 means 0, with the sizes that it keeps written out unless `x` is empty. */
static Value *literal_shape(Builder *b, Value *x, Value *shape)
{
    Value *is_filled = cast(b, cast(b, unary(b, OP_Size, x), BOOL), I64);
    Values sizes = {0};
    for (int axis = 0; axis < length_of(b, shape); axis++) {
        Value *size = item_of(b, shape, axis);
        if (axis < x->rank && is_known(x->dims[axis]) && is_all(b, size, 0)) {
            size = size_of(b, x, axis);
        } else if (axis < x->rank && !size->elements && !size->is_size) {
            Value *keeps = cast(b, with_number(b, OP_Equal, size, 0), I64);
            if (is_all(b, keeps, 1))
                size = mul(b, size_of(b, x, axis), is_filled);
            else if (!is_all(b, keeps, 0))
                size = add(b, size, mul(b, mul(b, size_of(b, x, axis), is_filled), keeps));
        }
        PUSH(b->ctx, sizes, size);
    }
    return join_sizes(b, sizes);
}

/* Left open: an empty input. The result is Paddle's or the run stops, except for an image without
 * rows or columns, and for the other sizes of a result that is empty too. Why: Paddle's kernels
 * leave such results unset, or contradict its own shape inference, and runtimes' layers reject
 * them. */
/* A 0 keeps the size of its axis, except that Paddle 3 takes it as 0 for an empty tensor, and gives
 * a -1 beside it what the other axes leave (ValidateShape in phi/infermeta/unary.cc). */
static void lower_reshape(Builder *b, const Op *op)
{
    Value *x = arg(b, op, "x");
    Value *shape = arg_vector(b, op, "shape");
    bool is_empty = false;
    bool is_ambiguous = false;
    for (int axis = 0; axis < x->rank; axis++)
        is_empty |= may_be_empty(b, x, axis);
    for (int axis = 0; is_empty && axis < length_of(b, shape); axis++)
        is_ambiguous |= zero_is_ambiguous(b, x, shape, axis);
    if (!is_ambiguous || !follows(b, EMPTY_RESHAPE_IS_LITERAL)) {
        result(b, op, 0, reshape(b, x, shape));
        return;
    }
    bool is_surely_empty = element_count(x) == 0;
    const Value *usual = is_surely_empty ? NULL : reshape(b, x, shape);
    Value *y = reshape_exactly(b, x, is_surely_empty ? shape : literal_shape(b, x, shape));
    for (int axis = 0; usual && axis < y->rank; axis++)
        if (is_known(usual->dims[axis]))
            assume_dim(y, axis, usual->dims[axis]);
    result(b, op, 0, y);
}

/* Paddle inserts the axes one after the other, so each is a position in the tensor as the earlier
 * ones have left it (phi/kernels/funcs/unsqueeze.h). */
static void lower_unsqueeze(Builder *b, const Op *op)
{
    Value *x = arg(b, op, "x");
    Ints axes = arg_ints(b, op, "axis", NO_INTS);
    length_of(b, int_vector(b, axes));
    for (int i = 0; i < axes.n; i++) {
        axes.v[i] = axis_index(b, axes.v[i], x->rank + i + 1);
        for (int earlier = 0; earlier < i; earlier++)
            axes.v[earlier] += axes.v[earlier] >= axes.v[i];
    }
    result(b, op, 0, unsqueeze(b, x, axes));
}

static void lower_flatten(Builder *b, const Op *op)
{
    Value *x = arg(b, op, "x");
    int first = arg_axis(b, op, "start_axis", x->rank, 1);
    int last = arg_axis(b, op, "stop_axis", x->rank, 1);
    REQUIRE(b, first <= last, "start_axis comes after stop_axis");
    result(b, op, 0, x->rank ? merge_axes(b, x, first, last + 1) : as_vector(b, x));
}

static void lower_flatten_to_matrix(Builder *b, const Op *op)
{
    Value *x = arg(b, op, "x");
    int64_t axis = arg_int(b, op, "axis", 1);
    REQUIRE(b, axis >= 0 && axis <= x->rank, "the axis is out of range");
    result(b, op, 0, emit(b, OP_Flatten, VALUES(x), ATTRS(attr_int("axis", axis))));
}

static void lower_transpose(Builder *b, const Op *op)
{
    Value *x = arg(b, op, "x");
    Ints permutation = arg_axes(b, op, "perm", x);
    result(b, op, 0, x->rank ? transpose(b, x, permutation) : x);
}

const Lowering reshape_lowerings[] = {
    {lower_assign, .both = "assign|share_data|memcpy|memcpy_d2h|memcpy_h2d(x)",
     .ignore = "dst_place_type"},
    {lower_assign, .pir = "assign_out_(x, output)", .ignore = "output"},
    {lower_assign, .pir = "print(x)", .legacy = "print(x=In)",
     .ignore = "first_n message summarize print_tensor_name print_tensor_type print_tensor_shape "
               "print_tensor_layout print_tensor_lod print_phase is_forward"},
    {lower_shape, .both = "shape(input)", .variant.dtype = I32},
    {lower_shape, .pir = "shape64(input)", .variant.dtype = I64},
    {lower_numel, .pir = "numel(x)", .legacy = "size(x=Input)"},
    {lower_is_empty, .both = "is_empty(x)"},
    {lower_reshape, .pir = "reshape(x, shape)",
     .legacy = "reshape|reshape2(x, shape=ShapeTensor|Shape|shape)", .ignore = "inplace",
     .sizes = SIZES_REGROUPED},
    {lower_unsqueeze, .pir = "unsqueeze(x, axis)",
     .legacy = "unsqueeze|unsqueeze2(x, axis=AxesTensorList|AxesTensor|axes)"},
    {lower_flatten, .pir = "flatten(x)", .legacy = "flatten_contiguous_range(x)"},
    {lower_flatten_to_matrix, .legacy = "flatten|flatten2(x)"},
    {lower_transpose, .pir = "transpose(x)", .legacy = "transpose|transpose2(x, perm=axis)",
     .ignore = "data_format"},
    {0},
};
