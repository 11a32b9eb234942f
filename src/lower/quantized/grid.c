#include "lower/quantized/grid.h"

#include <math.h>

#include "ir/contents.h"

/* Paddle takes a range up to this for 0. */
#define NEGLIGIBLE_RANGE 1e-30

static bool is_float_weight(const Value *x)
{
    return x->dtype == F32 && x->contents && is_readable(x->contents) && element_count(x) > 0;
}

Value *largest_magnitude(Builder *b, Value *x, int axis)
{
    if (is_float_weight(x)) {
        Value *largest = channel_magnitudes(b, x, axis);
        return axis == WHOLE_TENSOR ? as_scalar(b, largest) : largest;
    }
    Ints others = ints_joined(b->ctx, ints_range(b->ctx, 0, (int)max_int(axis, 0)),
                              ints_range(b->ctx, axis + 1, x->rank));
    return reduce(b, OP_ReduceMax, absolute(b, x), others, false);
}

static Value *by_channel(Builder *b, Value *numbers, int axis, const Value *x)
{
    return axis == WHOLE_TENSOR ? numbers : along_axis(b, numbers, axis, x->rank);
}

static Value *scaled_levels(Builder *b, Value *levels, Value *step, int axis)
{
    return dequantized(b, levels, step, scalar(b, I8, 0), axis);
}

/* Saturates an activation at the ends of the grid, or only where int8 would not. */
static Value *saturated(Builder *b, Value *x, Grid grid, double range, bool before_int8)
{
    double bottom = grid.is_symmetric ? -grid.top : -grid.top - 1;
    bool stays_above = bottom == INT8_MIN || made_by(x, OP_Relu) || made_by(x, OP_Sigmoid);
    if (before_int8 && grid.top == INT8_MAX && stays_above)
        return x;
    return clamped(b, x, range * bottom / grid.top, range);
}

/* Paddle's arithmetic, step by step. It folds for a weight. */
static Value *computed_levels(Builder *b, Value *x, Grid grid)
{
    Value *is_usable = is_above(b, grid.range, NEGLIGIBLE_RANGE);
    Value *divisor = where(b, is_usable, grid.range, plus(b, grid.range, 1e-6));
    Value *factor =
        by_channel(b, times(b, unary(b, OP_Reciprocal, divisor), grid.top), grid.axis, x);
    if (!grid.is_symmetric)
        return clamped(b, unary(b, OP_Round, mul(b, x, factor)), -grid.top - 1, grid.top);
    Value *range = by_channel(b, grid.range, grid.axis, x);
    x = mul(b, minimum(b, maximum(b, x, negated(b, range)), range), factor);
    /* Moves just under a half away from zero and truncates, all of which folds. */
    double half = 0.5 - unit_roundoff(x->dtype) / 2;
    return cast(b, cast(b, add(b, x, clamped(b, times(b, x, 4), -half, half)), I32), x->dtype);
}

Value *to_levels(Builder *b, Value *x, Grid grid)
{
    double range;
    bool is_activation = !x->contents && x->dtype == F32 && grid.axis == WHOLE_TENSOR &&
                         known_float(b, grid.range, &range) && range > NEGLIGIBLE_RANGE;
    if (is_activation && options_of(b)->dequantize)
        return times(b, saturated(b, x, grid, range, false), grid.top / range);
    if (!is_activation || grid.top > INT8_MAX)
        return computed_levels(b, x, grid);
    Value *step = over(b, grid.range, grid.top);
    Values inputs = VALUES(saturated(b, x, grid, range, true), step, scalar(b, I8, 0));
    return cast(b, emit(b, OP_QuantizeLinear, inputs, NO_ATTRS), F32);
}

/* The same levels as int8, or NULL when they are not known to fit. */
static Value *as_int8(Builder *b, Value *levels)
{
    const Node *widening = made_by(levels, OP_Cast);
    if (widening && widening->inputs.v[0]->dtype == I8)
        return widening->inputs.v[0];
    if (levels->dtype == I8)
        return levels;
    bool fits = is_float_weight(levels) && holds_levels(b, levels);
    return fits ? cast(b, levels, I8) : NULL;
}

/* Paddle 1 convolves or multiplies the levels, and scales the result. Runtimes look for scaled
 * operands instead. NULL when `sums` is no such result. */
static Value *with_scaled_operands(Builder *b, Value *sums, Value *step, int axis)
{
    const Node *node = made_by(sums, OP_Conv) ? made_by(sums, OP_Conv) : made_by(sums, OP_MatMul);
    const Node *flattening = node ? made_by(node->inputs.v[0], OP_Reshape) : NULL;
    const Node *widening =
        node ? made_by((flattening ? flattening : node)->inputs.v[0], OP_Cast) : NULL;
    const Node *quantizing = widening ? made_by(widening->inputs.v[0], OP_QuantizeLinear) : NULL;
    if (!quantizing || input_of(node, 2) || !node->inputs.v[1]->contents)
        return NULL;
    bool is_conv = node->op == OP_Conv;
    Value *weight = as_int8(b, node->inputs.v[1]);
    if (!weight || weight->rank < 2 ||
        (axis != WHOLE_TENSOR && axis != (is_conv ? 1 : sums->rank - 1)))
        return NULL;
    if (axis != WHOLE_TENSOR)
        axis = is_conv ? 0 : weight->rank - 1;
    Value *input_step = quantizing->inputs.v[1];
    Value *x = scaled_levels(b, widening->inputs.v[0], input_step, WHOLE_TENSOR);
    if (flattening)
        x = emit(b, OP_Reshape, VALUES(x, flattening->inputs.v[1]), flattening->attrs);
    weight = scaled_levels(b, weight, divide(b, step, input_step), axis);
    return emit(b, node->op, VALUES(x, weight), node->attrs);
}

/* What a product was before a factor that `step` undoes. NULL when there is none. */
static Value *before_scaling(Builder *b, const Value *levels, const Value *step)
{
    const Node *scaling = made_by(levels, OP_Mul);
    double factor;
    double undoing;
    bool cancels = scaling && scaling->inputs.v[1]->rank == 0 &&
                   known_float(b, scaling->inputs.v[1], &factor) &&
                   known_float(b, step, &undoing) && fabs(factor * undoing - 1) < 1e-6;
    return cancels ? scaling->inputs.v[0] : NULL;
}

Value *from_levels(Builder *b, Value *levels, Grid grid)
{
    Value *step = over(b, grid.range, grid.top);
    Value *shorter = NULL;
    if (options_of(b)->dequantize) {
        shorter = before_scaling(b, cast(b, levels, step->dtype), step);
    } else if (step->dtype == F32 && step->contents) {
        Value *bytes = as_int8(b, levels);
        shorter = bytes ? scaled_levels(b, bytes, step, grid.axis)
                        : with_scaled_operands(b, levels, step, grid.axis);
    }
    return shorter ? shorter
                   : mul(b, cast(b, levels, step->dtype), by_channel(b, step, grid.axis, levels));
}
