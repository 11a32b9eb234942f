/* Convolutions. */
#include "ir/words/indexing.h"
#include "lower/nn/nn.h"

typedef struct {
    Value *image;
    Value *filter;
    Sliding sliding;
    Ints dilations;
    int64_t groups;
} Convolution;

static Convolution arg_convolution(Builder *b, const Op *op)
{
    int count = variant(b).axes;
    Convolution conv = {.image = arg_image(b, op, 2 + count)};
    conv.filter = cast(b, of_rank(b, arg(b, op, "filter"), 2 + count), conv.image->dtype);
    Ints kernel = {0};
    for (int i = 0; i < count; i++)
        PUSH(b->ctx, kernel, static_dim(b, conv.filter, 2 + i));
    conv.sliding = arg_sliding(b, op, conv.image, kernel);
    conv.dilations = arg_per_axis(b, op, "dilations", count, 1);
    /* With SAME padding Paddle does not dilate. */
    if (conv.sliding.is_same)
        conv.dilations = ints_filled(b->ctx, count, 1);
    conv.groups = arg_positive(b, op, "groups", 1);
    return conv;
}

static Value *convolve(Builder *b, OnnxOp op, const Convolution *conv, Ints output_padding)
{
    Attrs attrs = sliding_attrs(b, &conv->sliding);
    PUSH(b->ctx, attrs, attr_ints("dilations", conv->dilations));
    PUSH(b->ctx, attrs, attr_int("group", conv->groups));
    if (!ints_all(output_padding, 0))
        PUSH(b->ctx, attrs, attr_ints("output_padding", output_padding));
    return emit(b, op, VALUES(conv->image, conv->filter), attrs);
}

/* Takes the padding away from the convolution, and gives the vectors before and after. */
static Values take_pads(Builder *b, Convolution *conv)
{
    Sliding *sliding = &conv->sliding;
    Values before = {0};
    Values after = {0};
    for (int i = 0; i < sliding->kernel.n; i++) {
        Values pads = pads_along(b, sliding, conv->image, i);
        PUSH(b->ctx, before, pads.v[0]);
        PUSH(b->ctx, after, pads.v[1]);
    }
    sliding->before = sliding->after = ints_filled(b->ctx, sliding->kernel.n, 0);
    sliding->has_run_time_pads = false;
    return clone_values(b, VALUES(join_sizes(b, before), join_sizes(b, after)));
}

static void lower_conv(Builder *b, const Op *op)
{
    Convolution conv = arg_convolution(b, op);
    if (!fits_attrs(&conv.sliding)) {
        Values pads = take_pads(b, &conv);
        Value *none = VECTOR(b, 0, 0);
        conv.image = pad(b, conv.image, SHAPE(b, none, pads.v[0], none, pads.v[1]), NULL);
    }
    result_image(b, op, convolve(b, OP_Conv, &conv, NO_INTS));
}

/* An output size lies less than a stride past the least one, so the input's size is not needed. */
static Ints padding_to_reach(Builder *b, const Convolution *conv, Ints sizes)
{
    const Sliding *sliding = &conv->sliding;
    for (int i = 0; i < sizes.n; i++) {
        int64_t reach = checked_product(b->ctx, conv->dilations.v[i], sliding->kernel.v[i] - 1) + 1;
        int64_t travel = sizes.v[i] + sliding->before.v[i] + sliding->after.v[i] - reach;
        Dim input = conv->image->dims[2 + i];
        REQUIRE(b, travel >= 0 && (!is_known(input) || travel / sliding->strides.v[i] == input - 1),
                "output_size does not fit the input");
        sizes.v[i] = travel % sliding->strides.v[i];
    }
    return sizes;
}

/* Puts `stride - 1` zeros after each element of the axis. */
static Value *spread_out(Builder *b, Value *x, int axis, int64_t stride)
{
    Value *spread = pad_axis(b, unsqueeze(b, x, INTS(axis + 1)), axis + 1, 0, stride - 1, NULL);
    return merge_axes(b, spread, axis, axis + 2);
}

/* Each group's inputs and outputs change places, and the kernel is turned round. */
static Value *transposed_filter(Builder *b, Value *filter, int64_t groups)
{
    Value *kernel = sizes_of(b, filter, 2, filter->rank);
    Value *rest = int_scalar(b, -1);
    Value *grouped =
        reshape(b, filter, SHAPE(b, int_scalar(b, groups), rest, size_of(b, filter, 1), kernel));
    filter =
        reshape(b, swap_axes(b, grouped, 1, 2), SHAPE(b, rest, size_of(b, grouped, 1), kernel));
    int count = filter->rank - 2;
    Value *back = repeated(b, -1, count);
    return slice(b, filter, back, repeated(b, INT64_MIN, count),
                 int_vector(b, ints_range(b->ctx, 2, filter->rank)), back);
}

/* No runtime has ConvTranspose for float64. It is a convolution of the image spread out. */
static Value *convolve_transposed(Builder *b, const Convolution *conv, Ints output_padding)
{
    if (conv->image->dtype != F64)
        return convolve(b, OP_ConvTranspose, conv, output_padding);
    const Sliding *given = &conv->sliding;
    Convolution plain = *conv;
    plain.filter = transposed_filter(b, conv->filter, conv->groups);
    plain.sliding = (Sliding){given->kernel, ints_filled(b->ctx, given->kernel.n, 1)};
    Ints ends = {0};
    for (int i = 0; i < given->kernel.n; i++) {
        int64_t reach = checked_product(b->ctx, conv->dilations.v[i], given->kernel.v[i] - 1);
        int64_t surplus = given->after.v[i] + given->strides.v[i] - 1;
        plain.image = spread_out(b, plain.image, 2 + i, given->strides.v[i]);
        PUSH(b->ctx, plain.sliding.before, reach);
        PUSH(b->ctx, plain.sliding.after, reach + output_padding.v[i]);
        PUSH(b->ctx, ends, surplus ? -surplus : INT64_MAX);
    }
    return slice(b, convolve(b, OP_Conv, &plain, NO_INTS), int_vector(b, given->before),
                 int_vector(b, ends), int_vector(b, ints_range(b->ctx, 2, 2 + ends.n)), NULL);
}

/* Computes the largest output that there can be, and cuts the wanted part out of it. */
static Value *transposed_and_cut(Builder *b, Convolution *conv, Value *sizes, Ints output_padding)
{
    int count = output_padding.n;
    Values pads = take_pads(b, conv);
    for (int i = 0; i < count && sizes; i++)
        output_padding.v[i] = conv->sliding.strides.v[i] - 1;
    Value *whole = convolve_transposed(b, conv, output_padding);
    Value *ends =
        sizes ? add(b, pads.v[0], sizes) : sub(b, sizes_of(b, whole, 2, 2 + count), pads.v[1]);
    return slice(b, whole, pads.v[0], ends, int_vector(b, ints_range(b->ctx, 2, 2 + count)), NULL);
}

static void lower_conv_transpose(Builder *b, const Op *op)
{
    Convolution conv = arg_convolution(b, op);
    Ints output_padding = arg_per_axis(b, op, "output_padding", variant(b).axes, 0);
    Value *sizes = arg_vector(b, op, "output_size");
    if (element_count(sizes) == 0)
        sizes = NULL;
    if (conv.sliding.has_run_time_pads || (sizes && !is_known_arg(b, op, "output_size"))) {
        result_image(b, op, transposed_and_cut(b, &conv, sizes, output_padding));
        return;
    }
    if (sizes)
        output_padding =
            padding_to_reach(b, &conv, arg_per_axis(b, op, "output_size", variant(b).axes, 1));
    result_image(b, op, convolve_transposed(b, &conv, output_padding));
}

const Lowering conv_lowerings[] = {
    {lower_conv, .pir = "conv2d|depthwise_conv2d(x, filter)",
     .legacy = "conv2d|depthwise_conv2d(x=Input) Output", .variant.axes = 2},
    {lower_conv, .pir = "conv3d(x, filter)", .legacy = "conv3d(x=Input) Output", .variant.axes = 3},
    {lower_conv_transpose,
     .pir = "conv2d_transpose|depthwise_conv2d_transpose(x, filter, output_size)",
     .legacy = "conv2d_transpose|depthwise_conv2d_transpose(x=Input) Output", .variant.axes = 2},
    {lower_conv_transpose, .pir = "conv3d_transpose(x, filter)",
     .legacy = "conv3d_transpose(x=Input) Output", .variant.axes = 3},
    {0},
};
