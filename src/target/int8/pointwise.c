/* ONNX Runtime's integer product gives floats, which its integer convolution cannot. So a pointwise
 * layer whose result Paddle does not round, as before hard swish, becomes a product.
 *
 * That is faster only with int8 weights. With those, x86 without VNNI adds each two neighbouring
 * products in 16 bits, so the channels get an order in which no pair can overflow. */
#include "target/int8/pointwise.h"

#include <math.h>
#include <stdlib.h>

#include "ir/contents.h"

static bool is_pointwise(const Node *conv)
{
    const Value *x = conv->inputs.v[0];
    return x->dtype == F32 && x->rank == 4 && x->dims[1] == conv->inputs.v[1]->dims[1] &&
           ints_all(ints_part(dims_of(conv->inputs.v[1]), 2, 4), 1) &&
           ints_all(node_ints(conv, "strides"), 1) && ints_all(node_ints(conv, "pads"), 0) &&
           !ints_all(ints_part(dims_of(x), 2, 4), 1);
}

/* The channel that follows the even one `first`, once the odd ones have been rotated. */
static int partner_of(int first, int rotation, int channels)
{
    return (first + 1 + 2 * rotation) % channels;
}

/* The least rotation with which no sum overflows, or -1. */
static int safe_rotation(Builder *b, const Value *levels, int highest_input)
{
    enum { ROTATIONS = 64 };
    if (levels->dtype != I8 || !is_readable(levels->contents) || levels->dims[1] % 2 ||
        levels->dims[1] > SMALL_TENSOR)
        return -1;
    int channels = (int)levels->dims[1];
    int most = INT16_MAX / (int)max_int(highest_input, 1);
    int8_t filter[SMALL_TENSOR];
    uint64_t safe = UINT64_MAX;
    for (int64_t done = 0; done < element_count(levels) && safe; done += channels) {
        read_contents(b, levels->contents, done, channels, filter);
        for (int i = 0; i < channels; i += 2)
            for (int r = 0; r < ROTATIONS && abs(filter[i]) - INT8_MIN > most; r++)
                if (abs(filter[i] + filter[partner_of(i, r, channels)]) > most)
                    safe &= ~((uint64_t)1 << r);
    }
    return safe ? __builtin_ctzll(safe) : -1;
}

static Value *rotated(Builder *b, Value *x, int rotation)
{
    Ints order = ints_range(b->ctx, 0, (int)x->dims[1]);
    for (int i = 0; i < order.n; i += 2)
        order.v[i + 1] = partner_of(i, rotation, order.n);
    return rotation ? gather(b, x, int_vector(b, order), 1) : x;
}

Value *as_integer_product(Builder *b, const Node *conv)
{
    Rounding rounding = rounding_of(b, conv->inputs.v[0]);
    const Node *weight = weight_scaling(conv->inputs.v[1]);
    if (!rounding.source || !weight || !is_pointwise(conv) ||
        (weight->inputs.v[1]->rank && node_int(weight, "axis", 1) != 0))
        return NULL;
    /* The lowest level that can occur becomes 0, which keeps the others small. */
    rounding = before_clips(b, rounding);
    rounding.low = fmax(rounding.low, lowest_level(b, rounding));
    int rotation = safe_rotation(b, weight->inputs.v[0], (int)(rounding.high - rounding.low));
    if (rotation < 0)
        return NULL;
    rounding.source = rotated(b, rounding.source, rotation);
    Value *x = rounded_to_uint8(b, rounding, (int)-rounding.low);
    /* Packed levels are transposed as the file is loaded, and no quirk makes them unsigned. */
    Value *levels = rotated(b, packed_levels(b, weight->inputs.v[0]), rotation);
    levels = swap_axes(b, squeeze(b, levels, INTS(2, 3)), 0, 1);
    Value *matrix = dequantized(b, levels, weight->inputs.v[1], scalar(b, I8, 0), 1);
    Value *y = matmul(b, move_axis(b, x, 1, 3), matrix);
    return move_axis(b, input_of(conv, 2) ? add(b, y, conv->inputs.v[2]) : y, 3, 1);
}
