/* Softmax, normalizations, pools and rearrangements, for the opsets and dtypes that lack them. */
#include "ir/formulas.h"
#include "ir/sampling.h"
#include "onnx/rewrite.h"

/* Before opset 13 the operator flattens all the axes from `axis` on. */
static Values softmax_on_last_axis(Builder *b, const Node *node, int opset)
{
    (void)opset;
    Value *x = input_of(node, 0);
    int last = x->rank - 1;
    int axis = axis_index(b, node_int(node, "axis", -1), x->rank);
    if (axis == last && node_int(node, "axis", -1) == last)
        return NO_VALUES;
    Value *y =
        emit(b, node->op, VALUES(swap_axes(b, x, axis, last)), ATTRS(attr_int("axis", last)));
    return one_value(b, swap_axes(b, y, axis, last));
}

/* Squares overflow half precision, so the statistics are taken in float32 at least. */
static Value *standardized(Builder *b, const Node *node, int first_axis)
{
    Value *x = input_of(node, 0);
    Moments moments = moments_of(b, widened(b, x), ints_range(b->ctx, first_axis, x->rank),
                                 node_float(node, "epsilon", 1e-5F));
    return cast(b, moments.standardized, x->dtype);
}

static Values layer_norm(Builder *b, const Node *node, int opset)
{
    (void)opset;
    int axis = axis_index(b, node_int(node, "axis", -1), input_of(node, 0)->rank);
    Value *y = standardized(b, node, axis);
    return one_value(b, scale_and_shift(b, y, input_of(node, 1), input_of(node, 2), -1));
}

/* Whether legalizing would otherwise narrow the input to float32. */
static bool would_lose_precision(const Node *node, int opset)
{
    return input_of(node, 0)->dtype == F64 && !has_kernel(node->op, F64, opset);
}

static Values instance_norm(Builder *b, const Node *node, int opset)
{
    if (!would_lose_precision(node, opset))
        return NO_VALUES;
    Value *y = standardized(b, node, 2);
    return one_value(b, scale_and_shift(b, y, input_of(node, 1), input_of(node, 2), 1));
}

static Values prelu(Builder *b, const Node *node, int opset)
{
    if (!would_lose_precision(node, opset))
        return NO_VALUES;
    Value *x = input_of(node, 0);
    return one_value(b, where(b, is_below(b, x, 0), mul(b, x, input_of(node, 1)), x));
}

static Values global_pool(Builder *b, const Node *node, int opset)
{
    if (!would_lose_precision(node, opset))
        return NO_VALUES;
    Value *x = input_of(node, 0);
    OnnxOp op = node->op == OP_GlobalMaxPool ? OP_ReduceMax : OP_ReduceMean;
    return one_value(b, reduce(b, op, x, ints_range(b->ctx, 2, x->rank), true));
}

/* For MaxPool's indices at opset 7, and for float64. */
static Values pool(Builder *b, const Node *node, int opset)
{
    Value *x = input_of(node, 0);
    bool has_indices = node->outputs.n > 1;
    Ints kernel = node_ints(node, "kernel_shape");
    Ints strides = node_ints(node, "strides");
    Ints pads = node_ints(node, "pads");
    bool is_needed = (has_indices && opset < 8) || would_lose_precision(node, opset);
    if (!is_needed || strides.n == 0 || pads.n == 0 || find_attr(node, "dilations"))
        return NO_VALUES;

    Windows *windows = NEW_ARRAY(b->ctx, Windows, kernel.n);
    for (int i = 0; i < kernel.n; i++) {
        Value *size = size_of(b, x, 2 + i);
        int64_t spare = pads.v[i] + pads.v[kernel.n + i] - kernel.v[i] + strides.v[i];
        Value *count = over(b, plus(b, size, (double)spare), (double)strides.v[i]);
        windows[i] =
            sliding_windows(b, size, count, kernel.v[i], strides.v[i], int_scalar(b, pads.v[i]));
        windows[i].divisors =
            node_int(node, "count_include_pad", 0) ? VECTOR(b, kernel.v[i]) : NULL;
    }
    if (node->op == OP_AveragePool)
        return one_value(b, average_of_windows(b, x, windows));
    if (!has_indices)
        return one_value(b, max_of_windows(b, x, windows, NULL));
    Value *indices = positions_in(b, x, 0);
    Value *maxima = max_of_windows(b, x, windows, &indices);
    return kept(b, VALUES(maxima, indices));
}

/* ONNX Runtime's optimizer merges a Pad of zeros into a pool's own padding, which a maximum ignores
 * and which may not reach the kernel's size. A node between them that changes nothing stops it. */
static Values part_from_padding(Builder *b, const Node *node, int opset)
{
    (void)opset;
    Value *x = input_of(node, 0);
    const Node *conversion = made_by(x, OP_Cast);
    const Node *padding = made_by(conversion ? conversion->inputs.v[0] : x, OP_Pad);
    if (!padding || !same_text(node_string(padding, "mode", "constant"), "constant"))
        return NO_VALUES;
    return emit_like(b, node, VALUES(maximum(b, x, x)));
}

/* Before opset 11 the place in the block comes before the channel: reorder the channels so. */
static Values depth_to_space(Builder *b, const Node *node, int opset)
{
    (void)opset;
    if (!same_text(node_string(node, "mode", "DCR"), "CRD"))
        return NO_VALUES;
    Value *x = input_of(node, 0);
    int64_t block = node_int(node, "blocksize", 1);
    x = shuffle_channels(b, x, over(b, size_of(b, x, 1), (double)(block * block)));
    return one_value(b, emit(b, OP_DepthToSpace, VALUES(x), ATTRS(attr_int("blocksize", block))));
}

/* A transposed convolution whose filter sends each row of a patch to its own place in it. */
static Values col2im(Builder *b, const Node *node, int opset)
{
    (void)opset;
    Value *x = input_of(node, 0);
    Ints sizes;
    Ints kernel;
    Ints strides = node_ints(node, "strides");
    Ints dilations = node_ints(node, "dilations");
    Ints pads = node_ints(node, "pads");
    if (!known_ints(b, input_of(node, 1), &sizes) || !known_ints(b, input_of(node, 2), &kernel) ||
        strides.n != 2 || dilations.n != 2 || pads.n != 4)
        return NO_VALUES;

    int64_t counts[2];
    Ints rest = ints_filled(b->ctx, 2, 0);
    for (int i = 0; i < 2; i++) {
        int64_t travel =
            sizes.v[i] + pads.v[i] + pads.v[2 + i] - dilations.v[i] * (kernel.v[i] - 1) - 1;
        REQUIRE(b, travel >= 0, "the kernel is larger than the output");
        counts[i] = travel / strides.v[i] + 1;
        rest.v[i] = travel % strides.v[i];
    }
    int64_t taps = dims_product(b, kernel);
    Value *places = iota(b, int_scalar(b, taps));
    Value *identity = cast(b, equal(b, unsqueeze(b, places, INTS(1)), places), x->dtype);
    Value *filter = reshape_to(b, identity, INTS(taps, 1, kernel.v[0], kernel.v[1]));
    Value *planes = reshape_to(b, x, INTS(-1, taps, counts[0], counts[1]));
    Value *summed = emit(b, OP_ConvTranspose, VALUES(planes, filter),
                         ATTRS(attr_ints("kernel_shape", kernel), attr_ints("strides", strides),
                               attr_ints("dilations", dilations), attr_ints("pads", pads),
                               attr_ints("output_padding", rest)));
    Value *channels = over(b, size_of(b, x, 1), (double)taps);
    return one_value(
        b, reshape(b, summed, SHAPE(b, int_scalar(b, -1), channels, int_vector(b, sizes))));
}

const Rewrite nn_rewrites[] = {
    {OP_Softmax, 13, softmax_on_last_axis},
    {OP_LogSoftmax, 13, softmax_on_last_axis},
    {OP_LayerNormalization, 17, layer_norm},
    {OP_InstanceNormalization, EVERY_OPSET, instance_norm},
    {OP_PRelu, EVERY_OPSET, prelu},
    {OP_GlobalAveragePool, EVERY_OPSET, global_pool},
    {OP_GlobalMaxPool, EVERY_OPSET, global_pool},
    {OP_AveragePool, EVERY_OPSET, pool},
    {OP_MaxPool, EVERY_OPSET, pool},
    {OP_AveragePool, EVERY_OPSET, part_from_padding},
    {OP_MaxPool, EVERY_OPSET, part_from_padding},
    {OP_DepthToSpace, 11, depth_to_space},
    {OP_Col2Im, 18, col2im},
    {0},
};
