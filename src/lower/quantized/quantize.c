/* The quantising operators, as they work at inference: saved ranges are used and not updated. */
#include "lower/quantized/grid.h"

enum { ROUND_TRIP = 1, PER_CHANNEL = 2, SAVED_RANGE = 4, DEQUANTIZES = 8 };

static double top_level(Builder *b, int64_t bits)
{
    REQUIRE(b, bits >= 2 && bits <= 31, "the number of bits is out of range");
    return (double)((INT64_C(1) << (bits - 1)) - 1);
}

/* A saved range, checked against the channels of `x`. */
static Value *fitted_range(Builder *b, Value *range, const Value *x, int axis)
{
    REQUIRE(b, is_float(range->dtype), "the scale is not a float");
    range = as_vector(b, range);
    if (axis == WHOLE_TENSOR)
        return pick(b, range, 0, 0);
    Dim channels = dim_at(b, x, axis);
    REQUIRE(b, !is_known(channels) || !is_known(range->dims[0]) || channels == range->dims[0],
            "there is not one scale for each channel");
    return range;
}

static int channel_axis(Builder *b, const Op *op, const Value *x)
{
    int64_t axis = arg_int(b, op, "quant_axis", 0);
    return axis < 0 ? WHOLE_TENSOR : axis_index(b, axis, x->rank);
}

/* Left open: an activation half way between two int8 levels. `QuantizeLinear` rounds it to the even
 * one, and `fake_*` operators away from zero. Why: ONNX has one rounding, and the last bit of the
 * layer before decides such a value in Paddle too. */
static void lower_fake_quantize(Builder *b, const Op *op)
{
    Value *x = arg(b, op, "x");
    REQUIRE(b, is_float(x->dtype), "the tensor is not of floats");
    Grid grid = {.axis = variant(b).form & PER_CHANNEL ? channel_axis(b, op, x) : WHOLE_TENSOR,
                 .top = top_level(b, arg_int(b, op, "bit_length", 8)),
                 .is_symmetric = arg_int(b, op, "round_type", 1) != 0};
    grid.range = variant(b).form & SAVED_RANGE
                     ? cast(b, fitted_range(b, arg(b, op, "in_scale"), x, grid.axis), x->dtype)
                     : largest_magnitude(b, x, grid.axis);
    Value *levels = to_levels(b, x, grid);
    result(b, op, 0, variant(b).form & ROUND_TRIP ? from_levels(b, levels, grid) : levels);
    result(b, op, 1, as_vector(b, grid.range));
}

static void lower_fake_dequantize(Builder *b, const Op *op)
{
    Value *x = arg(b, op, "x");
    Grid grid = {fitted_range(b, arg(b, op, "scale"), x, WHOLE_TENSOR), WHOLE_TENSOR,
                 arg_float(b, op, "max_range", 0)};
    REQUIRE(b, grid.top > 0, "max_range is not positive");
    result(b, op, 0, from_levels(b, x, grid));
}

/* With two scales, `x` is the product of a weight's levels and an activation's. */
static void lower_channel_dequantize(Builder *b, const Op *op)
{
    Value *x = arg(b, op, "x");
    Values scales = arg_list(b, op, "scales");
    Ints bits = arg_ints(b, op, "quant_bits", INTS(8));
    REQUIRE(b, (scales.n == 1 || scales.n == 2) && bits.n >= scales.n,
            "the scales or quant_bits are of a wrong length");
    int64_t columns = max_int(arg_int(b, op, "x_num_col_dims", 1), 1);
    int64_t axis = arg_int(b, op, "quant_axis", 0);
    Grid grid = {.axis = axis_index(b, scales.n == 2 ? columns : axis, x->rank),
                 .top = top_level(b, bits.v[0])};
    grid.range = fitted_range(b, scales.v[0], x, grid.axis);
    if (scales.n == 2) {
        grid.range = mul(b, grid.range, fitted_range(b, scales.v[1], x, WHOLE_TENSOR));
        grid.top *= top_level(b, bits.v[1]);
    }
    result(b, op, 0, from_levels(b, x, grid));
}

/* Paddle's kernels read neither the zero point nor `qmin`. */
static void lower_linear(Builder *b, const Op *op)
{
    Value *x = arg(b, op, "x");
    if (arg_bool(b, op, "only_observer", false)) {
        accept_all_arguments(b);
        result(b, op, 0, x);
        return;
    }

    double top_of_bits = top_level(b, arg_int(b, op, "bit_length", 8));
    bool counts_bits =
        top_of_bits != INT8_MAX && !has_arg(b, op, "qmax") && !follows(b, QUANTIZER_GOES_BY_QMAX);
    Grid grid = {.axis = channel_axis(b, op, x),
                 .top = arg_float(b, op, "qmax", counts_bits ? top_of_bits : INT8_MAX),
                 .is_symmetric = arg_int(b, op, "round_type", 0) != 0};
    REQUIRE(b, grid.top > 0, "qmax is not positive");
    grid.range = fitted_range(b, arg(b, op, "scale"), x, grid.axis);
    if (variant(b).form & DEQUANTIZES) {
        /* Paddle's ops.yaml gives the PIR operator the kernel of quantize_linear. */
        if (!is_legacy(op))
            diagnose(b->ctx, CODE_FOLLOWS_LAYER,
                     "Paddle 3 quantises here when it runs the saved model, and dequantises in the "
                     "layer that was saved; the file follows the layer");
        result(b, op, 0, from_levels(b, x, grid));
        return;
    }
    x = cast(b, x, grid.range->dtype);
    result(b, op, 0, is_float8(grid) ? to_float8_levels(b, x, grid) : to_levels(b, x, grid));
}

static void lower_observer(Builder *b, const Op *op)
{
    result(b, op, 0, arg(b, op, "x"));
}

#define TRAINING_STATE "in_accum in_state moving_rate"
#define LINEAR(name, choice)                                                                       \
    {                                                                                              \
        lower_linear, name "(x, scale, zero_point, in_accum, in_state) Y",                         \
            .ignore = TRAINING_STATE " zero_point qmin", .variant.form = (choice)                  \
    }

const Lowering quantize_lowerings[] = {
    {lower_fake_quantize, "fake_quantize_abs_max(x) Out OutScale"},
    {lower_fake_quantize, "fake_quantize_dequantize_abs_max(x) Out OutScale",
     .variant.form = ROUND_TRIP},
    {lower_fake_quantize, .legacy = "fake_channel_wise_quantize_abs_max(x) Out OutScale",
     .variant.form = PER_CHANNEL},
    {lower_fake_quantize, "fake_channel_wise_quantize_dequantize_abs_max(x) Out OutScale",
     .variant.form = PER_CHANNEL | ROUND_TRIP},
    {lower_fake_quantize, .legacy = "fake_quantize_range_abs_max(x, in_scale) Out OutScale",
     .ignore = "iter window_size", .variant.form = SAVED_RANGE},
    {lower_fake_quantize,
     .legacy = "fake_quantize_moving_average_abs_max(x, in_scale) Out OutScale",
     .ignore = TRAINING_STATE, .variant.form = SAVED_RANGE},
    {lower_fake_quantize,
     "fake_quantize_dequantize_moving_average_abs_max(x, in_scale, in_accum, in_state) Out "
     "OutScale",
     .ignore = TRAINING_STATE, .variant.form = SAVED_RANGE | ROUND_TRIP},
    {lower_fake_dequantize, "fake_dequantize_max_abs(x, scale)"},
    {lower_channel_dequantize, "fake_channel_wise_dequantize_max_abs(x, scales)"},
    LINEAR("quantize_linear", 0),
    LINEAR("dequantize_linear", DEQUANTIZES),
    {lower_observer, .legacy = "moving_average_abs_max_scale(x)", .ignore = TRAINING_STATE},
    {0},
};
