/* Pooling in plain operators. A box is reduced one axis at a time. */
#include <float.h>

#include "ir/words/images.h"

Windows sliding_windows(Builder *b, Value *size, Value *count, int64_t length, int64_t stride,
                        Value *before)
{
    Value *starts = sub(b, times(b, iota(b, count), (double)stride), before);
    Value *ends = plus(b, starts, (double)length);
    return (Windows){
        .starts = maximum(b, starts, int_scalar(b, 0)),
        .ends = minimum(b, ends, size),
        .longest = int_scalar(b, length),
        .divisors = sub(b, minimum(b, ends, add(b, size, before)), starts),
    };
}

static Value *as_column(Builder *b, Value *vector)
{
    return unsqueeze(b, vector, INTS(1));
}

/* [windows, longest] */
static Value *window_indices(Builder *b, const Windows *windows)
{
    return add(b, as_column(b, windows->starts), iota(b, windows->longest));
}

/* Replaces an axis with [windows, longest]. A short window repeats its last element. */
static Value *window_elements(Builder *b, Value *x, int axis, const Windows *windows)
{
    Value *last = as_column(b, plus(b, windows->ends, -1));
    Value *indices = minimum(b, window_indices(b, windows), last);
    return gather(b, x, windows->may_be_empty ? maximum(b, indices, int_scalar(b, 0)) : indices,
                  axis);
}

/* A short window is filled up with an added 0. A weight of 0 would make NaN of an infinity. */
Value *average_of_windows(Builder *b, Value *image, const Windows *windows)
{
    for (int axis = 2; axis < image->rank; axis++, windows++) {
        Value *indices = window_indices(b, windows);
        Value *inside = cast(b, less(b, indices, as_column(b, windows->ends)), I64);
        Value *padded = pad_axis(b, image, axis, 1, 0, NULL);
        Value *terms = gather(b, padded, mul(b, plus(b, indices, 1), inside), axis);
        Value *divisors =
            windows->divisors ? windows->divisors : sub(b, windows->ends, windows->starts);
        image = divide(b, reduce(b, OP_ReduceSum, terms, INTS(axis + 1), false),
                       along_axis(b, cast(b, divisors, image->dtype), axis, image->rank));
    }
    return image;
}

/* The last axis goes first, so that the first maximum is the first in row-major order. */
Value *max_of_windows(Builder *b, Value *image, const Windows *windows, Value **positions)
{
    for (int axis = image->rank - 1; axis >= 2; axis--) {
        const Windows *along = &windows[axis - 2];
        Value *elements = window_elements(b, image, axis, along);
        image = reduce(b, OP_ReduceMax, elements, INTS(axis + 1), false);
        if (positions) {
            Value *best = arg_extreme(b, OP_ArgMax, elements, axis + 1, true);
            Value *labels = window_elements(b, *positions, axis, along);
            *positions = squeeze(b, gather_elements(b, labels, best, axis + 1), INTS(axis + 1));
        }
        if (!along->may_be_empty)
            continue;
        Value *filled = along_axis(b, less(b, along->starts, along->ends), axis, image->rank);
        image = where(b, filled, image, scalar_like(b, image, -FLT_MAX));
        if (positions)
            *positions = where(b, filled, *positions, int_scalar(b, -1));
    }
    return image;
}

Value *positions_in(Builder *b, Value *x, int first)
{
    Value *flat = iota(b, size_product(b, x, first, x->rank));
    return expand(b, reshape(b, flat, sizes_of(b, x, first, x->rank)), shape_of(b, x));
}
