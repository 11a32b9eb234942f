/* Resizing, and sampling at a grid, as gathers. */
#include "ir/words/formulas.h"
#include "ir/words/images.h"

static Value *at_least(Builder *b, Value *x, double low)
{
    return clip(b, x, scalar_like(b, x, low), NULL);
}

static Value *between_0_and(Builder *b, Value *x, Value *high)
{
    return minimum(b, at_least(b, x, 0), high);
}

static Value *spatial_sizes(Builder *b, Value *image, DType dtype)
{
    return cast(b, sizes_of(b, image, 2, image->rank), dtype);
}

Value *scaled_sizes(Builder *b, Value *image, Value *scales)
{
    return cast(b, mul(b, spatial_sizes(b, image, scales->dtype), scales), I64);
}

/* How far the source coordinate moves from one output element to the next, on each axis. */
static Value *source_steps(Builder *b, Value *image, Resizing how)
{
    Value *from = spatial_sizes(b, image, F32);
    Value *to = cast(b, how.sizes, F32);
    if (how.alignment == ALIGN_CORNERS)
        return divide(b, plus(b, from, -1), at_least(b, plus(b, to, -1), 1));

    Value *one = scalar(b, F32, 1);
    Value *steps = divide(b, from, to);
    if (how.scales) {
        /* When no size changes, Paddle copies the image whatever the scales are. */
        Value *change = reduce(b, OP_ReduceMax, absolute(b, sub(b, from, to)), INTS(0), true);
        Value *inverses = divide(b, scalar_like(b, how.scales, 1), how.scales);
        steps = where(b, less(b, change, one), steps, cast(b, inverses, F32));
    }
    /* Paddle gives an axis of one element the step 0. */
    return how.alignment == HALF_PIXEL ? mul(b, steps, clip(b, plus(b, to, -1), NULL, one)) : steps;
}

/* The cubic convolution kernel with A = -0.75, at a distance of at most 1 or else of 1 to 2. */
static Value *cubic_weight(Builder *b, Value *distance, bool is_near)
{
    return polynomial(b, distance,
                      is_near ? FLOATS(1.25, -2.25, 0, 1) : FLOATS(-0.75, 3.75, -6, 3));
}

static Value *interpolate_axis(Builder *b, Value *x, int axis, Value *source, bool is_cubic)
{
    Value *last = plus(b, cast(b, size_of(b, x, axis), F32), -1);
    Value *below = unary(b, OP_Floor, source);
    Value *fraction = cast(b, sub(b, source, below), x->dtype);
    Value *sum = NULL;
    for (int tap = is_cubic ? -1 : 0; tap <= (is_cubic ? 2 : 1); tap++) {
        Value *weight = tap == 1 ? fraction : number_minus(b, 1, fraction);
        if (is_cubic) {
            Value *distance = tap > 0 ? number_minus(b, tap, fraction) : plus(b, fraction, -tap);
            weight = cubic_weight(b, distance, tap == 0 || tap == 1);
        }
        Value *indices = cast(b, between_0_and(b, plus(b, below, tap), last), I64);
        Value *term = mul(b, gather(b, x, indices, axis), along_axis(b, weight, axis, x->rank));
        sum = sum ? add(b, sum, term) : term;
    }
    return sum;
}

/* Gathering along the last axis costs the most, so it goes first, while the image is small. */
Value *resize_by_gathers(Builder *b, Value *image, Resizing how)
{
    Value *steps = source_steps(b, image, how);
    for (int axis = image->rank - 1; axis >= 2; axis--) {
        double offset = how.alignment == HALF_PIXEL ? 0.5 : 0;
        Value *target = cast(b, iota(b, item_of(b, how.sizes, axis - 2)), F32);
        Value *source = mul(b, plus(b, target, offset), pick(b, steps, 0, axis - 2));
        source = plus(b, source, -offset);
        if (how.interpolation != NEAREST) {
            image = interpolate_axis(b, image, axis, source, how.interpolation == CUBIC);
            continue;
        }
        /* The float just under a half, so that the sum cannot round up to the next integer. */
        if (how.alignment == ALIGN_CORNERS)
            source = plus(b, source, 0.5 - unit_roundoff(F32) / 2);
        image = gather(b, image, cast(b, source, I64), axis);
    }
    return image;
}

/* Sampling at a grid */

/* From [-1, 1] to pixels, folded into the image unless zeros lie outside. */
static Value *grid_pixels(Builder *b, Value *coordinates, Value *size, GridSampling how)
{
    double margin = how.align_corners ? 0 : 0.5;
    Value *last = plus(b, size, -1);
    Value *span = how.align_corners ? last : size;
    Value *pixels = plus(b, mul(b, plus(b, coordinates, 1), times(b, span, 0.5)), -margin);
    if (how.outside == OUTSIDE_REFLECTION) {
        Value *period = at_least(b, times(b, span, 2), 1);
        Value *distance = absolute(b, plus(b, pixels, margin));
        Value *periods = unary(b, OP_Floor, divide(b, distance, period));
        Value *rest = sub(b, distance, mul(b, periods, period));
        pixels = plus(b, minimum(b, rest, sub(b, period, rest)), -margin);
    }
    return how.outside == OUTSIDE_ZEROS ? pixels : between_0_and(b, pixels, last);
}

/* One gather fetches all the neighbours: each spatial axis adds a leading axis for its two. */
Value *sample_by_gathers(Builder *b, Value *image, Value *grid, GridSampling how)
{
    int rank = image->rank;
    grid = widened(b, grid);
    Value *rows = along_axis(b, iota(b, size_of(b, image, 0)), 0, rank - 1);
    Value *weights = NULL;
    Value *border = SHAPE(b, VECTOR(b, 0, 0), repeated(b, 1, rank - 2));
    Value *framed = pad(b, image, SHAPE(b, border, border), NULL);
    for (int axis = 2; axis < rank; axis++) {
        Value *size = cast(b, size_of(b, image, axis), grid->dtype);
        Value *pixels = grid_pixels(b, pick(b, grid, -1, rank - 1 - axis), size, how);
        Value *taps;
        if (how.interpolation == NEAREST) {
            taps = how.halves_away_from_zero ? rounded_half_away(b, pixels)
                                             : unary(b, OP_Round, pixels);
        } else {
            Value *both = float_vector(b, grid->dtype, FLOATS(0, 1));
            taps = add(b, unary(b, OP_Floor, pixels), along_axis(b, both, 0, rank + axis - 2));
        }
        /* Outside lies a border of zeros. A weight of 0 would make NaN of an infinity. */
        Value *inside = minimum(b, at_least(b, taps, -1), size);
        if (how.ends_at_centers)
            inside = where(b, equal(b, pixels, between_0_and(b, pixels, plus(b, size, -1))), inside,
                           size);
        if (how.interpolation != NEAREST) {
            Value *weight = number_minus(b, 1, absolute(b, sub(b, pixels, taps)));
            weights = weights ? mul(b, weights, weight) : weight;
        }
        rows = add(b, mul(b, rows, size_of(b, framed, axis)), plus(b, cast(b, inside, I64), 1));
    }
    Value *table =
        emit(b, OP_Flatten, VALUES(move_axis(b, framed, 1, -1)), ATTRS(attr_int("axis", rank - 1)));
    Value *terms = gather(b, table, rows, 0);
    if (weights)
        terms = mul(b, terms, unsqueeze(b, cast(b, weights, image->dtype), INTS(weights->rank)));
    Value *sum = reduce(b, OP_ReduceSum, terms, ints_range(b->ctx, 0, terms->rank - rank), false);
    return move_axis(b, sum, -1, 1);
}
