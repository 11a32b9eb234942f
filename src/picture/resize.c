/* Resizing, with the sizes that the toolkits choose and the pixels that OpenCV or Pillow gives. */
#include "base/text.h"
#include "ir/words/formulas.h"
#include "ir/words/images.h"
#include "picture/step.h"

/* Python's int, math.ceil and round, of positive floats. Every opset has these operators. */

static Value *rounded_down(Builder *b, Value *x)
{
    return cast(b, x, I64);
}

static Value *rounded_up(Builder *b, Value *x)
{
    Value *whole = rounded_down(b, x);
    return add(b, whole, cast(b, greater(b, x, cast(b, whole, F64)), I64));
}

static Value *rounded_to_even(Builder *b, Value *x)
{
    Value *up = rounded_down(b, plus(b, x, 0.5));
    Value *is_odd = sub(b, up, times(b, over(b, up, 2), 2));
    Value *is_no_tie = cast(b, less(b, cast(b, up, F64), plus(b, x, 0.5)), I64);
    return sub(b, up, mul(b, is_odd, number_minus(b, 1, is_no_tie)));
}

static Value *number_over(Builder *b, double number, Value *x)
{
    return divide(b, scalar(b, F64, number), x);
}

static Value *longer_side(Builder *b, Value *sizes)
{
    return maximum(b, item_of(b, sizes, 0), item_of(b, sizes, 1));
}

/* OpenCV's INTER_NEAREST, which finds its source pixel in float64. */
static Value *nearest_along(Builder *b, Value *pixels, int axis, Value *size, Value *factor)
{
    /* ONNX Runtime would turn x * (1 / factor) into x / factor, which rounds otherwise. */
    Value *stride = number_over(b, 2, times(b, factor, 2));
    Value *source = mul(b, cast(b, iota(b, size), F64), stride);
    Value *last = plus(b, cast(b, size_of(b, pixels, axis), F64), -1);
    return gather(b, pixels, rounded_down(b, minimum(b, source, last)), axis);
}

/* Pillow widens its filter as it shrinks, so each pixel is a weighted mean of many. */
static Value *pillow_along(Builder *b, Value *pixels, int axis, Value *size, bool is_cubic)
{
    Value *from = size_of(b, pixels, axis);
    Value *stride = divide(b, cast(b, from, F32), cast(b, size, F32));
    Value *centers = mul(b, plus(b, cast(b, iota(b, size), F32), 0.5), stride);
    Value *sources = unsqueeze(b, plus(b, cast(b, iota(b, from), F32), 0.5), INTS(1));
    Value *reach = maximum(b, stride, scalar(b, F32, 1));
    Value *distance = divide(b, absolute(b, sub(b, sources, centers)), reach);
    Value *near = clamped(b, distance, 0, 1);
    /* Keys's kernel with a = -0.5. Each piece is 0 at a distance of 1, and the outer one at 2. */
    Value *weights = is_cubic
                         ? add(b, polynomial(b, near, FLOATS(1.5, -2.5, 0, 1)),
                               polynomial(b, clamped(b, distance, 1, 2), FLOATS(-0.5, 2.5, -4, 2)))
                         : number_minus(b, 1, near);
    weights = divide(b, weights, reduce(b, OP_ReduceSum, weights, INTS(0), true));
    return as_bytes(b, swap_axes(b, matmul(b, swap_axes(b, pixels, axis, 3), weights), axis, 3));
}

/* `factor` is NULL, or the scalar from which `sizes` were rounded. */
static void resize(Step step, Picture *picture, Value *sizes, Value *factor)
{
    Builder *b = step.b;
    const char *method = step_text(step, "interpolation");
    Value *pixels = picture->pixels;
    Value *ratios = divide(b, cast(b, sizes, F64), picture_sizes(b, pixels));
    Value *factors = factor ? expand(b, factor, VECTOR(b, 2)) : ratios;
    /* cv2.resize steps by a factor that it is given, and otherwise by the ratio of the sizes. */
    bool by_factor = factor && step_number(step, "byFactor");
    bool is_cubic = ends_with(method, "cubic");

    if (same_text(method, "nearest")) {
        for (int i = 0; i < 2; i++)
            pixels = nearest_along(b, pixels, 2 + i, item_of(b, sizes, i),
                                   item_of(b, by_factor ? factors : ratios, i));
    } else if (has_word("pillow-linear pillow-cubic", method)) {
        for (int i = 1; i >= 0; i--)
            pixels = pillow_along(b, pixels, 2 + i, item_of(b, sizes, i), is_cubic);
    } else if (*method && !has_word("linear cubic", method)) {
        reject_step(step, "interpolation");
    } else if (by_factor) {
        Resizing how = {is_cubic ? CUBIC : LINEAR, HALF_PIXEL, sizes, factors};
        pixels = resize_by_gathers(b, pixels, how);
    } else {
        Value *shape = SHAPE(b, sizes_of(b, pixels, 0, 2), sizes);
        pixels = emit(b, OP_Resize, VALUES(pixels, NULL, NULL, shape),
                      ATTRS(attr_string("mode", is_cubic ? "cubic" : "linear"),
                            attr_string("coordinate_transformation_mode", "half_pixel")));
    }
    picture->pixels = step_number(step, "bytes") ? as_bytes(b, pixels) : pixels;
    picture->resized = cast(b, sizes, F64);
    bool tells_factor = by_factor || step_number(step, "tellsFactor");
    picture->factors = mul(b, picture->factors, tells_factor ? factors : ratios);
}

void resize_to_size(Step step, Picture *picture)
{
    resize(step, picture, VECTOR(step.b, step_size(step, "height"), step_size(step, "width")),
           NULL);
}

/* The largest factor that keeps within every bound that the step gives. */
static Value *scale_factor(Step step, Value *sizes)
{
    static const char *const bounds[] = {"height", "width", "short", "long"};
    Builder *b = step.b;
    Value *height = item_of(b, sizes, 0);
    Value *width = item_of(b, sizes, 1);
    Value *sides[] = {height, width, minimum(b, height, width), longer_side(b, sizes)};
    Value *factor = NULL;
    for (int i = 0; i < 4; i++) {
        if (!step_number(step, bounds[i]))
            continue;
        Value *fitting = number_over(b, (double)step_size(step, bounds[i]), sides[i]);
        factor = factor ? minimum(b, factor, fitting) : fitting;
    }
    if (!factor)
        reject_step(step, "short");

    if (step_number(step, "longest")) {
        double longest = (double)step_size(step, "longest");
        Value *length = cast(b, rounded_to_even(b, mul(b, factor, sides[3])), F64);
        factor = where(b, is_above(b, length, longest), number_over(b, longest, sides[3]), factor);
    }
    const char *only = step_text(step, "only");
    if (*only)
        factor = (same_text(only, "shrink") ? minimum : maximum)(b, factor, scalar(b, F64, 1));
    return factor;
}

void resize_by_scale(Step step, Picture *picture)
{
    Builder *b = step.b;
    Value *from = picture_sizes(b, picture->pixels);
    Value *factor = scale_factor(step, from);
    bool rounds_down = same_text(step_text(step, "rounding"), "down");
    Value *sizes = (rounds_down ? rounded_down : rounded_to_even)(b, mul(b, from, factor));
    if (step_number(step, "limit")) {
        Value *exact = cast(b, sizes, F64);
        Value *fitting = number_over(b, (double)step_size(step, "limit"), longer_side(b, exact));
        sizes = rounded_down(b, mul(b, exact, minimum(b, fitting, scalar(b, F64, 1))));
    }
    /* A very narrow picture keeps one row, or one multiple of rows. */
    double multiple = step_number(step, "multiple") ? (double)step_size(step, "multiple") : 1;
    Value *least = maximum(b, cast(b, sizes, F64), scalar(b, F64, multiple));
    if (same_text(step_text(step, "snap"), "nearest"))
        sizes = times(b, rounded_to_even(b, over(b, least, multiple)), multiple);
    else
        sizes = up_to_multiple(b, rounded_down(b, least), (int64_t)multiple);
    resize(step, picture, sizes, factor);
}

/* A line of text gets the height, keeps its proportions, and is padded with grey on its right. */
void resize_line(Step step, Picture *picture)
{
    Builder *b = step.b;
    double height = (double)step_size(step, "height");
    double width = (double)step_size(step, "width");
    double widest = step_number(step, "widest");
    Value *from = picture_sizes(b, picture->pixels);
    Value *ratio = divide(b, item_of(b, from, 1), item_of(b, from, 0));
    Value *room = times(b, maximum(b, ratio, scalar(b, F64, width / height)), height);
    if (widest)
        room = widest == width ? scalar(b, F64, width) : minimum(b, room, scalar(b, F64, widest));
    room = rounded_down(b, room);
    Value *needed = cast(b, rounded_up(b, times(b, ratio, height)), F64);
    Value *used = rounded_down(b, minimum(b, needed, cast(b, room, F64)));

    resize(step, picture, SHAPE(b, int_scalar(b, (int64_t)height), used), NULL);
    Value *pads = SHAPE(b, repeated(b, 0, 7), sub(b, room, used));
    picture->pixels = pad(b, as_bytes(b, picture->pixels), pads, scalar(b, F32, 127.5));
}
