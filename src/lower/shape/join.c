/* Operators that join tensors or take one apart. */
#include "lower/sizes.h"

static Values some_tensors(Builder *b, const Op *op)
{
    Values parts = arg_list(b, op, "x");
    REQUIRE(b, parts.n > 0, "the list of tensors is empty");
    return parts;
}

static void lower_concat(Builder *b, const Op *op)
{
    Values parts = some_tensors(b, op);
    result(b, op, 0, concat(b, parts, arg_axis(b, op, "axis", parts.v[0]->rank, 0)));
}

static void lower_stack(Builder *b, const Op *op)
{
    Values parts = some_tensors(b, op);
    result(b, op, 0, stack(b, parts, arg_axis(b, op, "axis", parts.v[0]->rank + 1, 0)));
}

static int part_count(Builder *b, const Op *op)
{
    int count = result_vars(b, op, 0).n;
    REQUIRE(b, count > 0, "it has no results");
    return count;
}

/* One section may be -1, for the rest. */
static void lower_split(Builder *b, const Op *op)
{
    Value *x = arg(b, op, "x");
    int axis = arg_axis(b, op, "axis", x->rank, 0);
    Value *sections = arg_vector(b, op, "sections");
    if (dim_at(b, sections, 0) == 0) {
        result_list(b, op, 0, split_evenly(b, x, axis, part_count(b, op)));
        return;
    }
    Value *taken = plus(b, reduce(b, OP_ReduceSum, sections, INTS(0), false), 1);
    Value *rest = sub(b, size_of(b, x, axis), taken);
    result_list(b, op, 0, split(b, x, axis, or_else(b, sections, rest)));
}

static void lower_unstack(Builder *b, const Op *op)
{
    Value *x = arg(b, op, "x");
    int axis = arg_axis(b, op, "axis", x->rank, 0);
    Values parts = split(b, x, axis, repeated(b, 1, part_count(b, op)));
    for (int i = 0; i < parts.n; i++)
        parts.v[i] = squeeze(b, parts.v[i], INTS(axis));
    result_list(b, op, 0, parts);
}

/* Joins or adds the same columns of each matrix. */
static void lower_partial(Builder *b, const Op *op)
{
    Values inputs = some_tensors(b, op);
    int64_t start = arg_int(b, op, "start_index", 0);
    int64_t length = arg_int(b, op, "length", -1);
    REQUIRE(b, start > -FAR_BOUND && start < FAR_BOUND && length < FAR_BOUND,
            "the columns are out of range");
    int64_t end = length < 0 || (start < 0 && start + length >= 0) ? INT64_MAX : start + length;
    Values parts = {0};
    for (int i = 0; i < inputs.n; i++)
        PUSH(b->ctx, parts, slice_axis(b, of_rank(b, inputs.v[i], 2), 1, start, end));
    Value *whole = variant(b).op == OP_Concat ? concat(b, parts, 1) : parts.v[0];
    for (int i = 1; i < parts.n && variant(b).op == OP_Add; i++)
        whole = add(b, whole, parts.v[i]);
    result(b, op, 0, whole);
}

const Lowering join_lowerings[] = {
    {lower_concat, .pir = "concat(x, axis)", .legacy = "concat(x, axis=AxisTensor|axis)"},
    {lower_stack, .pir = "stack(x)", .legacy = "stack(x) Y"},
    {lower_split, .pir = "split(x, sections, axis)",
     .legacy = "split(x, sections=SectionsTensorList|sections, axis=AxisTensor|axis)",
     .ignore = "num"},
    {lower_split, .pir = "split_with_num(x, axis)", .ignore = "num"},
    {lower_unstack, .pir = "unstack(x)", .legacy = "unstack(x) Y", .ignore = "num"},
    {lower_unstack, .both = "unbind(x)"},
    {lower_partial, .both = "partial_concat(x)", .variant.op = OP_Concat},
    {lower_partial, .both = "partial_sum(x)", .variant.op = OP_Add},
    {0},
};
