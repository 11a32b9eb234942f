/* Padding. */
#include "lower/sizes.h"

static const char *const onnx_modes[] = {"constant", "reflect", "edge", "wrap"};

/* `pairs` says for each axis which pair of `paddings` it takes, or -1 for none. */
static Value *onnx_pads(Builder *b, Value *paddings, Ints pairs)
{
    Values pads = {0};
    for (int side = 0; side < 2; side++)
        for (int axis = 0; axis < pairs.n; axis++) {
            int64_t pair = pairs.v[axis];
            PUSH(b->ctx, pads, pair < 0 ? int_scalar(b, 0) : item_of(b, paddings, 2 * pair + side));
        }
    return join_sizes(b, pads);
}

static Value *pad_in_mode(Builder *b, Value *x, Value *pads, int mode, Value *fill)
{
    if (mode == 0)
        return pad(b, x, pads, fill);
    /* A negative padding crops. Paddle copies the border from the whole tensor, so that is last. */
    Value *added = may_be_below(b, pads, 0) ? maximum(b, pads, int_scalar(b, 0)) : pads;
    x = emit(b, OP_Pad, VALUES(x, added), ATTRS(attr_string("mode", onnx_modes[mode])));
    return added == pads ? x : pad(b, x, sub(b, pads, added), NULL);
}

static void lower_pad(Builder *b, const Op *op)
{
    Value *x = arg(b, op, "x");
    Value *paddings = arg_vector(b, op, "paddings");
    REQUIRE(b, length_of(b, paddings) == 2 * x->rank, "it needs two paddings for each axis");
    Value *pads = onnx_pads(b, paddings, ints_range(b->ctx, 0, x->rank));
    result(b, op, 0, pad_in_mode(b, x, pads, 0, arg_scalar(b, op, "pad_value", x->dtype, 0)));
}

/* Paddle pads an image by giving it a depth of 1 for pad3d. Some runtimes cannot pad five axes, so
 * this gives the axis that can be added after the padding instead, or -1. */
static int unpadded_new_axis(Builder *b, const Value *x, Value *paddings, Ints pairs)
{
    const Node *node = made_by(x, OP_Unsqueeze);
    int64_t axis = 0;
    if (!node || !known_int(b, input_of(node, 1), &axis))
        return -1;
    int64_t pair = pairs.v[axis_index(b, axis, x->rank)];
    bool is_unpadded = pair >= 0 && is_all(b, item_of(b, paddings, 2 * pair), 0) &&
                       is_all(b, item_of(b, paddings, 2 * pair + 1), 0);
    return is_unpadded ? axis_index(b, axis, x->rank) : -1;
}

/* pad2d lists its paddings from the first spatial axis, and pad3d from the last. */
static void lower_spatial_pad(Builder *b, const Op *op)
{
    int spatial = variant(b).axes;
    Value *x = of_rank(b, arg(b, op, "x"), spatial + 2);
    int first = is_channels_last(b, op) ? 1 : 2;
    Ints pairs = ints_filled(b->ctx, x->rank, -1);
    for (int i = 0; i < spatial; i++)
        pairs.v[first + i] = spatial == 2 ? i : spatial - 1 - i;
    int mode =
        arg_choice(b, op, "mode",
                   spatial == 2 ? "constant|reflect|edge" : "constant|reflect|replicate|circular");
    Value *paddings = arg_vector(b, op, "paddings");
    int new_axis = unpadded_new_axis(b, x, paddings, pairs);
    if (new_axis >= 0) {
        x = input_of(x->producer, 0);
        pairs = ints_joined(b->ctx, ints_part(pairs, 0, new_axis),
                            ints_part(pairs, new_axis + 1, pairs.n));
    }
    Value *fill = arg_scalar(b, op, "pad_value", x->dtype, 0);
    x = pad_in_mode(b, x, onnx_pads(b, paddings, pairs), mode, fill);
    result(b, op, 0, new_axis >= 0 ? unsqueeze(b, x, INTS(new_axis)) : x);
}

const Lowering pad_lowerings[] = {
    {lower_pad, .both = "pad(x, pad_value)"},
    {lower_spatial_pad, .legacy = "pad2d(x, paddings=Paddings|paddings)", .variant.axes = 2},
    {lower_spatial_pad, .pir = "pad3d(x, paddings)",
     .legacy = "pad3d(x, paddings=Paddings|paddings, pad_value=value)", .variant.axes = 3},
    {0},
};
