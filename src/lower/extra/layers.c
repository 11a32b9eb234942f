/* Layers that are a few steps of arithmetic. */
#include "lower/extra/extra.h"

enum { MOST_POWER_ITERATIONS = 100 };

static Value *summed_rows(Builder *b, Value *x)
{
    return reduce(b, OP_ReduceSum, x, INTS(-1), false);
}

static Value *normalized(Builder *b, Value *vector, double epsilon)
{
    Value *length = unary(b, OP_Sqrt, summed_rows(b, squared(b, vector)));
    return divide(b, vector, plus(b, length, epsilon));
}

/* Divides a weight by its largest singular value, as power iteration estimates it. */
static void lower_spectral_norm(Builder *b, const Op *op)
{
    Value *weight = arg(b, op, "weight");
    Value *u = as_vector(b, arg(b, op, "u"));
    Value *v = as_vector(b, arg(b, op, "v"));
    int64_t iterations = arg_int(b, op, "power_iters", 1);
    double epsilon = arg_float(b, op, "eps", 1e-12);
    if (iterations > MOST_POWER_ITERATIONS)
        REFUSE(b, "power_iters is above %d", MOST_POWER_ITERATIONS);
    Value *rows = move_axis(b, weight, arg_axis(b, op, "dim", weight->rank, 0), 0);
    Value *matrix = reshape_to(b, rows, INTS(0, -1));
    for (int64_t i = 0; i < iterations; i++) {
        v = normalized(b, matmul(b, u, matrix), epsilon);
        u = normalized(b, matmul(b, matrix, v), epsilon);
    }
    result(b, op, 0, divide(b, weight, summed_rows(b, mul(b, u, matmul(b, matrix, v)))));
}

/* out[n, k] = x[n] . weight[k] . y[n] + bias[k] */
static void lower_bilinear(Builder *b, const Op *op)
{
    Value *left = matmul(b, of_rank(b, arg(b, op, "x"), 2), of_rank(b, arg(b, op, "weight"), 3));
    Value *out = swap_axes(b, summed_rows(b, mul(b, left, arg(b, op, "y"))), 0, 1);
    Value *bias = optional_arg(b, op, "bias");
    result(b, op, 0, bias ? add(b, out, bias) : out);
}

static void lower_baddbmm(Builder *b, const Op *op)
{
    Value *product = matmul(b, arg(b, op, "x"), arg(b, op, "y"));
    Value *start = times(b, arg(b, op, "input"), arg_float(b, op, "beta", 1));
    result(b, op, 0, add(b, times(b, product, arg_float(b, op, "alpha", 1)), start));
}

static void lower_swiglu(Builder *b, const Op *op)
{
    Value *x = arg(b, op, "x");
    Value *y = optional_arg(b, op, "y");
    Values pair = y ? kept(b, VALUES(x, y)) : split_evenly(b, x, -1, 2);
    result(b, op, 0, mul(b, mul(b, pair.v[0], unary(b, OP_Sigmoid, pair.v[0])), pair.v[1]));
}

static void lower_rrelu(Builder *b, const Op *op)
{
    if (!arg_bool(b, op, "is_test", false))
        REFUSE(b, "it is in training mode");
    double slope = (arg_float(b, op, "lower", 1.0 / 8) + arg_float(b, op, "upper", 1.0 / 3)) / 2;
    Value *x = arg(b, op, "x");
    result(b, op, 0, where(b, is_below(b, x, 0), times(b, x, slope), x));
}

static void lower_label_smooth(Builder *b, const Op *op)
{
    Value *x = arg(b, op, "x");
    Value *prior = optional_arg(b, op, "prior_dist");
    double epsilon = arg_float(b, op, "epsilon", 0);
    Value *floor =
        prior ? times(b, as_vector(b, prior), epsilon)
              : divide(b, scalar_like(b, x, epsilon), cast(b, size_of(b, x, -1), x->dtype));
    result(b, op, 0, add(b, times(b, x, 1 - epsilon), floor));
}

/* Row i comes from the input that index[i] names. */
static void lower_multiplex(Builder *b, const Op *op)
{
    Value *all = stack(b, arg_list(b, op, "inputs"), 0);
    Value *index = cast(b, as_vector(b, arg(b, op, "index")), I64);
    Value *rows = add(b, mul(b, index, size_of(b, all, 1)), iota(b, size_of(b, index, 0)));
    result(b, op, 0, gather(b, merge_axes(b, all, 0, 2), rows, 0));
}

/* The first two columns count views and clicks, and become their logarithms or are dropped. */
static void lower_cvm(Builder *b, const Op *op)
{
    Value *x = of_rank(b, arg(b, op, "x"), 2);
    Value *y = slice_axis(b, x, 1, 2, INT64_MAX);
    if (arg_bool(b, op, "use_cvm", true)) {
        Value *logs = unary(b, OP_Log, plus(b, slice_axis(b, x, 1, 0, 2), 1));
        Value *views = slice_axis(b, logs, 1, 0, 1);
        y = concat(b, VALUES(views, sub(b, slice_axis(b, logs, 1, 1, 2), views), y), 1);
    }
    result(b, op, 0, y);
}

static void lower_multi_dot(Builder *b, const Op *op)
{
    Values factors = arg_list(b, op, "x");
    REQUIRE(b, factors.n, "it has no operands");
    Value *product = factors.v[0];
    for (int i = 1; i < factors.n; i++)
        product = matmul(b, product, factors.v[i]);
    result(b, op, 0, product);
}

const Lowering layer_lowerings[] = {
    {lower_spectral_norm, "spectral_norm(weight, u, v)"},
    {lower_bilinear, .pir = "bilinear(x, y, weight, bias)", .legacy = "bilinear_tensor_product()"},
    {lower_baddbmm, .pir = "baddbmm(input, x, y)"},
    {lower_swiglu, .pir = "swiglu(x, y)"},
    {lower_rrelu, "rrelu(x)"},
    {lower_label_smooth, "label_smooth(x, prior_dist)"},
    {lower_multiplex, .pir = "multiplex(inputs, index)",
     .legacy = "multiplex(inputs=X, index=Ids)"},
    {lower_cvm, .pir = "cvm(x, cvm)", .legacy = "cvm(x) Y", .ignore = "cvm CVM"},
    {lower_multi_dot, "multi_dot(x)"},
    {0},
};
