/* The overlap of polygons, such as rotated boxes. */
#include "ir/words/formulas.h"
#include "lower/detection/boxes.h"

/* Each edge along `axis`, of two leading ones, from (x, y) onwards by (dx, dy). */
typedef struct {
    Value *x, *y, *dx, *dy;
    Value *left, *right;
} Edges;

static Edges edges_of(Builder *b, Value *planes, int axis)
{
    Ints xs = {0};
    for (int64_t i = 0; i <= planes->dims[0]; i += 2)
        PUSH(b->ctx, xs, i % planes->dims[0]);
    Value *starts = int_vector(b, ints_part(xs, 0, xs.n - 1));
    Value *ends = int_vector(b, ints_part(xs, 1, xs.n));
    Value *indices[] = {starts, plus(b, starts, 1), ends, plus(b, ends, 1)};
    Value *at[4];
    for (int i = 0; i < 4; i++)
        at[i] = gather(b, planes, unsqueeze(b, indices[i], INTS(1 - axis)), 0);
    return (Edges){at[0],
                   at[1],
                   sub(b, at[2], at[0]),
                   sub(b, at[3], at[1]),
                   minimum(b, at[0], at[2]),
                   maximum(b, at[0], at[2])};
}

/* x / y, where `x` is 0 whenever `y` is. */
static Value *share_of(Builder *b, Value *x, Value *y)
{
    return divide(b, x, where(b, with_number(b, OP_Equal, y, 0), scalar_like(b, y, 1), y));
}

static Value *total(Builder *b, Value *terms)
{
    return absolute(b, reduce(b, OP_ReduceSum, terms, INTS(0, 1), false));
}

static Value *area_within(Builder *b, Edges edges, int axis)
{
    Value *heights = sub(b, edges.y, slice_axis(b, edges.y, axis, 0, 1));
    return total(b, mul(b, edges.dx, add(b, heights, times(b, edges.dy, 0.5))));
}

static Value *gap_at(Builder *b, Edges one, Edges other, Value *x)
{
    Value *rise = mul(b, sub(b, x, one.x), share_of(b, one.dy, one.dx));
    Value *other_rise = mul(b, sub(b, x, other.x), share_of(b, other.dy, other.dx));
    return add(b, sub(b, one.y, other.y), sub(b, rise, other_rise));
}

/* A polygon is the signed sum of the strips under its edges. So the area that two share is half the
 * signed sum, over pairs of edges, of the area between the two, and no polygon need be clipped.
 * Left open: NMS of polygons that cross themselves. Parts that wind in opposite directions cancel.
 * Why: Paddle counts them so in a polygon's area, but not in an overlap. */
Value *polygon_overlap_of(Builder *b, Value *first, Value *second)
{
    enum { ROUNDINGS = 16 };
    Edges one = edges_of(b, first, 0);
    Edges other = edges_of(b, second, 1);
    Value *left = maximum(b, one.left, other.left);
    Value *right = minimum(b, one.right, other.right);
    Value *start = gap_at(b, one, other, left);
    Value *end = gap_at(b, one, other, right);
    Value *gaps = add(b, absolute(b, start), absolute(b, end));
    Value *crossing = with_number(b, OP_Min, mul(b, start, end), 0);
    gaps = add(b, gaps, times(b, share_of(b, crossing, gaps), 2));
    Value *zero = scalar_like(b, gaps, 0);
    Value *strips = where(b, less(b, left, right), mul(b, sub(b, right, left), gaps), zero);
    Value *signs = mul(b, unary(b, OP_Sign, one.dx), unary(b, OP_Sign, other.dx));
    Value *shared = times(b, total(b, mul(b, strips, signs)), 0.25);
    /* The strips of polygons that lie apart cancel, but for rounding. */
    Value *noise = times(b, total(b, strips), ROUNDINGS * 0.25 * unit_roundoff(gaps->dtype));
    Value *either = sub(b, add(b, area_within(b, one, 0), area_within(b, other, 1)), shared);
    return where(b, greater(b, shared, noise), divide(b, shared, either), zero);
}
