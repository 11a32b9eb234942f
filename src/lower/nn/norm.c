/* Normalizations. */
#include <math.h>

#include "lower/nn/nn.h"

static double arg_epsilon(Builder *b, const Op *op)
{
    return arg_float(b, op, "epsilon", 1e-5F);
}

/* An optional parameter in the dtype of `x` and in that shape, or else `neutral` all over. */
static Value *arg_parameter(Builder *b, const Op *op, const char *name, Value *x, Value *shape,
                            double neutral)
{
    Value *parameter = optional_arg(b, op, name);
    if (!parameter)
        return full(b, shape, scalar_like(b, x, neutral));
    if (parameter->rank != 1 || element_count(shape) != 1)
        parameter = reshape(b, parameter, shape);
    return cast(b, parameter, x->dtype);
}

static Value *with_channel_parameters(Builder *b, const Op *op, Value *x, int axis)
{
    return scale_and_shift(b, x, optional_arg(b, op, "scale"), optional_arg(b, op, "bias"), axis);
}

/* Paddle's predictor switches a legacy operator to test mode, but leaves a PIR one as it is. */
static bool uses_batch_statistics(Builder *b, const Op *op)
{
    bool is_test = arg_bool(b, op, "is_test", true) || is_legacy(op);
    bool is_trainable = arg_bool(b, op, "trainable_statistics", false);
    return !arg_bool(b, op, "use_global_stats", false) && (is_trainable || !is_test);
}

/* A half-precision image comes with float32 statistics, which its own type may not hold. */
static void lower_batch_norm(Builder *b, const Op *op)
{
    Value *image = arg_image(b, op, 0);
    Value *mean = arg(b, op, "mean");
    Value *variance = arg(b, op, "variance");
    Value *x = cast(b, image, mean->dtype);
    double epsilon = arg_epsilon(b, op);
    Value *y;
    if (uses_batch_statistics(b, op)) {
        Ints axes = ints_joined(b->ctx, INTS(0), ints_range(b->ctx, 2, x->rank));
        y = with_channel_parameters(b, op, moments_of(b, x, axes, epsilon).standardized, 1);
        /* A channel's only value passes through (phi/kernels/cpu/batch_norm_kernel.cc). */
        Value *count = mul(b, size_of(b, x, 0), size_product(b, x, 2, x->rank));
        y = where(b, with_number(b, OP_Equal, count, 1), x, y);
    } else {
        Value *scale = arg_parameter(b, op, "scale", x, shape_of(b, mean), 1);
        Value *bias = arg_parameter(b, op, "bias", x, shape_of(b, mean), 0);
        y = emit(b, OP_BatchNormalization, VALUES(x, scale, bias, mean, variance),
                 ATTRS(attr_float("epsilon", epsilon)));
    }
    result_image(b, op, cast(b, y, image->dtype));
    result(b, op, 1, mean);
    result(b, op, 2, variance);
}

/* Results 1 and 2: the mean and the variance over the axes from `first` on. */
static void result_moments(Builder *b, const Op *op, Value *x, int first)
{
    for (int i = 1; i <= 2; i++) {
        if (!wants_result(b, op, i))
            continue;
        Ints axes = ints_range(b->ctx, first, x->rank);
        Moments moments = moments_of(b, x, axes, 0);
        Value *moment = squeeze(b, i == 1 ? moments.mean : moments.variance, axes);
        Value *is_empty = is_below(b, size_product(b, x, first, x->rank), 1);
        moment = where(b, is_empty, scalar_like(b, moment, NAN), moment);
        const Var *declared = result_vars(b, op, i).v[0];
        moment = declared->dims.n == 1 ? as_vector(b, moment) : moment;
        result(b, op, i, widened(b, moment));
    }
}

static void lower_layer_norm(Builder *b, const Op *op)
{
    Value *x = arg(b, op, "x");
    int axis = axis_index(b, arg_int(b, op, "begin_norm_axis", 1), x->rank);
    Value *shape = sizes_of(b, x, axis, x->rank);
    Value *scale = arg_parameter(b, op, "scale", x, shape, 1);
    Value *bias = has_arg(b, op, "bias") ? arg_parameter(b, op, "bias", x, shape, 0) : NULL;
    Attrs attrs =
        ATTRS(attr_int("axis", axis - x->rank), attr_float("epsilon", arg_epsilon(b, op)));
    result(b, op, 0,
           emit(b, OP_LayerNormalization, bias ? VALUES(x, scale, bias) : VALUES(x, scale), attrs));
    result_moments(b, op, x, axis);
}

static Value *instance_norm(Builder *b, const Op *op, Value *x, Value *scale, Value *bias)
{
    return emit(b, OP_InstanceNormalization, VALUES(x, scale, bias),
                ATTRS(attr_float("epsilon", arg_epsilon(b, op))));
}

static void lower_instance_norm(Builder *b, const Op *op)
{
    Value *x = arg_image(b, op, 0);
    Value *scale = arg_parameter(b, op, "scale", x, sizes_of(b, x, 1, 2), 1);
    Value *bias = arg_parameter(b, op, "bias", x, sizes_of(b, x, 1, 2), 0);
    Ints added = ints_range(b->ctx, 2, x->rank == 2 ? 3 : 2);
    result(b, op, 0, squeeze(b, instance_norm(b, op, unsqueeze(b, x, added), scale, bias), added));
}

static void lower_group_norm(Builder *b, const Op *op)
{
    Value *x = arg_image(b, op, 0);
    int64_t groups = arg_positive(b, op, "groups", -1);
    /* -1 is ambiguous in an empty batch, as a detector's head may get. */
    Dim size = dims_product(b, ints_part(dims_of(x), 1, x->rank));
    Value *grouped = reshape_to(b, x, INTS(0, groups, is_known(size) ? size / groups : -1));
    Value *ones = full(b, VECTOR(b, groups), scalar_like(b, x, 1));
    Value *zeros = full(b, VECTOR(b, groups), scalar_like(b, x, 0));
    Value *y = reshape(b, instance_norm(b, op, grouped, ones, zeros), shape_of(b, x));
    result_image(b, op, with_channel_parameters(b, op, y, 1));
    result_moments(b, op, grouped, 2);
}

static Value *rms_normalized(Builder *b, const Op *op, Value *x, int axis, const char *weight)
{
    Ints axes = ints_range(b->ctx, axis, x->rank);
    Value *power = reduce(b, OP_ReduceMean, with_number(b, OP_Pow, x, 2), axes, true);
    Value *y = divide(b, x, unary(b, OP_Sqrt, plus(b, power, arg_epsilon(b, op))));
    return mul(b, y, arg_parameter(b, op, weight, x, sizes_of(b, x, axis, x->rank), 1));
}

static void lower_fused_rms_norm(Builder *b, const Op *op)
{
    if (arg_float(b, op, "quant_scale", 0) > 0)
        REFUSE(b, "a quantized result (quant_scale) is not supported");
    Value *input = arg(b, op, "x");
    int axis = axis_index(b, arg_int(b, op, "begin_norm_axis", 1), input->rank);
    Value *shape = sizes_of(b, input, axis, input->rank);
    Value *x = widened(b, input);
    if (has_arg(b, op, "residual")) {
        x = add(b, x, cast(b, arg(b, op, "residual"), x->dtype));
        if (has_arg(b, op, "bias"))
            x = add(b, x, arg_parameter(b, op, "bias", x, shape, 0));
        result(b, op, 1, cast(b, x, input->dtype));
    }
    Value *y = rms_normalized(b, op, x, axis, "norm_weight");
    if (has_arg(b, op, "norm_bias"))
        y = add(b, y, arg_parameter(b, op, "norm_bias", x, shape, 0));
    result(b, op, 0, cast(b, y, input->dtype));
}

/* Paddle 3.3 renamed the fused operator, and gave its name to a plain one whose second operand,
 * where the fused one has its bias, is the weight. */
static void lower_rms_norm(Builder *b, const Op *op)
{
    if (has_arg(b, op, "begin_norm_axis")) {
        lower_fused_rms_norm(b, op);
        return;
    }
    Value *x = arg(b, op, "x");
    int axis = axis_index(b, -max_int(arg_ints(b, op, "normalized_shape", NO_INTS).n, 1), x->rank);
    result(b, op, 0, cast(b, rms_normalized(b, op, widened(b, x), axis, "bias"), x->dtype));
}

/* Zeroes each slot of `width` columns whose first one, its count of views, is zero in `x`. */
static Value *without_unseen_slots(Builder *b, Value *x, Value *y, int64_t width)
{
    Value *slots = over(b, iota(b, size_of(b, x, 1)), (double)width);
    Value *views = absolute(b, gather(b, x, times(b, slots, (double)width), 1));
    return where(b, is_below(b, views, 1e-7F), scalar_like(b, y, 0), y);
}

static void lower_data_norm(Builder *b, const Op *op)
{
    Value *x = of_rank(b, arg(b, op, "x"), 2);
    Value *count = arg(b, op, "batch_size");
    Value *means = divide(b, arg(b, op, "batch_sum"), count);
    Value *scales = unary(b, OP_Sqrt, divide(b, count, arg(b, op, "batch_square_sum")));
    Value *y = mul(b, sub(b, x, means), scales);
    if (arg_bool(b, op, "enable_scale_and_shift", false))
        y = scale_and_shift(b, y, arg(b, op, "scale_w"), arg(b, op, "bias"), 1);
    int64_t slot_width = arg_int(b, op, "slot_dim", -1);
    result(b, op, 0, slot_width > 0 ? without_unseen_slots(b, x, y, slot_width) : y);
    result(b, op, 1, means);
    result(b, op, 2, scales);
}

/* Unlike the other operators, this one takes AnyLayout to mean channels last. */
static void lower_affine_channel(Builder *b, const Op *op)
{
    Value *x = arg(b, op, "x");
    bool is_first = same_text(arg_string(b, op, "data_layout", "AnyLayout"), "NCHW");
    int axis = axis_index(b, is_first ? 1 : -1, x->rank);
    result(b, op, 0, with_channel_parameters(b, op, x, axis));
}

/* ONNX divides alpha by the window's size, and Paddle does not. */
static void lower_lrn(Builder *b, const Op *op)
{
    int64_t size = arg_positive(b, op, "n", 5);
    REQUIRE(b, size % 2 == 1, "n must be odd");
    Attrs attrs = ATTRS(attr_int("size", size),
                        attr_float("alpha", arg_float(b, op, "alpha", 1e-4F) * (double)size),
                        attr_float("beta", arg_float(b, op, "beta", 0.75)),
                        attr_float("bias", arg_float(b, op, "k", 2)));
    result_image(b, op, emit(b, OP_LRN, VALUES(arg_image(b, op, 4)), attrs));
}

const Lowering norm_lowerings[] = {
    {lower_batch_norm, .pir = "batch_norm|sync_batch_norm(x, mean, variance, scale, bias)",
     .legacy = "batch_norm|sync_batch_norm() Y MeanOut VarianceOut",
     .ignore = "momentum MomentumTensor"},
    {lower_layer_norm, .pir = "layer_norm(x, scale, bias)",
     .legacy = "layer_norm() Y Mean Variance"},
    {lower_instance_norm, .pir = "instance_norm(x, scale, bias)", .legacy = "instance_norm() Y",
     .ignore = "momentum"},
    {lower_group_norm, .pir = "group_norm(x, scale, bias)",
     .legacy = "group_norm() Y Mean Variance"},
    {lower_rms_norm,
     .pir = "rms_norm|fused_rms_norm_quant(x, bias, residual, norm_weight, norm_bias)",
     .legacy = "rms_norm() out residual_out",
     .ignore = "bias quant_round_type quant_max_bound quant_min_bound"},
    {lower_data_norm, .legacy = "data_norm() Y Means Scales",
     .ignore = "epsilon summary_decay_rate sync_stats data_layout scale_w bias"},
    {lower_affine_channel, .both = "affine_channel(x, scale, bias)"},
    {lower_lrn, .legacy = "lrn()"},
    {0},
};
