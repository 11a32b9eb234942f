/* Normalizations, pools and rearrangements in plain operators. */
#include "target/rewrite.h"

/* Squares overflow half precision, so the statistics are taken in float32 at least. */
static Value *standardized(Builder *b, const Node *node, int first_axis)
{
    Value *x = input_of(node, 0);
    Moments moments = moments_of(b, widened(b, x), ints_range(b->ctx, first_axis, x->rank),
                                 node_float(node, "epsilon", 1e-5F));
    return cast(b, moments.standardized, x->dtype);
}

static Values layer_norm(Builder *b, const Node *node, const Target *target)
{
    (void)target;
    int axis = axis_index(b, node_int(node, "axis", -1), input_of(node, 0)->rank);
    Value *y = standardized(b, node, axis);
    return one_value(b, scale_and_shift(b, y, input_of(node, 1), input_of(node, 2), -1));
}

static Values instance_norm(Builder *b, const Node *node, const Target *target)
{
    if (!lacks_exactly(b, target, node))
        return NO_VALUES;
    Value *y = standardized(b, node, 2);
    return one_value(b, scale_and_shift(b, y, input_of(node, 1), input_of(node, 2), 1));
}

static Values pool(Builder *b, const Node *node, const Target *target)
{
    Value *x = input_of(node, 0);
    bool has_indices = node->outputs.n > 1;
    Ints kernel = node_ints(node, "kernel_shape");
    Ints strides = node_ints(node, "strides");
    Ints pads = node_ints(node, "pads");
    bool is_needed = (has_indices && target->opset < 8) || lacks_exactly(b, target, node);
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
    return clone_values(b, VALUES(maxima, indices));
}

/* Spreads each row of the patches by the stride, and adds it in at its own place in them. One
 * filter for all would multiply by zeros, and make NaN of an infinity. */
static Values col2im(Builder *b, const Node *node, const Target *target)
{
    (void)target;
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
    Value *planes = reshape_to(b, x, INTS(-1, taps, counts[0], counts[1]));
    Value *one = float_tensor(b, x->dtype, INTS(1, 1, 1, 1), FLOATS(1));
    Attrs spreading = ATTRS(attr_ints("kernel_shape", INTS(1, 1)), attr_ints("strides", strides));
    Value *summed = NULL;
    for (int64_t tap = 0; tap < taps; tap++) {
        Ints margins = ints_filled(b->ctx, 8, 0);
        for (int i = 0; i < 2; i++) {
            int64_t place = i ? tap % kernel.v[1] : tap / kernel.v[1];
            margins.v[2 + i] = place * dilations.v[i];
            margins.v[6 + i] = (kernel.v[i] - 1 - place) * dilations.v[i] + rest.v[i];
        }
        Value *row = slice_axis(b, planes, 1, tap, tap + 1);
        row = pad(b, emit(b, OP_ConvTranspose, VALUES(row, one), spreading), int_vector(b, margins),
                  NULL);
        summed = summed ? add(b, summed, row) : row;
    }
    Value *starts = int_vector(b, ints_part(pads, 0, 2));
    summed = slice(b, summed, starts, add(b, starts, int_vector(b, sizes)), VECTOR(b, 2, 3), NULL);
    Value *channels = over(b, size_of(b, x, 1), (double)taps);
    return one_value(
        b, reshape(b, summed, SHAPE(b, int_scalar(b, -1), channels, int_vector(b, sizes))));
}

static Values log_sum_exp(Builder *b, const Node *node, const Target *target)
{
    (void)target;
    Value *x = input_of(node, 0);
    Ints axes;
    if (!is_float(x->dtype) || !known_ints(b, input_of(node, 1), &axes))
        return NO_VALUES;
    /* An infinite maximum would be taken from itself. */
    Value *top = clamped(b, reduce(b, OP_ReduceMax, x, axes, true), dtype_lowest(x->dtype),
                         dtype_highest(x->dtype));
    Value *sum = reduce(b, OP_ReduceSum, unary(b, OP_Exp, sub(b, x, top)), axes, true);
    Value *y = add(b, unary(b, OP_Log, sum), top);
    return one_value(b, node_int(node, "keepdims", 1) ? y : squeeze(b, y, axes));
}

const Rewrite layer_rewrites[] = {
    {OP_ReduceLogSumExp, LACKS_OPERATOR, log_sum_exp},
    {OP_AveragePool, LACKS_OPERATOR | LACKS_DTYPE, pool},
    {OP_Col2Im, LACKS_OPERATOR, col2im},
    {OP_InstanceNormalization, LACKS_OPERATOR | LACKS_DTYPE, instance_norm},
    {OP_LayerNormalization, LACKS_OPERATOR, layer_norm},
    {OP_MaxPool, LACKS_OPERATOR | LACKS_USE | LACKS_DTYPE, pool},
    {0},
};
