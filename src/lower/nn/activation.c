/* Activation functions that have parameters or take more than one node. */
#include "lower/nn/nn.h"
#include "lower/operands.h"

/* From here on, softplus(x) and x differ by less than float32 can show. */
enum { SOFTPLUS_IS_LINEAR = 17 };

/* A constant that later kernels no longer read from the file. */
static double once_adjustable(Builder *b, const Op *op, const char *name, double usual,
                              ReleaseRule is_fixed)
{
    double given = arg_float(b, op, name, usual);
    return given == usual || follows(b, is_fixed) ? usual : given;
}

static void activate(Builder *b, const Op *op, OnnxOp function, Attrs attrs)
{
    result(b, op, 0, emit(b, function, VALUES(arg(b, op, "x")), attrs));
}

static void lower_with_alpha(Builder *b, const Op *op)
{
    double alpha = arg_float(b, op, "alpha", variant(b).op == OP_LeakyRelu ? 0.02F : 1);
    activate(b, op, variant(b).op, ATTRS(attr_float("alpha", alpha)));
}

static void lower_selu(Builder *b, const Op *op)
{
    activate(b, op, OP_Selu,
             ATTRS(attr_float("alpha", arg_float(b, op, "alpha", 1.6732632423543772F)),
                   attr_float("gamma", arg_float(b, op, "scale", 1.0507009873554805F))));
}

static void lower_gelu(Builder *b, const Op *op)
{
    bool approximate = arg_bool(b, op, "approximate", false);
    activate(b, op, OP_Gelu, approximate ? ATTRS(attr_string("approximate", "tanh")) : NO_ATTRS);
}

static void lower_hardsigmoid(Builder *b, const Op *op)
{
    activate(b, op, OP_HardSigmoid,
             ATTRS(attr_float("alpha", arg_float(b, op, "slope", 0.2F)),
                   attr_float("beta", arg_float(b, op, "offset", 0.5))));
}

static void lower_hardswish(Builder *b, const Op *op)
{
    double threshold = once_adjustable(b, op, "threshold", 6, HARD_SWISH_IS_FIXED);
    double scale = once_adjustable(b, op, "scale", 6, HARD_SWISH_IS_FIXED);
    double offset = once_adjustable(b, op, "offset", 3, HARD_SWISH_IS_FIXED);
    Value *x = arg(b, op, "x");
    if (threshold == 6 && scale == 6 && offset == 3)
        x = unary(b, OP_HardSwish, x);
    else
        x = over(b, mul(b, clamped(b, plus(b, x, offset), 0, threshold), x), scale);
    result(b, op, 0, x);
}

static void lower_relu6(Builder *b, const Op *op)
{
    result(b, op, 0,
           clamped(b, arg(b, op, "x"), 0, once_adjustable(b, op, "threshold", 6, RELU6_IS_FIXED)));
}

static void lower_hardtanh(Builder *b, const Op *op)
{
    double low = arg_float(b, op, "t_min", 0);
    result(b, op, 0, clamped(b, arg(b, op, "x"), low, arg_float(b, op, "t_max", 24)));
}

static void lower_swish(Builder *b, const Op *op)
{
    Value *x = arg(b, op, "x");
    Value *gate =
        unary(b, OP_Sigmoid, times(b, x, once_adjustable(b, op, "beta", 1, SWISH_IS_FIXED)));
    result(b, op, 0, mul(b, x, gate));
}

static Value *softplus(Builder *b, Value *x, double beta, double threshold)
{
    Value *steep = times(b, x, beta);
    Value *smooth = unary(b, OP_Softplus, steep);
    if (beta != 1)
        smooth = over(b, smooth, beta);
    if (threshold >= SOFTPLUS_IS_LINEAR)
        return smooth;
    return where(b, is_above(b, steep, threshold), x, smooth);
}

static void lower_softplus(Builder *b, const Op *op)
{
    double beta = arg_float(b, op, "beta", 1);
    result(b, op, 0, softplus(b, arg(b, op, "x"), beta, arg_float(b, op, "threshold", 20)));
}

static void lower_soft_relu(Builder *b, const Op *op)
{
    double bound = arg_float(b, op, "threshold", 40);
    result(b, op, 0, unary(b, OP_Softplus, clamped(b, arg(b, op, "x"), -bound, bound)));
}

static void lower_mish(Builder *b, const Op *op)
{
    Value *x = arg(b, op, "x");
    double threshold = arg_float(b, op, "lambda", 20);
    if (threshold >= SOFTPLUS_IS_LINEAR)
        x = unary(b, OP_Mish, x);
    else
        x = mul(b, x, unary(b, OP_Tanh, softplus(b, x, 1, threshold)));
    result(b, op, 0, x);
}

static void lower_logsigmoid(Builder *b, const Op *op)
{
    result(b, op, 0, negated(b, unary(b, OP_Softplus, negated(b, arg(b, op, "x")))));
}

static void lower_stanh(Builder *b, const Op *op)
{
    Value *inner = times(b, arg(b, op, "x"), arg_float(b, op, "scale_a", 0.67F));
    result(b, op, 0, times(b, unary(b, OP_Tanh, inner), arg_float(b, op, "scale_b", 1.7159F)));
}

static void lower_tanh_shrink(Builder *b, const Op *op)
{
    Value *x = arg(b, op, "x");
    result(b, op, 0, sub(b, x, unary(b, OP_Tanh, x)));
}

/* ONNX's Shrink drops an element on the threshold. */
static void lower_hardshrink(Builder *b, const Op *op)
{
    Value *x = arg(b, op, "x");
    double threshold = arg_float(b, op, "threshold", 0.5);
    if (!follows(b, HARDSHRINK_KEEPS_THRESHOLD))
        activate(b, op, OP_Shrink, ATTRS(attr_float("lambd", threshold)));
    else
        result(b, op, 0, where(b, is_below(b, absolute(b, x), threshold), scalar_like(b, x, 0), x));
}

static void lower_softshrink(Builder *b, const Op *op)
{
    double threshold = arg_float(b, op, "threshold", 0.5);
    REQUIRE(b, threshold >= 0, "the threshold is negative");
    activate(b, op, OP_Shrink,
             ATTRS(attr_float("bias", threshold), attr_float("lambd", threshold)));
}

static void lower_thresholded_relu(Builder *b, const Op *op)
{
    Value *x = arg(b, op, "x");
    double threshold = arg_float(b, op, "threshold", 1);
    double value = arg_float(b, op, "value", 0);
    if (value == 0)
        activate(b, op, OP_ThresholdedRelu, ATTRS(attr_float("alpha", threshold)));
    else
        result(b, op, 0, where(b, is_above(b, x, threshold), x, scalar_like(b, x, value)));
}

static void lower_prelu(Builder *b, const Op *op)
{
    enum { ALL, CHANNEL, ELEMENT };
    Value *x = arg(b, op, "x");
    Value *slope = cast(b, arg(b, op, "alpha"), x->dtype);
    int mode = arg_choice(b, op, "mode", "all|channel|element");
    int channel_axis = is_channels_last(b, op) ? -1 : 1;
    if (mode == ELEMENT)
        slope = reshape(b, slope, sizes_of(b, x, x->rank > 0, x->rank));
    else if (mode == CHANNEL)
        slope = along_axis(b, as_vector(b, slope), channel_axis, x->rank);
    else
        slope = x->rank == 0 ? as_scalar(b, slope) : as_vector(b, slope);
    result(b, op, 0, binary(b, OP_PRelu, x, slope));
}

static void lower_maxout(Builder *b, const Op *op)
{
    Value *x = arg(b, op, "x");
    int axis = axis_index(b, arg_int(b, op, "axis", 1), x->rank);
    int64_t groups = arg_positive(b, op, "groups", 0);
    Value *shape = SHAPE(b, repeated(b, 0, axis), over(b, size_of(b, x, axis), (double)groups),
                         int_scalar(b, groups), sizes_of(b, x, axis + 1, x->rank));
    result(b, op, 0, reduce(b, OP_ReduceMax, reshape(b, x, shape), INTS(axis + 1), false));
}

static void lower_swiglu(Builder *b, const Op *op)
{
    Value *x = arg(b, op, "x");
    Value *y = optional_arg(b, op, "y");
    Values pair = y ? clone_values(b, VALUES(x, y)) : split_evenly(b, x, -1, 2);
    result(b, op, 0, mul(b, mul(b, pair.v[0], unary(b, OP_Sigmoid, pair.v[0])), pair.v[1]));
}

const Lowering activation_lowerings[] = {
    {lower_with_alpha, "celu(x)", .variant.op = OP_Celu},
    {lower_with_alpha, "elu(x)", .variant.op = OP_Elu},
    {lower_with_alpha, "leaky_relu(x, alpha=negative_slope|alpha)", .variant.op = OP_LeakyRelu},
    {lower_selu, "selu(x)"},
    {lower_gelu, "gelu(x)"},
    {lower_hardsigmoid, .pir = "hardsigmoid(x)", .legacy = "hard_sigmoid(x)"},
    {lower_hardswish, .pir = "hardswish(x)", .legacy = "hard_swish(x)"},
    {lower_relu6, "relu6(x)"},
    {lower_hardtanh, .pir = "hardtanh(x)", .legacy = "brelu(x)"},
    {lower_swish, "swish|silu(x)"},
    {lower_softplus, "softplus(x)"},
    {lower_soft_relu, .legacy = "soft_relu(x)"},
    {lower_mish, "mish(x, lambda=lambda|threshold)"},
    {lower_logsigmoid, "logsigmoid(x)"},
    {lower_stanh, "stanh(x)"},
    {lower_tanh_shrink, "tanh_shrink(x)"},
    {lower_hardshrink, .pir = "hardshrink(x)", .legacy = "hard_shrink(x)"},
    {lower_softshrink, "softshrink(x, threshold=threshold|lambda)"},
    {lower_thresholded_relu, "thresholded_relu(x)"},
    {lower_prelu, .both = "prelu(x, alpha)"},
    {lower_maxout, .both = "maxout(x)"},
    {lower_swiglu, .pir = "swiglu(x, y)"},
    {0},
};
