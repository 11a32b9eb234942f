/* Operators that reduce along axes. */
#include <math.h>

#include "lower/operands.h"
#include "lower/reduce/exact.h"

static Ints every_axis(Builder *b, const Value *x)
{
    return ints_range(b->ctx, 0, x->rank);
}

/* Run-time axes. Few opsets take them, so a tensor is reshaped to [before, axis, after]. */

/* For each axis of `x`, how it compares with the scalar `axis`, which may be negative. */
static Value *compare_axes(Builder *b, OnnxOp comparison, const Value *x, Value *axis)
{
    Value *from_start = with_number(b, OP_Mod, axis, x->rank);
    return binary(b, comparison, int_vector(b, every_axis(b, x)), from_start);
}

Value *around_axis(Builder *b, Value *x, Value *axis)
{
    static const OnnxOp parts[] = {OP_Less, OP_Equal, OP_Greater};
    Values sizes = {0};
    for (int i = 0; i < COUNT_OF(parts); i++) {
        Value *is_inside = compare_axes(b, parts[i], x, axis);
        Value *factors = where(b, is_inside, shape_of(b, x), int_scalar(b, 1));
        PUSH(b->ctx, sizes, reduce(b, OP_ReduceProd, factors, INTS(0), true));
    }
    return reshape_exactly(b, x, join_sizes(b, sizes));
}

typedef Value *(*Reducer)(Builder *b, OnnxOp op, Value *x, Ints axes, bool keep_dims);

static Value *reduce_at_run_time(Builder *b, Reducer reducer, Value *x, Value *axes, bool keep_dims)
{
    int64_t count = static_dim(b, axes, 0);
    if (x->rank == 0)
        return reducer(b, variant(b).op, as_vector(b, x), INTS(0), false);
    REQUIRE(b, count <= x->rank, "there are more axes than the tensor has");
    Value *is_reduced = NULL;
    for (int i = 0; i < count; i++) {
        Value *axis = item_of(b, axes, i);
        Value *is_axis = compare_axes(b, OP_Equal, x, axis);
        Value *shape = where(b, is_axis, int_scalar(b, 1), shape_of(b, x));
        x = reshape_exactly(b, reducer(b, variant(b).op, around_axis(b, x, axis), INTS(1), true),
                            shape);
        is_reduced = is_reduced ? logical_or(b, is_reduced, is_axis) : is_axis;
    }
    if (keep_dims || !is_reduced)
        return x;
    if (count == x->rank)
        return as_scalar(b, x);
    Value *scores = cast(b, logical_not(b, is_reduced), F32);
    Value *remaining = top_k(b, scores, VECTOR(b, x->rank - count), 0, true).v[1];
    return reshape_exactly(b, x, gather(b, shape_of(b, x), remaining, 0));
}

/* Each axis once, in order. None means all. */
static Ints reduced_axes(Builder *b, Ints given, const Value *x)
{
    if (given.n == 0 || x->rank == 0)
        return every_axis(b, x);
    given = axis_indices(b, given, x->rank);
    Ints axes = {0};
    for (int axis = 0; axis < x->rank; axis++)
        if (ints_find(given, axis) >= 0)
            PUSH(b->ctx, axes, axis);
    return axes;
}

static Value *reduced_as_asked(Builder *b, const Op *op, Reducer reducer, Value *x)
{
    bool keep_dims = arg_bool(b, op, "keepdim", false);
    bool lacks_axis = is_legacy(op) && !has_arg(b, op, "axis") && !arg_attribute(b, op, "axis");
    Value *axes = lacks_axis ? VECTOR(b, 0) : arg_vector(b, op, "axis");
    Ints known = NO_INTS;
    if (arg_bool(b, op, "reduce_all", false) || element_count(axes) == 0 ||
        known_ints(b, axes, &known))
        return reducer(b, variant(b).op, x, reduced_axes(b, known, x), keep_dims);
    return reduce_at_run_time(b, reducer, x, axes, keep_dims);
}

static void lower_reduce(Builder *b, const Op *op)
{
    result(b, op, 0, reduced_as_asked(b, op, reduce, arg(b, op, "x")));
}

static void lower_product(Builder *b, const Op *op)
{
    result(b, op, 0, reduced_as_asked(b, op, exact_product, arg(b, op, "x")));
}

/* Large int64 are looked up by position, for the same reason as in `extreme`. */
static Value *reduce_to_extreme(Builder *b, OnnxOp op, Value *x, Ints axes, bool keep_dims)
{
    if (x->dtype != I64 || x->elements || x->contents)
        return extreme_or_nan(b, op, x, axes, keep_dims);
    for (int i = 0; i < axes.n; i++) {
        Value *at = arg_extreme(b, op == OP_ReduceMax ? OP_ArgMax : OP_ArgMin, x, axes.v[i], true);
        x = gather_elements(b, x, at, axes.v[i]);
    }
    return keep_dims ? x : squeeze(b, x, axes);
}

static void lower_extreme(Builder *b, const Op *op)
{
    result(b, op, 0, reduced_as_asked(b, op, reduce_to_extreme, arg(b, op, "x")));
}

/* Whether int32 sums to int64 depends on the release, so the file's word counts. */
static void lower_sum(Builder *b, const Op *op)
{
    Value *x = arg(b, op, "x");
    DType usual = x->dtype == BOOL ? I64 : x->dtype == I32 ? declared_dtype(b, op, I64) : x->dtype;
    result(b, op, 0,
           reduced_as_asked(b, op, exact_sum, cast(b, x, arg_dtype(b, op, "dtype", usual))));
}

Value *any_or_all(Builder *b, OnnxOp op, Value *x, Ints axes, bool keep_dims)
{
    /* Of no elements, the sum is false and the minimum true. */
    OnnxOp reduction = op == OP_Or ? OP_ReduceSum : OP_ReduceMin;
    return cast(b, reduce(b, reduction, cast(b, x, I32), axes, keep_dims), BOOL);
}

static void lower_any_or_all(Builder *b, const Op *op)
{
    result(b, op, 0, reduced_as_asked(b, op, any_or_all, cast(b, arg(b, op, "x"), BOOL)));
}

/* Paddle 3 averages integers in float32. */
static void lower_mean(Builder *b, const Op *op)
{
    Value *x = arg(b, op, "x");
    Value *summed = is_legacy(op) ? x : float_arg(b, op, "x");
    result(
        b, op, 0,
        cast(b, reduced_as_asked(b, op, is_legacy(op) ? reduce : mean_or_nan, summed), x->dtype));
}

enum { VARIANCE, DEVIATION };

/* Only GPU builds of Paddle 3.3 write these. */
static void lower_variance(Builder *b, const Op *op)
{
    Value *input = arg(b, op, "x");
    Value *x = widened(b, input);
    Ints axes = reduced_axes(b, arg_ints(b, op, "axis", NO_INTS), x);
    Value *offsets = sub(b, x, reduce(b, OP_ReduceMean, x, axes, true));
    Value *y =
        reduce(b, OP_ReduceSum, squared(b, offsets), axes, arg_bool(b, op, "keepdim", false));
    Value *count = int_scalar(b, 1);
    for (int i = 0; i < axes.n; i++)
        count = mul(b, count, size_of(b, x, axes.v[i]));
    Value *freedom = plus(b, cast(b, count, x->dtype), -arg_float(b, op, "correction", 1));
    Value *infinite_or_nan = times(b, cast(b, count, x->dtype), INFINITY); /* NaN of no elements */
    y = divide(b, y, where(b, is_above(b, freedom, 0), freedom, infinite_or_nan));
    result(b, op, 0,
           cast(b, variant(b).form == DEVIATION ? unary(b, OP_Sqrt, y) : y, input->dtype));
}

static void lower_mean_all(Builder *b, const Op *op)
{
    Value *x = arg(b, op, "x");
    result(b, op, 0, mean_or_nan(b, OP_ReduceMean, x, every_axis(b, x), false));
}

static Value *p_norm(Builder *b, Value *x, double p, Ints axes, bool keep_dims)
{
    if (p == 0)
        return reduce(b, OP_ReduceSum, cast(b, cast(b, x, BOOL), x->dtype), axes, keep_dims);
    if (axes.n == 0)
        return absolute(b, x);
    if (p == 1 || p == 2)
        return reduce(b, p == 1 ? OP_ReduceL1 : OP_ReduceL2, x, axes, keep_dims);
    if (isinf(p))
        return reduce(b, p > 0 ? OP_ReduceMax : OP_ReduceMin, absolute(b, x), axes, keep_dims);
    Value *powers = with_number(b, OP_Pow, absolute(b, x), p);
    return with_number(b, OP_Pow, reduce(b, OP_ReduceSum, powers, axes, keep_dims), 1 / p);
}

static Value *euclidean_norm(Builder *b, OnnxOp op, Value *x, Ints axes, bool keep_dims)
{
    (void)op;
    return p_norm(b, x, 2, axes, keep_dims);
}

static void lower_frobenius_norm(Builder *b, const Op *op)
{
    result(b, op, 0, reduced_as_asked(b, op, euclidean_norm, arg(b, op, "x")));
}

static void lower_p_norm(Builder *b, const Op *op)
{
    Value *x = arg(b, op, "x");
    int64_t axis = arg_int(b, op, "axis", -1);
    bool is_whole = arg_bool(b, op, "asvector", false) || x->rank == 0;
    Ints axes = is_whole ? every_axis(b, x) : INTS(axis_index(b, axis, x->rank));
    double p = arg_float(b, op, "porder", 2);
    result(b, op, 0, p_norm(b, x, p, axes, arg_bool(b, op, "keepdim", false)));
}

static void lower_dist(Builder *b, const Op *op)
{
    Value *difference = sub(b, arg(b, op, "x"), arg(b, op, "y"));
    double p = arg_float(b, op, "p", 2);
    Value *norm = p_norm(b, difference, p, every_axis(b, difference), false);
    if (p < 0 || isinf(p)) /* dist_kernel.cc gives 0 for empty tensors */
        norm = where(b, is_above(b, size_product(b, difference, 0, difference->rank), 0), norm,
                     scalar_like(b, norm, 0));
    result(b, op, 0, norm);
}

static void lower_norm(Builder *b, const Op *op)
{
    Value *x = arg(b, op, "x");
    Ints axes = INTS(axis_index(b, arg_int(b, op, "axis", 1), x->rank));
    Value *squares = reduce(b, OP_ReduceSum, squared(b, x), axes, true);
    Value *norm = unary(b, OP_Sqrt, plus(b, squares, arg_float(b, op, "epsilon", 1e-10F)));
    result(b, op, 0, divide(b, x, norm));
    result(b, op, 1, norm);
}

static void lower_renorm(Builder *b, const Op *op)
{
    Value *x = arg(b, op, "x");
    int axis = arg_axis(b, op, "axis", x->rank, -1);
    Ints others = {0};
    for (int i = 0; i < x->rank; i++)
        if (i != axis)
            PUSH(b->ctx, others, i);
    Value *norm = p_norm(b, x, arg_float(b, op, "p", 2), others, true);
    Value *limit = scalar_like(b, x, arg_float(b, op, "max_norm", 1));
    result(b, op, 0, where(b, greater(b, norm, limit), mul(b, x, divide(b, limit, norm)), x));
}

/* Sums over the axes along which `target` would broadcast to `x`. */
static void lower_reduce_as(Builder *b, const Op *op)
{
    Value *x = arg(b, op, "x");
    Value *target = arg(b, op, "target");
    REQUIRE(b, target->rank <= x->rank, "the operands have too few axes");
    x = cast(b, x, x->dtype == I32 || x->dtype == BOOL ? I64 : x->dtype);
    x = reduce(b, OP_ReduceSum, x, ints_range(b->ctx, 0, x->rank - target->rank), false);
    for (int axis = 0; axis < x->rank; axis++) {
        Dim wanted = target->dims[axis];
        if (wanted == x->dims[axis] || wanted > 1)
            continue;
        Value *sum = reduce(b, OP_ReduceSum, x, INTS(axis), true);
        Value *size = size_of(b, target, axis);
        Value *either = where(b, with_number(b, OP_Equal, size, 1), sum, x);
        x = wanted == 1 ? sum
                        : slice_between(b, concat(b, VALUES(either, sum), axis), axis, NULL, size);
    }
    result(b, op, 0, cast(b, x, declared_dtype(b, op, x->dtype)));
}

static Value *position_of_extreme(Builder *b, OnnxOp op, Value *x, Ints axes, bool keep_dims)
{
    return arg_extreme(b, op, x, axes.v[0], keep_dims);
}

static void lower_arg_extreme(Builder *b, const Op *op)
{
    Value *x = arg(b, op, "x");
    Value *axis = arg_scalar(b, op, "axis", I64, -1);
    bool keep_dims = arg_bool(b, op, "keepdims", false);
    /* Paddle passes over NaN here, and runtimes stop at it. */
    if (minds_nan(x))
        x = where(b, unary(b, OP_IsNaN, x),
                  scalar_like(b, x, variant(b).op == OP_ArgMax ? -INFINITY : INFINITY), x);
    int64_t known;
    if (arg_bool(b, op, "flatten", false) || x->rank == 0) {
        /* Up to Paddle 2.4 the result is [1], whatever is asked. */
        int rank = keep_dims && declared_rank(b, op) != 1 ? x->rank : 0;
        x = with_rank(b, arg_extreme(b, variant(b).op, as_vector(b, x), 0, false), rank);
    } else if (known_int(b, axis, &known)) {
        op->origin->counts_from_last = known < 0;
        x = arg_extreme(b, variant(b).op, x, known, keep_dims);
    } else {
        x = reduce_at_run_time(b, position_of_extreme, x, as_vector(b, axis), keep_dims);
    }
    result(b, op, 0, cast(b, x, arg_dtype(b, op, "dtype", I64)));
}

#define REDUCTION(function, pir_signature, legacy_names, choice)                                   \
    {                                                                                              \
        function, .pir = (pir_signature),                                                          \
                  .legacy = legacy_names "(axis=AxisTensor|AxisTensorList|dim, keepdim=keep_dim, " \
                                         "dtype=out_dtype)",                                       \
                  .ignore = "in_dtype out_dtype", .variant.op = (choice)                           \
    }

const Lowering reduction_lowerings[] = {
    REDUCTION(lower_sum, "sum(x, axis)", "reduce_sum", OP_ReduceSum),
    REDUCTION(lower_mean, "mean(x, axis)", "reduce_mean", OP_ReduceMean),
    REDUCTION(lower_extreme, "max(x, axis)", "reduce_max", OP_ReduceMax),
    REDUCTION(lower_extreme, "min(x, axis)", "reduce_min", OP_ReduceMin),
    REDUCTION(lower_extreme, "amax(x)", "reduce_amax|amax", OP_ReduceMax),
    REDUCTION(lower_extreme, "amin(x)", "reduce_amin|amin", OP_ReduceMin),
    REDUCTION(lower_product, "prod(x, axis, keepdim=keepdim|keep_dim)", "reduce_prod",
              OP_ReduceProd),
    REDUCTION(lower_any_or_all, "all(x)", "reduce_all", OP_And),
    REDUCTION(lower_any_or_all, "any(x)", "reduce_any", OP_Or),
    REDUCTION(lower_frobenius_norm, "frobenius_norm(x, axis, keepdim=keep_dim)", "frobenius_norm",
              0),
    {lower_reduce, "logsumexp(x)", .variant.op = OP_ReduceLogSumExp},
    {lower_variance, .pir = "var(x)", .ignore = "unbiased"},
    {lower_variance, .pir = "std(x)", .ignore = "unbiased", .variant.form = DEVIATION},
    {lower_mean_all, .pir = "mean_all(x)", .legacy = "mean(x)"},
    {lower_p_norm, "p_norm(x)", .ignore = "epsilon"},
    {lower_renorm, "renorm(x)"},
    {lower_reduce_as, .pir = "reduce_as(x, target)"},
    {lower_dist, "dist(x, y)"},
    {lower_norm, .pir = "norm(x)", .legacy = "norm(x) Out Norm"},
    {lower_arg_extreme, .pir = "argmax(x, axis)", .legacy = "arg_max(x)", .variant.op = OP_ArgMax},
    {lower_arg_extreme, .pir = "argmin(x, axis)", .legacy = "arg_min(x)", .variant.op = OP_ArgMin},
    {0},
};
