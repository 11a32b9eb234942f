/* The operators on tensor arrays. */
#include "lower/control/paths.h"

static Array *arg_array(Builder *b, const Op *op)
{
    const Var *var = arg_var(b, op, "array");
    REQUIRE(b, var, "it needs an array");
    Value *value = passed_value(b, var);
    if (is_placeholder(b, value))
        return array_of_list(b, NO_VALUES);
    REQUIRE(b, as_array(value), "%s is not an array", var->name);
    return as_array(value);
}

static Value *arg_index(Builder *b, const Op *op, const char *name)
{
    REQUIRE(b, has_arg(b, op, name), "it needs the argument %s", name);
    return arg_scalar(b, op, name, I64, 0);
}

static void result_array(Builder *b, const Op *op, int index, Array *array)
{
    Vars vars = result_vars(b, op, index);
    REQUIRE(b, vars.n == 1 && vars.v[0]->kind == VAR_ARRAY, "its result is not an array");
    bind_var(b, vars.v[0], &array->handle);
}

/* A loop's body first sees an empty array as such, where a condition may guard the reading. */
static void result_item(Builder *b, const Op *op, int index, Array *array, Value *position)
{
    Vars vars = result_vars(b, op, index);
    if (array->elements || array->items.n)
        result(b, op, index, array_item(b, array, position));
    else if (vars.n == 1)
        result(b, op, index, filler(b, vars.v[0]->dtype, vars.v[0]->dims));
}

/* Counts a negative index from the end, and stops at 0. */
static Value *from_start(Builder *b, Array *array, Value *index)
{
    Value *zero = int_scalar(b, 0);
    Value *is_negative = cast(b, less(b, index, zero), I64);
    if (is_all(b, is_negative, 0))
        return index;
    return maximum(b, add(b, index, mul(b, is_negative, array_length(b, array))), zero);
}

static void lower_create_array(Builder *b, const Op *op)
{
    result_array(b, op, 0, array_of_list(b, NO_VALUES));
}

static void lower_create_array_like(Builder *b, const Op *op)
{
    const Array *like = arg_array(b, op);
    double number = arg_float(b, op, "val", 0);
    Values items = clone_values(b, like->items);
    for (int i = 0; i < items.n; i++)
        items.v[i] = items.v[i] ? full_like(b, items.v[i], number) : NULL;
    result_array(b, op, 0,
                 like->elements ? array_of_parts(b, like->type,
                                                 full_like(b, like->elements, number), like->table)
                                : array_of_list(b, items));
}

static void lower_assign_array(Builder *b, const Op *op)
{
    result_array(b, op, 0, arg_array(b, op));
}

static void lower_array_length(Builder *b, const Op *op)
{
    result(b, op, 0, as_vector(b, array_length(b, arg_array(b, op))));
}

static void lower_array_read(Builder *b, const Op *op)
{
    result_item(b, op, 0, arg_array(b, op), arg_index(b, op, "i"));
}

static void lower_array_write(Builder *b, const Op *op)
{
    Array *array = arg_array(b, op);
    result_array(b, op, 0, array_with_item(b, array, arg_index(b, op, "i"), arg(b, op, "x")));
}

static void lower_array_pop(Builder *b, const Op *op)
{
    Array *array = arg_array(b, op);
    int64_t given = arg_int(b, op, "index", -1);
    Value *index = from_start(b, array, int_scalar(b, given));
    Array *rest = array_part(b, array, NULL, index);
    if (given != -1)
        rest = arrays_joined(b, rest, array_part(b, array, plus(b, index, 1), NULL));
    result_array(b, op, 0, rest);
    result_item(b, op, 1, array, index);
}

/* Gives one item, or where its result is an array, a run of them. */
static void lower_slice_array(Builder *b, const Op *op)
{
    Array *array = arg_array(b, op);
    Value *given_start = item_of(b, arg_vector(b, op, "starts"), 0);
    Value *start = from_start(b, array, given_start);
    Vars out = result_vars(b, op, 0);
    if (out.n != 1 || out.v[0]->kind != VAR_ARRAY) {
        result_item(b, op, 0, array, start);
        return;
    }
    /* [-1:0] is how Paddle writes the last item. */
    Value *end = from_start(b, array, item_of(b, arg_vector(b, op, "ends"), 0));
    Value *is_last =
        logical_and(b, equal(b, given_start, int_scalar(b, -1)), equal(b, end, int_scalar(b, 0)));
    result_array(b, op, 0, array_part(b, array, start, where(b, is_last, plus(b, start, 1), end)));
}

static int item_rank(Builder *b, const Array *array)
{
    ItemType type = item_type(b, array);
    REQUIRE(b, type.dtype, "the array has no items");
    return type.dims.n;
}

static void lower_array_to_tensor(Builder *b, const Op *op)
{
    Array *array = arg_array(b, op);
    int rank = item_rank(b, array);
    bool stacks = arg_bool(b, op, "use_stack", false);
    int axis = axis_index(b, arg_int(b, op, "axis", 0), rank + stacks);
    REQUIRE(b, rank + stacks > 0, "0-D tensors cannot be concatenated");
    result(b, op, 0, stacks ? array_stacked(b, array, axis) : array_concatenated(b, array, axis));
    if (!wants_result(b, op, 1))
        return;
    if (axis == rank || arg_int(b, op, "axis", 0) < 0)
        REFUSE(b, "Paddle leaves the items' sizes undefined along this axis");
    result(b, op, 1, cast(b, item_sizes(b, array, axis), I32));
}

const Lowering array_lowerings[] = {
    {lower_create_array, .pir = "create_array()", .ignore = "dtype"},
    {lower_create_array_like, .pir = "create_array_like(array)"},
    {lower_assign_array, .pir = "assign_array(array)"},
    {lower_assign_array, .legacy = "assign(array=X)", .for_array = true},
    {lower_array_length, .pir = "array_length(array)", .legacy = "lod_array_length(array=X)"},
    {lower_array_read, .pir = "array_read(array, i)", .legacy = "read_from_array(array=X, i)"},
    {lower_array_write, .pir = "array_write_(array, x, i)",
     .legacy = "write_to_array(array=Previous, x, i)"},
    {lower_array_pop, .pir = "array_pop(array)"},
    {lower_slice_array, .pir = "slice_array(array, starts, ends)"},
    {lower_slice_array, .pir = "slice_array_dense(array, starts)"},
    {lower_slice_array,
     .legacy = "slice(array=Input, starts=StartsTensor|StartsTensorList|starts, "
               "ends=EndsTensor|EndsTensorList|ends)",
     .ignore = "axes decrease_axis infer_flags starts ends", .for_array = true},
    {lower_array_to_tensor, .pir = "array_to_tensor(array)",
     .legacy = "tensor_array_to_tensor(array=X) Out OutIndex"},
    {0},
};
