/* Operators that write elements by index or by mask. */
#include <math.h>

#include "lower/sizes.h"

/* Left open: an index that an overwrite names twice. The runtime picks the update that wins. Why:
 * Neither Paddle nor ONNX defines it. */
/* Without `overwrite`, a row that is named becomes the sum of its updates. */
static void lower_scatter(Builder *b, const Op *op)
{
    Value *x = arg(b, op, "x");
    Value *index = as_vector(b, arg(b, op, "index"));
    Value *updates = with_exact_rank(b, arg(b, op, "updates"), x->rank);
    if (is_known(index->dims[0]) && dim_at(b, updates, 0) > index->dims[0])
        updates = slice_axis(b, updates, 0, 0, index->dims[0]);
    bool overwrite = arg_bool(b, op, "overwrite", true);
    x = scatter_slices(b, x, index, overwrite ? updates : full_like(b, updates, 0), 0, "none");
    result(b, op, 0, overwrite ? x : scatter_slices(b, x, index, updates, 0, "add"));
}

static void lower_scatter_nd_add(Builder *b, const Op *op)
{
    Value *x = arg(b, op, "x");
    Value *index = arg(b, op, "index");
    Value *updates = arg(b, op, "updates");
    if (static_dim(b, index, -1) > 0) {
        result(b, op, 0, scatter_nd(b, x, index, updates, "add"));
        return;
    }
    /* An index of no coordinates names the whole tensor. */
    Ints listed = ints_range(b->ctx, 0, index->rank - 1);
    result(b, op, 0, add(b, x, reduce(b, OP_ReduceSum, updates, listed, false)));
}

static void lower_index_add(Builder *b, const Op *op)
{
    Value *x = arg(b, op, "x");
    Value *index = as_vector(b, arg(b, op, "index"));
    int axis = arg_axis(b, op, "axis", x->rank, 0);
    result(b, op, 0, scatter_slices(b, x, index, arg(b, op, "add_value"), axis, "add"));
}

/* An index tensor for each leading axis. A mask stands for the coordinates where it is true. */
static Values coordinates_of(Builder *b, Values indices)
{
    Values coordinates = {0};
    for (int i = 0; i < indices.n; i++) {
        Value *index = indices.v[i];
        if (index->dtype != BOOL)
            PUSH(b->ctx, coordinates, cast(b, index, I64));
        else if (index->rank == 0)
            REFUSE(b, "a 0-D mask is supported only alone, with one value to assign");
        Value *rows = index->dtype == BOOL ? nonzero(b, index) : NULL;
        for (int axis = 0; rows && axis < index->rank; axis++)
            PUSH(b->ctx, coordinates, pick(b, rows, 0, axis));
    }
    return broadcast_all(b, coordinates);
}

static void lower_index_put(Builder *b, const Op *op)
{
    Value *x = arg(b, op, "x");
    Values indices = arg_list(b, op, "indices");
    Value *value = cast(b, arg(b, op, "value"), x->dtype);
    bool accumulate = arg_bool(b, op, "accumulate", false);
    if (indices.n == 1 && indices.v[0]->dtype == BOOL && element_count(value) == 1 && !accumulate) {
        Value *mask = indices.v[0];
        REQUIRE(b, mask->rank <= x->rank, "the mask has too many axes");
        mask = unsqueeze(b, mask, ints_range(b->ctx, mask->rank, x->rank));
        result(b, op, 0, where(b, mask, as_scalar(b, value), x));
        return;
    }
    Values coordinates = coordinates_of(b, indices);
    REQUIRE(b, coordinates.n <= x->rank, "there are too many indices");
    Value *shape = SHAPE(b, shape_of(b, coordinates.v[0]), sizes_of(b, x, coordinates.n, x->rank));
    Value *updates = expand(b, with_exact_rank(b, value, length_of(b, shape)), shape);
    Value *index = stack(b, coordinates, coordinates.v[0]->rank);
    result(b, op, 0, scatter_nd(b, x, index, updates, accumulate ? "add" : "none"));
}

enum { ASSIGN, MEAN };
#define REDUCTIONS "assign|mean|add|mul|multiply|amin|amax"
static const struct {
    const char *name;
    double neutral;
} reductions[] = {
    {"none", 0}, {"add", 0},        {"add", 0},         {"mul", 1},
    {"mul", 1},  {"min", INFINITY}, {"max", -INFINITY},
};

/* Divides each sum by its number of terms. An element that no index names has one. */
static Value *mean_of_sums(Builder *b, Value *sums, Value *index, int axis, bool include_self)
{
    Value *ones = full(b, shape_of(b, index), scalar_like(b, sums, 1));
    Value *counts = scatter_elements(b, full_like(b, sums, include_self), index, ones, axis, "add");
    return divide(b, sums, maximum(b, counts, scalar_like(b, sums, 1)));
}

static void lower_put_along_axis(Builder *b, const Op *op)
{
    Value *x = arg(b, op, "x");
    Value *index = arg(b, op, "index");
    Value *values = of_rank(b, arg(b, op, "value"), index->rank);
    int axis = arg_axis(b, op, "axis", x->rank, 0);
    int reduction = arg_choice(b, op, "reduce", REDUCTIONS);
    bool include_self = arg_bool(b, op, "include_self", true);
    if (!same_shape(values, index))
        values = slice(b, values, repeated(b, 0, index->rank), shape_of(b, index),
                       int_vector(b, ints_range(b->ctx, 0, index->rank)), NULL);
    double neutral = reductions[reduction].neutral;
    /* Paddle's minimum and maximum neither take a NaN nor replace one. ONNX leaves that open. */
    bool keeps_nan = isinf(neutral) && is_float(x->dtype);
    if (keeps_nan)
        values = where(b, unary(b, OP_IsNaN, values), scalar_like(b, values, neutral), values);
    if (!include_self && reduction != ASSIGN) {
        /* Any of an element's own updates leaves its minimum or maximum as it is. */
        Value *start = isinf(neutral) ? values : full_like(b, values, neutral);
        x = scatter_elements(b, x, index, start, axis, "none");
    }
    Value *reduced = scatter_elements(b, x, index, values, axis, reductions[reduction].name);
    x = keeps_nan ? where(b, unary(b, OP_IsNaN, x), x, reduced) : reduced;
    result(b, op, 0, reduction == MEAN ? mean_of_sums(b, x, index, axis, include_self) : x);
}

const Lowering scatter_lowerings[] = {
    {lower_scatter, .pir = "scatter(x, index, updates)",
     .legacy = "scatter(x, index=Ids, updates)"},
    {lower_scatter_nd_add, .both = "scatter_nd_add(x, index, updates)"},
    {lower_index_add, .both = "index_add(x, index, add_value)"},
    {lower_index_put, .pir = "index_put(x, indices, value)",
     .legacy = "index_put(x, indices, value) out"},
    {lower_put_along_axis, .pir = "put_along_axis(x, index, value)",
     .legacy = "put_along_axis(x=Input, index, value, axis=Axis, reduce=Reduce, "
               "include_self=Include_self) Result"},
    {0},
};
