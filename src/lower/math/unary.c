/* Functions of one tensor, element by element. */
#include "lower/operands.h"

static void lower_real_function(Builder *b, const Op *op)
{
    result(b, op, 0, unary(b, variant(b).op, float_arg(b, op, "x")));
}

static void lower_same_dtype(Builder *b, const Op *op)
{
    result(b, op, 0, unary(b, variant(b).op, arg(b, op, "x")));
}

static void lower_square(Builder *b, const Op *op)
{
    result(b, op, 0, squared(b, arg(b, op, "x")));
}

static void lower_rsqrt(Builder *b, const Op *op)
{
    result(b, op, 0, unary(b, OP_Reciprocal, unary(b, OP_Sqrt, float_arg(b, op, "x"))));
}

enum { BASE_2, BASE_10 };

static void lower_log_to_base(Builder *b, const Op *op)
{
    double log_of_base =
        variant(b).form == BASE_2 ? 0.69314718055994530942 : 2.30258509299404568402;
    result(b, op, 0, over(b, unary(b, OP_Log, float_arg(b, op, "x")), log_of_base));
}

static void lower_near_zero(Builder *b, const Op *op)
{
    Value *x = float_arg(b, op, "x");
    Value *wide = widened(b, x);
    Value *y = variant(b).op == OP_Log ? log_one_plus(b, wide) : exp_minus_one(b, wide);
    result(b, op, 0, cast(b, y, x->dtype));
}

static void lower_logit(Builder *b, const Op *op)
{
    Value *x = float_arg(b, op, "x");
    double eps = arg_float(b, op, "eps", 1e-6F);
    Value *p = eps == 0 ? x : clamped(b, x, eps, eps > 0.5 ? eps : 1 - eps);
    result(b, op, 0, unary(b, OP_Log, divide(b, p, number_minus(b, 1, p))));
}

static void lower_whole_number(Builder *b, const Op *op)
{
    Value *x = arg(b, op, "x");
    if (!is_float(x->dtype))
        x = cast(b, x, declared_dtype(b, op, x->dtype));
    else if (variant(b).op)
        x = unary(b, variant(b).op, x);
    else
        x = mul(b, unary(b, OP_Sign, x), unary(b, OP_Floor, absolute(b, x)));
    result(b, op, 0, x);
}

static Value *nearest_whole(Builder *b, Value *x)
{
    return follows(b, ROUND_GOES_TO_EVEN) ? unary(b, OP_Round, x) : rounded_half_away(b, x);
}

static void lower_round(Builder *b, const Op *op)
{
    Value *x = arg(b, op, "x");
    int64_t decimals = arg_int(b, op, "decimals", 0);
    REQUIRE(b, decimals > -309 && decimals < 309, "decimals is out of range");
    double unit = 1;
    for (int64_t i = max_int(decimals, -decimals); i > 0; i--)
        unit *= 10;
    if (is_float(x->dtype) && decimals < 0)
        x = times(b, nearest_whole(b, over(b, x, unit)), unit);
    else if (is_float(x->dtype))
        x = decimals ? over(b, nearest_whole(b, times(b, x, unit)), unit) : nearest_whole(b, x);
    result(b, op, 0, x);
}

static void lower_cast(Builder *b, const Op *op)
{
    DType dtype = arg_dtype(b, op, "dtype", NO_DTYPE);
    REQUIRE(b, dtype != NO_DTYPE && !is_complex(dtype), "dtype is not a real type");
    result(b, op, 0, cast(b, arg(b, op, "x"), dtype));
}

/* Paddle first converts both numbers to the tensor's type, even an integer one. */
static void lower_scale(Builder *b, const Op *op)
{
    Value *x = arg(b, op, "x");
    Value *scale = arg_scalar(b, op, "scale", x->dtype, 1);
    Value *bias = arg_scalar(b, op, "bias", x->dtype, 0);
    bool bias_last = arg_bool(b, op, "bias_after_scale", true);
    bool is_bool = x->dtype == BOOL;
    if (!bias_last && !is_all(b, bias, 0))
        x = binary(b, is_bool ? OP_Or : OP_Add, x, bias);
    if (!is_all(b, scale, 1))
        x = binary(b, is_bool ? OP_And : OP_Mul, x, scale);
    if (bias_last && !is_all(b, bias, 0))
        x = binary(b, is_bool ? OP_Or : OP_Add, x, bias);
    result(b, op, 0, x);
}

static void lower_increment(Builder *b, const Op *op)
{
    result(b, op, 0, plus(b, arg(b, op, "x"), arg_float(b, op, "value", 1)));
}

static void lower_clip(Builder *b, const Op *op)
{
    Value *x = arg(b, op, "x");
    Value *low = arg_scalar(b, op, "min", x->dtype, dtype_lowest(x->dtype));
    Value *high = arg_scalar(b, op, "max", x->dtype, dtype_highest(x->dtype));
    if (x->dtype == I64)
        result(b, op, 0, extreme(b, OP_Min, extreme(b, OP_Max, x, low), high));
    else
        result(b, op, 0, clip(b, x, low, high));
}

const Lowering unary_lowerings[] = {
    {lower_real_function, "acos(x)", .variant.op = OP_Acos},
    {lower_real_function, "acosh(x)", .variant.op = OP_Acosh},
    {lower_real_function, "asin(x)", .variant.op = OP_Asin},
    {lower_real_function, "asinh(x)", .variant.op = OP_Asinh},
    {lower_real_function, "atan(x)", .variant.op = OP_Atan},
    {lower_real_function, "atanh(x)", .variant.op = OP_Atanh},
    {lower_real_function, "cos(x)", .variant.op = OP_Cos},
    {lower_real_function, "cosh(x)", .variant.op = OP_Cosh},
    {lower_real_function, "erf(x)", .variant.op = OP_Erf},
    {lower_real_function, "exp(x)", .variant.op = OP_Exp},
    {lower_real_function, "log(x)", .variant.op = OP_Log},
    {lower_real_function, "reciprocal(x)", .variant.op = OP_Reciprocal},
    {lower_real_function, "sigmoid(x)", .variant.op = OP_Sigmoid},
    {lower_real_function, "sin(x)", .variant.op = OP_Sin},
    {lower_real_function, "sinh(x)", .variant.op = OP_Sinh},
    {lower_real_function, "softsign(x)", .variant.op = OP_Softsign},
    {lower_real_function, "sqrt(x)", .variant.op = OP_Sqrt},
    {lower_real_function, "tan(x)", .variant.op = OP_Tan},
    {lower_real_function, "tanh(x)", .variant.op = OP_Tanh},
    {lower_same_dtype, "abs(x)", .variant.op = OP_Abs},
    {lower_same_dtype, "relu(x)", .variant.op = OP_Relu},
    {lower_same_dtype, "sign(x)", .variant.op = OP_Sign},
    {lower_square, "square(x)"},
    {lower_rsqrt, "rsqrt(x)"},
    {lower_log_to_base, "log2(x)", .variant.form = BASE_2},
    {lower_log_to_base, "log10(x)", .variant.form = BASE_10},
    {lower_near_zero, "expm1(x)", .variant.op = OP_Exp},
    {lower_near_zero, "log1p(x)", .variant.op = OP_Log},
    {lower_logit, "logit(x)"},
    {lower_whole_number, "ceil(x)", .variant.op = OP_Ceil},
    {lower_whole_number, "floor(x)", .variant.op = OP_Floor},
    {lower_whole_number, .pir = "rint(x)", .variant.op = OP_Round},
    {lower_whole_number, "trunc(x)"},
    {lower_round, "round(x)"},
    {lower_cast, .pir = "cast(x)", .legacy = "cast(dtype=out_dtype)", .ignore = "in_dtype"},
    {lower_scale, .pir = "scale(x, scale)", .legacy = "scale(scale=ScaleTensor|scale)",
     .sizes = SIZES_AS_DIVISOR},
    {lower_increment, .pir = "increment(x)", .legacy = "increment(value=step)"},
    {lower_clip, .pir = "clip(x, min, max)", .legacy = "clip(min=Min|min, max=Max|max)"},
    {0},
};
