#include "ir/levels.h"

#include "ir/contents.h"
#include "ir/fold/kernels.h"

enum { PIECE = 16384 };

Value *channel_magnitudes(Builder *b, const Value *weight, int axis)
{
    int64_t channels = axis == WHOLE_TENSOR ? 1 : weight->dims[axis];
    int64_t run = dims_product(b, ints_part(dims_of(weight), axis + 1, weight->rank));
    float *largest = NEW_ARRAY(b->ctx, float, channels);
    float piece[PIECE];
    for (int64_t done = 0, count = element_count(weight); done < count; done += PIECE) {
        int size = (int)min_int(PIECE, count - done);
        read_contents(b, weight->contents, done, size, piece);
        for (int i = 0, part; i < size; i += part) {
            int64_t channel = (done + i) / run % channels;
            part = (int)min_int(size - i, run == 1 ? channels - channel : run - (done + i) % run);
            raise_magnitudes(largest + channel, run == 1, piece + i, part);
        }
    }
    return constant_of_bytes(b, F32, INTS(channels), largest);
}

bool holds_levels(Builder *b, const Value *weight)
{
    float piece[PIECE];
    for (int64_t done = 0, count = element_count(weight); done < count; done += PIECE) {
        int size = (int)min_int(PIECE, count - done);
        read_contents(b, weight->contents, done, size, piece);
        if (!fit_int8(piece, size))
            return false;
    }
    return true;
}

Value *packed_levels(Builder *b, const Value *levels)
{
    Value **packed = (Value **)map_slot(b->ctx, &b->folded, &levels, sizeof levels);
    if (!*packed) {
        *packed = unshared(b, levels);
        (*packed)->is_packed = true;
    }
    return *packed;
}

Value *unpacked_at_load(Builder *b, const Value *levels, Value *step, int64_t axis)
{
    Value *floats = cast(b, packed_levels(b, levels), step->dtype);
    step = step->rank ? along_axis(b, step, axis, levels->rank) : step;
    return mul(b, floats, with_rank(b, step, levels->rank)); /* OpenCV 4 misplaces a vector */
}

Node *weight_scaling(const Value *weight)
{
    Node *scaling = made_by(weight, OP_DequantizeLinear);
    return scaling && scaling->inputs.v[0]->contents && scaling->inputs.v[1]->contents ? scaling
                                                                                       : NULL;
}

Value *dequantized(Builder *b, Value *levels, Value *step, Value *zero, int axis)
{
    zero = full(b, shape_of(b, step), zero);
    /* ONNX Runtime's precise int8 mode cannot load weights that share a zero point. */
    if (levels->contents && zero->contents)
        zero = unshared(b, zero);
    return emit(b, OP_DequantizeLinear, VALUES(levels, step, zero),
                step->rank ? ATTRS(attr_int("axis", axis)) : NO_ATTRS);
}
