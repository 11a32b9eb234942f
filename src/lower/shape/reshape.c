/* Operators that keep the elements and change or tell the shape. */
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

/* A 0 keeps the size of its axis, except that Paddle 3 takes it as 0 for an empty tensor. */
static void lower_reshape(Builder *b, const Op *op)
{
    Value *x = arg(b, op, "x");
    Value *shape = arg_vector(b, op, "shape");
    bool is_literal = !is_legacy(op) && ints_find(dims_of(x), 0) >= 0 && !may_be_below(b, shape, 0);
    result(b, op, 0, (is_literal ? reshape_exactly : reshape)(b, x, shape));
}

/* Our size for the axis, or else the one that the file declares. Negative when neither is known. */
static Dim expected_dim(const Var *var, const Value *x, int axis)
{
    bool is_declared = var && var->has_shape && var->dims.n == x->rank;
    return is_known(x->dims[axis]) || !is_declared ? x->dims[axis] : var->dims.v[axis];
}

/* Paddle passes over a named axis whose size is not 1. A graph has fixed ranks, so an unknown size
 * counts as 1 where its axis is named, and as more where no axis is. */
static void lower_squeeze(Builder *b, const Op *op)
{
    Value *x = arg(b, op, "x");
    const Var *var = arg_var(b, op, "x");
    Ints named = arg_axes(b, op, "axis", x);
    Ints axes = {0};
    for (int axis = 0; axis < x->rank; axis++) {
        Dim dim = expected_dim(var, x, axis);
        if (named.n ? ints_find(named, axis) >= 0 && (dim == 1 || !is_known(dim)) : dim == 1)
            PUSH(b->ctx, axes, axis);
        else if (!named.n && !is_known(dim))
            diagnose(b->ctx, CODE_RUN_TIME_LIMIT, "a dynamic axis stays, even when its size is 1");
    }
    result(b, op, 0, squeeze(b, x, axes));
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
     .legacy = "reshape|reshape2(x, shape=ShapeTensor|Shape|shape)", .ignore = "inplace"},
    {lower_squeeze, .pir = "squeeze(x, axis)", .legacy = "squeeze|squeeze2(x, axis=axes)"},
    {lower_unsqueeze, .pir = "unsqueeze(x, axis)",
     .legacy = "unsqueeze|unsqueeze2(x, axis=AxesTensorList|AxesTensor|axes)"},
    {lower_flatten, .pir = "flatten(x)", .legacy = "flatten_contiguous_range(x)"},
    {lower_flatten_to_matrix, .legacy = "flatten|flatten2(x)"},
    {lower_transpose, .pir = "transpose(x)", .legacy = "transpose|transpose2(x, perm=axis)",
     .ignore = "data_format"},
    {0},
};
