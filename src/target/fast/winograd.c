/* Winograd's convolution along one axis, for a runtime that has only the direct one.
 *
 * A tile of outputs is a product of polynomials, so it follows from their values at a few points.
 * For each point, a depthwise convolution evaluates the input, and a dense one with a single row of
 * the window multiplies. One matrix product then makes the tile. With 8 points, 6 outputs of a
 * window of 3 take 8 rows of multiplications instead of 18. The weights stay as they are in the
 * file, and the runtime evaluates them once, as it loads. */
#include "target/fast/winograd.h"

#include <math.h>

#include "ir/words/indexing.h"

enum { HEIGHT = 2, WIDTH = 3, MOST_POINTS = 8, FEWEST_POINTS = 6, LONGEST_PIECE = 5 };

/* The last point is always infinity. These make every coefficient of the input exact. */
static const double finite_points[MOST_POINTS - 1] = {1, 0, -1, 2, -0.5, -2, 0.5};

/* A window longer than LONGEST_PIECE is cut into pieces, which start one tile apart. */
typedef struct {
    int axis;
    int points;
    int tile;
    int pieces;
} Plan;

/* The convolution as it is along one axis. */
typedef struct {
    int64_t taps, dilation, before, after;
} Line;

static Line line_of(const Node *conv, int axis)
{
    Ints pads = node_ints(conv, "pads");
    return (Line){conv->inputs.v[1]->dims[axis], node_ints(conv, "dilations").v[axis - 2],
                  pads.v[axis - 2], pads.v[axis]};
}

static int other_axis(int axis)
{
    return HEIGHT + WIDTH - axis;
}

static Plan plan_for(const Node *conv, int axis, int points)
{
    int taps = (int)conv->inputs.v[1]->dims[axis];
    int tile = points + 1 - (int)min_int(taps, LONGEST_PIECE);
    return (Plan){axis, points, tile,
                  1 + (int)(max_int(taps - LONGEST_PIECE, 0) + tile - 1) / tile};
}

/* An unknown size counts as that of a small picture, or at most one that every tile divides. */
static double assumed_size(const Builder *b, Dim dim)
{
    enum { SMALL_PICTURE = 224 };
    return is_known(dim) ? (double)dim : fmin(ceil(SMALL_PICTURE / dim_stride(b, dim)), 60);
}

/* The time over that of the direct form. Moving a value and fetching a weight are counted in
 * multiplications, at their cost with AVX-512, where it pays least. */
static double relative_cost(const Builder *b, const Node *conv, Plan plan)
{
    enum { PER_VALUE = 90, PER_WEIGHT = 24 };
    const Dim *window = conv->inputs.v[1]->dims;
    const Dim *result = conv->outputs.v[0]->dims;
    Line line = line_of(conv, plan.axis);
    double length = assumed_size(b, result[plan.axis]);
    double breadth = assumed_size(b, result[other_axis(plan.axis)]);
    /* Taps that only meet padding cost nothing. */
    double row = (double)(window[0] * window[1]) *
                 fmin((double)window[other_axis(plan.axis)],
                      assumed_size(b, conv->inputs.v[0]->dims[other_axis(plan.axis)]));
    double tiles = ceil(length / (double)(plan.tile * line.dilation)) * (double)line.dilation;
    double moves = PER_VALUE * (double)(window[0] + window[1]) * (plan.axis == WIDTH ? 1.4 : 1);
    double per_point = (tiles * breadth + PER_WEIGHT) * row * plan.pieces + tiles * breadth * moves;
    return plan.points * per_point / ((length * breadth + PER_WEIGHT) * row * (double)line.taps);
}

/* Dilated rows become plain ones in a wider picture. Columns have no such view. */
static bool can_tile(const Node *conv, int axis)
{
    enum { LONGEST_WINDOW = 32 };
    Line line = line_of(conv, axis);
    return line.taps > 1 && line.taps <= LONGEST_WINDOW &&
           (line.dilation == 1 || (axis == HEIGHT && is_known(conv->inputs.v[0]->dims[axis]) &&
                                   line.before % line.dilation == 0));
}

/* One with no points if none pays. */
static Plan best_plan(const Builder *b, const Node *conv)
{
    Plan best = {0};
    double lowest = 0.95;
    for (int axis = HEIGHT; axis <= WIDTH; axis++)
        for (int points = FEWEST_POINTS; points <= MOST_POINTS && can_tile(conv, axis); points++) {
            Plan plan = plan_for(conv, axis, points);
            double cost = relative_cost(b, conv, plan);
            if (cost < lowest) {
                lowest = cost;
                best = plan;
            }
        }
    return best;
}

/* The coefficients of the polynomial whose roots are the other finite points, from the lowest. */
static Floats input_coefficients(Builder *b, Plan plan, int point)
{
    Floats product = {NEW_ARRAY(b->ctx, double, plan.points), plan.points};
    product.v[0] = 1;
    for (int root = 0; root < plan.points - 1; root++)
        for (int i = plan.points - 1; root != point && i >= 0; i--)
            product.v[i] = (i ? product.v[i - 1] : 0) - finite_points[root] * product.v[i];
    return product;
}

/* What one of `count` coefficients adds to a polynomial's value at a point. */
static double power_at(Plan plan, int point, int exponent, int count)
{
    double power = point < plan.points - 1 || exponent == count - 1;
    for (int i = 0; i < exponent && point < plan.points - 1; i++)
        power *= finite_points[point];
    return power;
}

/* [point, piece, tap] */
static Value *weight_matrix(Builder *b, Plan plan, int taps)
{
    Floats matrix = {0};
    for (int point = 0; point < plan.points; point++) {
        double distances = 1;
        for (int other = 0; other < plan.points - 1 && point < plan.points - 1; other++)
            distances *= other == point ? 1 : finite_points[point] - finite_points[other];
        for (int i = 0; i < plan.pieces * taps; i++) {
            int tap = i % taps;
            int piece = (int)min_int(tap / plan.tile, plan.pieces - 1);
            double power =
                power_at(plan, point, tap - piece * plan.tile, plan.points + 1 - plan.tile);
            PUSH(b->ctx, matrix, piece == i / taps ? power / distances : 0);
        }
    }
    return float_tensor(b, F32, INTS(plan.points, plan.pieces, taps), matrix);
}

/* [output in the tile, point] */
static Value *output_matrix(Builder *b, Plan plan)
{
    Floats matrix = {0};
    for (int i = 0; i < plan.tile * plan.points; i++)
        PUSH(b->ctx, matrix, power_at(plan, i % plan.points, i / plan.points, plan.tile));
    return float_tensor(b, F32, INTS(plan.tile, plan.points), matrix);
}

/* A convolution whose window has `step` along `axis`, and no stride across it. */
static Value *convolved(Builder *b, Values inputs, int axis, int step, Line along, Line across)
{
    Line rows = axis == HEIGHT ? along : across;
    Line columns = axis == HEIGHT ? across : along;
    return emit(
        b, OP_Conv, inputs,
        ATTRS(attr_ints("kernel_shape", INTS(rows.taps, columns.taps)),
              attr_ints("strides", axis == HEIGHT ? INTS(step, 1) : INTS(1, step)),
              attr_ints("pads", INTS(rows.before, columns.before, rows.after, columns.after)),
              attr_ints("dilations", INTS(rows.dilation, columns.dilation)),
              attr_int("group", inputs.v[0]->dims[1] / inputs.v[1]->dims[1])));
}

/* The value of each tile of the input at a point. Zeros follow, up to the end of the last tile. */
static Value *input_at(Builder *b, Value *x, Plan plan, Line line, int point)
{
    Ints window = INTS(1, 1, 1, 1);
    window.v[plan.axis] = plan.points;
    Value *filter = float_tensor(b, F32, window, input_coefficients(b, plan, point));
    window.v[0] = x->dims[1];
    int64_t reach = (plan.pieces - 1) * plan.tile + plan.points - line.taps;
    Line along = {plan.points, 1, line.before / line.dilation,
                  (line.after + line.dilation - 1) / line.dilation + reach};
    return convolved(b, VALUES(x, expand(b, filter, int_vector(b, window))), plan.axis, plan.tile,
                     along, (Line){1, 1});
}

/* One weight for each point, with the pieces in the place of the window's axis. */
static Values weights_at_points(Builder *b, Value *weight, Plan plan)
{
    Ints dims =
        INTS(plan.points, weight->dims[0], weight->dims[1], weight->dims[2], weight->dims[3]);
    dims.v[1 + plan.axis] = plan.pieces;
    Value *matrix = weight_matrix(b, plan, (int)weight->dims[plan.axis]);
    const char *equation = plan.axis == HEIGHT ? "tph,kchw->tkcpw" : "tpw,kchw->tkchp";
    Value *all = emit_typed(b, OP_Einsum, VALUES(matrix, weight),
                            ATTRS(attr_string("equation", equation)), F32, dims);
    return split_evenly(b, merge_axes(b, all, 0, 2), 0, plan.points);
}

/* `values` has the batch of each point in turn. */
static Value *tiles_from(Builder *b, Value *values, Plan plan, int64_t dilation)
{
    Value *y = matmul(b, output_matrix(b, plan), reshape_to(b, values, INTS(plan.points, -1)));
    if (plan.axis == HEIGHT)
        y = reshape(b, y,
                    SHAPE(b, VECTOR(b, plan.tile, -1),
                          times(b, size_of(b, values, WIDTH), (double)dilation)));
    Value *growth = plan.axis == HEIGHT ? VECTOR(b, 1, plan.tile, 1) : VECTOR(b, 1, 1, plan.tile);
    Value *sizes = mul(b, sizes_of(b, values, 1, WIDTH + 1), growth);
    return reshape(b, swap_axes(b, y, 0, 1), SHAPE(b, int_scalar(b, -1), sizes));
}

static Value *with_rows_joined(Builder *b, Value *x, int64_t count)
{
    Value *width = times(b, size_of(b, x, WIDTH), (double)count);
    int64_t rows = (x->dims[HEIGHT] + count - 1) / count;
    x = pad_axis(b, x, HEIGHT, 0, rows * count - x->dims[HEIGHT], NULL);
    return reshape(b, x, SHAPE(b, VECTOR(b, 0, 0, rows), width));
}

static Value *tiled(Builder *b, const Node *conv, Plan plan)
{
    Value *image = conv->inputs.v[0];
    Line line = line_of(conv, plan.axis);
    Value *x = line.dilation > 1 ? with_rows_joined(b, image, line.dilation) : image;
    Values weights = weights_at_points(b, conv->inputs.v[1], plan);
    Values products = {0};
    for (int point = 0; point < plan.points; point++) {
        Value *values = input_at(b, x, plan, line, point);
        if (line.dilation > 1)
            values = reshape(b, values,
                             SHAPE(b, VECTOR(b, 0, 0, values->dims[HEIGHT] * line.dilation),
                                   size_of(b, image, WIDTH)));
        /* The first point is 1, which counts once in every output. */
        Values inputs = VALUES(values, weights.v[point], point ? NULL : input_of(conv, 2));
        Value *product = convolved(b, inputs, plan.axis, 1, (Line){plan.pieces, line.dilation},
                                   line_of(conv, other_axis(plan.axis)));
        PUSH(b->ctx, products, product);
    }
    Value *y = tiles_from(b, concat(b, products, 0), plan, line.dilation);
    int64_t growth = line.before + line.after - (line.taps - 1) * line.dilation;
    return slice_between(b, y, plan.axis, NULL,
                         plus(b, size_of(b, image, plan.axis), (double)growth));
}

Value *by_winograd(Builder *b, const Node *conv)
{
    const Value *x = conv->inputs.v[0];
    const Value *weight = conv->inputs.v[1];
    if (x->dtype != F32 || x->rank != 4 || may_be_empty(b, conv->outputs.v[0], 0) ||
        !weight->contents || x->dims[1] != weight->dims[1] || node_ints(conv, "pads").n != 4 ||
        node_ints(conv, "dilations").n != 2 || !ints_all(node_ints(conv, "strides"), 1) ||
        element_count(weight) <= 0)
        return NULL;
    Plan plan = best_plan(b, conv);
    return plan.points ? tiled(b, conv, plan) : NULL;
}
