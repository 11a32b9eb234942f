/* The same few boxes, laid around every cell of a feature map: [H, W, boxes, 4]. */
#include <math.h>

#include "ir/words/formulas.h"
#include "lower/detection/boxes.h"

enum { MAX_PRIORS = 4096 }; /* to a cell */

/* Appends the corners of a box around the origin. */
static void push_box(Builder *b, Floats *corners, double width, double height)
{
    if (corners->n >= 4 * MAX_PRIORS)
        REFUSE(b, "a cell has more than %d boxes", MAX_PRIORS);
    for (int i = 0; i < 4; i++)
        PUSH(b->ctx, *corners, (i % 2 ? height : width) * (i < 2 ? -0.5 : 0.5));
}

static void push_stretched_box(Builder *b, Floats *corners, double size, double ratio)
{
    push_box(b, corners, size * sqrt(ratio), size / sqrt(ratio));
}

static Value *box_table(Builder *b, DType dtype, Floats corners)
{
    REQUIRE(b, corners.n > 0, "it has no box sizes");
    return float_tensor(b, dtype, INTS(corners.n / 4, 4), corners);
}

/* (x, y) as (x, y, x, y). */
static Value *for_both_corners(Builder *b, Value *points)
{
    return concat(b, VALUES(points, points), -1);
}

static Value *feature_map(Builder *b, const Op *op)
{
    return of_rank(b, arg(b, op, "input"), 4);
}

/* The distance between cells, in the image's pixels. */
static Value *step_of(Builder *b, const Op *op)
{
    Value *map = feature_map(b, op);
    Value *image = of_rank(b, arg(b, op, "image"), 4);
    double across = arg_float(b, op, "step_w", 0);
    double down = arg_float(b, op, "step_h", 0);
    if (across != 0 && down != 0)
        return pair(b, map->dtype, across, down);
    return divide(b, width_and_height(b, image, map->dtype), width_and_height(b, map, map->dtype));
}

/* Lays `boxes` around the cells' centers, in fractions of the image. */
static Value *laid_over_image(Builder *b, const Op *op, Value *step, Value *boxes)
{
    Value *cells = cells_of(b, feature_map(b, op), step->dtype);
    Value *centers = mul(b, plus(b, cells, arg_float(b, op, "offset", 0.5)), step);
    Value *pixels = add(b, unsqueeze(b, for_both_corners(b, centers), INTS(2)), boxes);
    Value *image = width_and_height(b, arg(b, op, "image"), step->dtype);
    Value *laid = divide(b, pixels, for_both_corners(b, image));
    if (arg_bool(b, op, "clip", true))
        return clamped(b, laid, 0, 1);
    return laid;
}

static void give_priors(Builder *b, const Op *op, Value *boxes)
{
    Floats variances = arg_floats(b, op, "variances", NO_FLOATS);
    REQUIRE(b, variances.n == 4, "it needs 4 variances");
    result(b, op, 0, boxes);
    result(b, op, 1, expand(b, float_vector(b, boxes->dtype, variances), shape_of(b, boxes)));
}

/* 1, then each ratio that is new, followed by its inverse when they flip. */
static Floats distinct_ratios(Builder *b, const Op *op)
{
    Floats given = arg_floats(b, op, "aspect_ratios", NO_FLOATS);
    bool flips = arg_bool(b, op, "flip", true);
    REQUIRE(b, given.n < MAX_PRIORS, "it has too many aspect ratios");
    Floats ratios = {0};
    PUSH(b->ctx, ratios, 1);
    for (int i = 0; i < given.n; i++) {
        bool is_new = true;
        for (int j = 0; j < ratios.n; j++)
            is_new &= fabs(given.v[i] - ratios.v[j]) >= 1e-6;
        if (is_new)
            PUSH(b->ctx, ratios, given.v[i]);
        if (is_new && flips)
            PUSH(b->ctx, ratios, 1 / given.v[i]);
    }
    return ratios;
}

static void lower_prior_box(Builder *b, const Op *op)
{
    Floats sizes = arg_floats(b, op, "min_sizes", NO_FLOATS);
    Floats max_sizes = arg_floats(b, op, "max_sizes", NO_FLOATS);
    REQUIRE(b, !max_sizes.n || max_sizes.n == sizes.n, "max_sizes and min_sizes do not pair up");
    Floats ratios = distinct_ratios(b, op);
    /* The larger square follows this ratio's box. */
    int before_square = arg_bool(b, op, "min_max_aspect_ratios_order", false) ? 0 : ratios.n - 1;
    Floats corners = {0};
    for (int i = 0; i < sizes.n; i++) {
        for (int j = 0; j < ratios.n; j++) {
            push_stretched_box(b, &corners, sizes.v[i], ratios.v[j]);
            if (max_sizes.n && j == before_square)
                push_stretched_box(b, &corners, sqrt(sizes.v[i] * max_sizes.v[i]), 1);
        }
    }
    Value *step = step_of(b, op);
    give_priors(b, op, laid_over_image(b, op, step, box_table(b, step->dtype, corners)));
}

/* Each size and ratio is repeated on a density x density grid, whose pitch is in whole pixels. */
static Value *dense_boxes(Builder *b, const Op *op, Value *step)
{
    Floats sizes = arg_floats(b, op, "fixed_sizes", NO_FLOATS);
    Floats ratios = arg_floats(b, op, "fixed_ratios", NO_FLOATS);
    Ints densities = arg_ints(b, op, "densities", NO_INTS);
    REQUIRE(b, densities.n == sizes.n, "densities and fixed_sizes do not pair up");
    Floats corners = {0};
    Floats pitches = {0}; /* from the cell's edge to each corner's box */
    Floats divisors = {0};
    for (int i = 0; i < sizes.n; i++) {
        int64_t density = densities.v[i];
        REQUIRE(b, density > 0 && density < MAX_PRIORS, "a density is out of range");
        for (int64_t j = 0; j < ratios.n * density * density; j++) {
            push_stretched_box(b, &corners, sizes.v[i], ratios.v[j / density / density]);
            for (int k = 0; k < 4; k++) {
                int64_t place = (k % 2 ? j / density : j) % density;
                PUSH(b->ctx, pitches, (double)place + 0.5);
                PUSH(b->ctx, divisors, (double)density);
            }
        }
    }
    Value *span =
        unary(b, OP_Floor, times(b, add(b, item_of(b, step, 0), item_of(b, step, 1)), 0.5));
    Value *pitch = unary(b, OP_Floor, divide(b, span, box_table(b, step->dtype, divisors)));
    Value *shift = sub(b, mul(b, pitch, box_table(b, step->dtype, pitches)), times(b, span, 0.5));
    return add(b, shift, box_table(b, step->dtype, corners));
}

static void lower_density_prior_box(Builder *b, const Op *op)
{
    Value *step = step_of(b, op);
    Corners corners = corners_of(b, laid_over_image(b, op, step, dense_boxes(b, op, step)));
    /* Even without `clip`, no box reaches out of the image. */
    corners.low = with_number(b, OP_Max, corners.low, 0);
    corners.high = with_number(b, OP_Min, corners.high, 1);
    Value *boxes = boxes_of(b, corners);
    bool flattens = arg_bool(b, op, "flatten_to_2d", false);
    give_priors(b, op, flattens ? reshape_to(b, boxes, INTS(-1, 4)) : boxes);
}

/* Rounds a result that Paddle computes in `dtype`, where a half may be one only in float32. */
static double rounded_in(DType dtype, double number)
{
    return round(dtype == F64 ? number : (float)number);
}

static void lower_anchor_generator(Builder *b, const Op *op)
{
    Value *map = feature_map(b, op);
    Floats sizes = arg_floats(b, op, "anchor_sizes", NO_FLOATS);
    Floats ratios = arg_floats(b, op, "aspect_ratios", NO_FLOATS);
    Floats stride = arg_floats(b, op, "stride", FLOATS(16, 16));
    REQUIRE(b, stride.n == 2, "it needs 2 strides");
    Floats corners = {0};
    for (int i = 0; i < ratios.n; i++) {
        double width = rounded_in(map->dtype, sqrt(stride.v[0] * stride.v[1] / ratios.v[i]));
        double height = rounded_in(map->dtype, width * ratios.v[i]);
        for (int j = 0; j < sizes.n; j++)
            push_box(b, &corners, sizes.v[j] / stride.v[0] * width - 1,
                     sizes.v[j] / stride.v[1] * height - 1);
    }
    double offset = arg_float(b, op, "offset", 0.5);
    for (int i = 0; i < corners.n; i++)
        corners.v[i] += offset * (stride.v[i % 2] - 1);
    Value *origins = mul(b, cells_of(b, map, map->dtype), float_vector(b, map->dtype, stride));
    origins = unsqueeze(b, for_both_corners(b, origins), INTS(2));
    give_priors(b, op, add(b, origins, box_table(b, map->dtype, corners)));
}

const Lowering prior_lowerings[] = {
    {lower_prior_box, .pir = "prior_box(input, image)", .legacy = "prior_box() Boxes Variances",
     .needs_float32 = true},
    {lower_density_prior_box, .legacy = "density_prior_box() Boxes Variances",
     .needs_float32 = true},
    {lower_anchor_generator, .legacy = "anchor_generator() Anchors Variances",
     .needs_float32 = true},
    {0},
};
