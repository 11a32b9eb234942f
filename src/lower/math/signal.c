/* Fourier transforms, and cutting signals into frames and back. */
#include "lower/operands.h"

typedef enum { FORWARD, INVERSE, FORWARD_HALF } Transform;

/* `x` has a last axis of 1 or 2 for its parts. An inverse is divided by its length. */
static Value *fourier(Builder *b, Value *x, int axis, Transform kind)
{
    /* ONNX Runtime takes the first axis for a batch. */
    if (axis == 0)
        return squeeze(b, fourier(b, unsqueeze(b, x, INTS(0)), 1, kind), INTS(0));
    Ints dims = ints_copy(b->ctx, dims_of(x));
    dims.v[x->rank - 1] = 2;
    if (kind == FORWARD_HALF)
        dims.v[axis] = dim_scaled(b, dims.v[axis], 1, 2, 2);
    Attrs attrs =
        ATTRS(attr_int("inverse", kind == INVERSE), attr_int("onesided", kind == FORWARD_HALF));
    return emit_typed(b, OP_DFT, VALUES(x, NULL, int_scalar(b, axis)), attrs, x->dtype, dims);
}

static Ints signal_axes(Builder *b, const Op *op, const Value *x)
{
    Ints axes = axis_indices(b, arg_ints(b, op, "axes", NO_INTS), x->rank - 1);
    REQUIRE(b, axes.n > 0, "there are no axes");
    return axes;
}

static bool is_forward(Builder *b, const Op *op)
{
    return arg_bool(b, op, "forward", true);
}

/* Scales `y` as Paddle does for the lengths of `signal`, given whether it is already divided. */
static Value *normalized(Builder *b, const Op *op, Value *y, Value *signal, bool is_divided)
{
    enum { BACKWARD_MODE, FORWARD_MODE, ORTHO_MODE };
    int mode = arg_choice(b, op, "normalization", "backward|forward|ortho");
    if (mode != ORTHO_MODE && is_divided == (is_forward(b, op) == (mode == FORWARD_MODE)))
        return y;
    Value *lengths = gather(b, shape_of(b, signal), int_vector(b, signal_axes(b, op, signal)), 0);
    Value *count = cast(b, reduce(b, OP_ReduceProd, lengths, INTS(0), false), y->dtype);
    return binary(b, is_divided ? OP_Mul : OP_Div, y,
                  mode == ORTHO_MODE ? unary(b, OP_Sqrt, count) : count);
}

static Value *fourier_along(Builder *b, Value *x, Ints axes, Transform kind)
{
    for (int i = 0; i < axes.n; i++)
        x = fourier(b, x, (int)axes.v[i], kind);
    return x;
}

static void lower_fft_c2c(Builder *b, const Op *op)
{
    Value *x = pairs_arg(b, op, "x");
    Transform kind = is_forward(b, op) ? FORWARD : INVERSE;
    Value *y = fourier_along(b, x, signal_axes(b, op, x), kind);
    result(b, op, 0, normalized(b, op, y, x, kind == INVERSE));
}

/* The inverse transform of a real signal is the conjugate of the forward one. */
static void lower_fft_r2c(Builder *b, const Op *op)
{
    Value *x = float_arg(b, op, "x");
    x = unsqueeze(b, x, INTS(x->rank));
    Ints axes = signal_axes(b, op, x);
    Transform last = arg_bool(b, op, "onesided", true) ? FORWARD_HALF : FORWARD;
    Value *y = fourier(b, x, (int)axes.v[axes.n - 1], last);
    y = fourier_along(b, y, ints_part(axes, 0, axes.n - 1), FORWARD);
    result(b, op, 0, normalized(b, op, is_forward(b, op) ? y : conjugate(b, y), x, false));
}

/* Mirrors half a spectrum into a whole one of `size` bins. */
static Value *whole_spectrum(Builder *b, Value *half, int axis, Value *size)
{
    Value *bins = iota(b, size);
    Value *mirrored = sub(b, size, bins);
    Value *is_mirrored = along_axis(b, less(b, mirrored, bins), axis, half->rank);
    Value *signs =
        where(b, is_mirrored, float_vector(b, half->dtype, FLOATS(1, -1)), scalar_like(b, half, 1));
    return mul(b, gather(b, half, minimum(b, bins, mirrored), axis), signs);
}

static void lower_fft_c2r(Builder *b, const Op *op)
{
    Value *x = pairs_arg(b, op, "x");
    Ints axes = signal_axes(b, op, x);
    int last = (int)axes.v[axes.n - 1];
    Transform kind = is_forward(b, op) ? FORWARD : INVERSE;
    int64_t given = arg_int(b, op, "last_dim_size", 0);
    Value *size = given > 0 ? int_scalar(b, given) : times(b, plus(b, size_of(b, x, last), -1), 2);
    x = whole_spectrum(b, fourier_along(b, x, ints_part(axes, 0, axes.n - 1), kind), last, size);
    Value *y = pick(b, fourier(b, x, last, kind), -1, 0);
    result(b, op, 0, normalized(b, op, y, x, kind == INVERSE));
}

static Value *positive_length(Builder *b, const Op *op, const char *name)
{
    int64_t length = arg_int(b, op, name, 0);
    REQUIRE(b, length > 0 && length <= INT32_MAX, "%s is out of range", name);
    return int_scalar(b, length);
}

static bool has_time_first(Builder *b, const Op *op)
{
    int64_t axis = arg_int(b, op, "axis", -1);
    REQUIRE(b, axis == 0 || axis == -1, "axis is neither 0 nor -1");
    return axis == 0;
}

static void lower_frame(Builder *b, const Op *op)
{
    Value *x = arg(b, op, "x");
    Value *length = positive_length(b, op, "frame_length");
    Value *hop = positive_length(b, op, "hop_length");
    int axis = has_time_first(b, op) ? 0 : -1;
    Value *starts =
        range(b, int_scalar(b, 0), plus(b, sub(b, size_of(b, x, axis), length), 1), hop);
    Value *rows = axis == 0 ? starts : iota(b, length);
    Value *columns = axis == 0 ? iota(b, length) : starts;
    result(b, op, 0, gather(b, x, add(b, unsqueeze(b, rows, INTS(1)), columns), axis));
}

/* Adds up [batch, length, frames]. Frames are cut into pieces of one hop, and each kind of piece
 * gets a row. Reading the rows back one shorter than they were written moves row j by j places. */
static Value *overlapped(Builder *b, Value *x, Value *hop)
{
    Value *zero = int_scalar(b, 0);
    Value *length = size_of(b, x, 1);
    Value *frames = size_of(b, x, 2);
    Value *pieces = divide(b, plus(b, add(b, length, hop), -1), hop);
    Value *width = plus(b, add(b, frames, pieces), -1);
    x = pad(b, x, SHAPE(b, repeated(b, 0, 4), sub(b, mul(b, pieces, hop), length), pieces), NULL);
    x = swap_axes(b, reshape(b, x, SHAPE(b, zero, pieces, hop, plus(b, width, 1))), 2, 3);
    x = reshape(b, x, SHAPE(b, zero, mul(b, pieces, plus(b, width, 1)), hop));
    x = slice_between(b, x, 1, NULL, mul(b, pieces, width));
    x = reduce(b, OP_ReduceSum, reshape(b, x, SHAPE(b, zero, pieces, mul(b, width, hop))), INTS(1),
               false);
    return slice_between(b, x, 1, NULL, add(b, mul(b, plus(b, frames, -1), hop), length));
}

static void lower_overlap_add(Builder *b, const Op *op)
{
    Value *x = arg(b, op, "x");
    REQUIRE(b, x->rank >= 2, "the tensor has fewer than two axes");
    bool is_first = has_time_first(b, op);
    if (is_first)
        x = move_axis(b, move_axis(b, x, 1, -1), 0, -1);
    int leading = x->rank - 2;
    Value *flat =
        reshape(b, x, SHAPE(b, size_product(b, x, 0, leading), sizes_of(b, x, leading, x->rank)));
    Value *sums = overlapped(b, flat, positive_length(b, op, "hop_length"));
    sums = reshape(b, sums, SHAPE(b, sizes_of(b, x, 0, leading), size_of(b, sums, 1)));
    result(b, op, 0, is_first ? move_axis(b, sums, -1, 0) : sums);
}

const Lowering signal_lowerings[] = {
    {lower_fft_c2c, "fft_c2c(x)", .for_complex = true},
    {lower_fft_c2r, "fft_c2r(x)", .for_complex = true},
    {lower_fft_r2c, "fft_r2c(x)", .for_complex = true},
    {lower_frame, "frame(x)"},
    {lower_overlap_add, "overlap_add(x)"},
    {0},
};
