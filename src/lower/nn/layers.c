/* Layers with weights or features of their own, each a few steps of arithmetic. */
#include "lower/operands.h"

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

const Lowering layer_lowerings[] = {
    {lower_spectral_norm, "spectral_norm(weight, u, v)"},
    {lower_bilinear, .pir = "bilinear(x, y, weight, bias)", .legacy = "bilinear_tensor_product()"},
    {lower_cvm, .pir = "cvm(x, cvm)", .legacy = "cvm(x) Y", .ignore = "cvm CVM"},
    {0},
};
