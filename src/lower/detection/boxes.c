#include "lower/detection/boxes.h"

#include <math.h>

#include "ir/words/formulas.h"

Value *arg_boxes(Builder *b, const Op *op, const char *name, int rank)
{
    Value *boxes = of_rank(b, arg(b, op, name), rank);
    Dim numbers = dim_at(b, boxes, -1);
    if (is_known(numbers) && numbers != 4)
        REFUSE(b, "`%s` must have 4 numbers a box", name);
    return boxes;
}

bool is_polygons(const Value *boxes)
{
    Dim numbers = boxes->rank ? boxes->dims[boxes->rank - 1] : 0;
    return numbers == 8 || numbers == 16 || numbers == 24 || numbers == 32;
}

Value *pair(Builder *b, DType dtype, double x, double y)
{
    return float_vector(b, dtype, FLOATS(x, y));
}

Corners corners_of(Builder *b, Value *boxes)
{
    Values halves = split(b, boxes, -1, VECTOR(b, 2, 2));
    return (Corners){halves.v[0], halves.v[1]};
}

Value *boxes_of(Builder *b, Corners corners)
{
    return concat(b, VALUES(corners.low, corners.high), -1);
}

Extent extent_of(Builder *b, Value *boxes, int end)
{
    Corners corners = corners_of(b, boxes);
    Value *size = plus(b, sub(b, corners.high, corners.low), end);
    return (Extent){add(b, corners.low, times(b, size, 0.5)), size};
}

Corners corners_around(Builder *b, Extent extent, int end)
{
    Value *half = times(b, extent.size, 0.5);
    return (Corners){sub(b, extent.center, half), plus(b, add(b, extent.center, half), -end)};
}

Value *apply_deltas(Builder *b, Value *priors, Value *deltas, int end, double max_growth)
{
    Extent prior = extent_of(b, priors, end);
    Values parts = split(b, deltas, -1, VECTOR(b, 2, 2));
    Value *growth = parts.v[1];
    if (isfinite(max_growth))
        growth = with_number(b, OP_Min, growth, max_growth);
    Extent moved = {add(b, mul(b, parts.v[0], prior.size), prior.center),
                    mul(b, unary(b, OP_Exp, growth), prior.size)};
    return boxes_of(b, corners_around(b, moved, end));
}

Value *clip_to_image(Builder *b, Value *boxes, Value *image, int end)
{
    Value *last = plus(b, gather(b, image, VECTOR(b, 1, 0, 1, 0), -1), -end);
    return with_number(b, OP_Max, minimum(b, boxes, last), 0);
}

Value *clip_to_original_image(Builder *b, Value *boxes, Value *info)
{
    Values parts = split(b, info, -1, VECTOR(b, 2, 1));
    /* Paddle rounds halves up, where ONNX's Round goes to the even number. */
    Value *image = unary(b, OP_Floor, plus(b, divide(b, parts.v[0], parts.v[1]), 0.5));
    return clip_to_image(b, boxes, cast(b, image, boxes->dtype), 1);
}

Value *area_of(Builder *b, Value *boxes, int end)
{
    Corners corners = corners_of(b, boxes);
    Value *size = sub(b, corners.high, corners.low);
    Value *flipped = is_below(b, reduce(b, OP_ReduceMin, size, INTS(-1), true), 0);
    Value *area = reduce(b, OP_ReduceProd, plus(b, size, end), INTS(-1), true);
    return where(b, flipped, scalar_like(b, area, 0), area);
}

Value *planes_of(Builder *b, Value *boxes, int end)
{
    if (is_polygons(boxes))
        return move_axis(b, boxes, -1, 0);
    return move_axis(b, concat(b, VALUES(boxes, area_of(b, boxes, end)), -1), -1, 0);
}

/* Combines the x plane with the y plane. */
static Value *across_axes(Builder *b, OnnxOp op, Value *planes)
{
    Values axes = split_evenly(b, planes, 0, 2);
    return binary(b, op, axes.v[0], axes.v[1]);
}

Value *overlap_of(Builder *b, Value *first, Value *second, int end)
{
    enum { LOW, HIGH, AREA, BOX_PLANES = 5 };
    if (first->dims[0] > BOX_PLANES)
        return polygon_overlap_of(b, first, second);
    Value **one = split(b, first, 0, VECTOR(b, 2, 2, 1)).v;
    Value **other = split(b, second, 0, VECTOR(b, 2, 2, 1)).v;
    Value *apart = logical_or(b, less(b, one[HIGH], other[LOW]), less(b, other[HIGH], one[LOW]));
    Value *inner = sub(b, minimum(b, one[HIGH], other[HIGH]), maximum(b, one[LOW], other[LOW]));
    Value *shared = across_axes(b, OP_Mul, plus(b, inner, end));
    Value *ratio = divide(b, shared, sub(b, add(b, one[AREA], other[AREA]), shared));
    Value *overlap = where(b, across_axes(b, OP_Or, apart), scalar_like(b, ratio, 0), ratio);
    return squeeze(b, overlap, INTS(0));
}

Value *width_and_height(Builder *b, Value *map, DType dtype)
{
    return cast(b, SHAPE(b, size_of(b, map, 3), size_of(b, map, 2)), dtype);
}

Value *cells_of(Builder *b, Value *map, DType dtype)
{
    Value *rows = cast(b, iota(b, size_of(b, map, 2)), dtype);
    Value *columns = cast(b, iota(b, size_of(b, map, 3)), dtype);
    return add(b, mul(b, along_axis(b, rows, 0, 3), pair(b, dtype, 0, 1)),
               mul(b, along_axis(b, columns, 0, 2), pair(b, dtype, 1, 0)));
}
