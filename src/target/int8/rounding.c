#include "target/int8/rounding.h"

#include <math.h>

#include "base/text.h"

enum { DEEPEST_LOOK = 6 };

static double number_in(Builder *b, const Value *constant, double fallback)
{
    double number;
    return known_float(b, constant, &number) ? number : fallback;
}

Rounding rounding_of(Builder *b, const Value *value)
{
    const Node *scaling = made_by(value, OP_DequantizeLinear);
    const Node *quantizing = scaling ? made_by(scaling->inputs.v[0], OP_QuantizeLinear) : NULL;
    if (!quantizing || scaling->inputs.v[0]->dtype != I8 || scaling->inputs.v[1]->rank)
        return (Rounding){0};
    double step = number_in(b, quantizing->inputs.v[1], 0);
    if (step <= 0 || !is_all(b, scaling->inputs.v[1], step))
        return (Rounding){0};
    return (Rounding){quantizing->inputs.v[0], quantizing->inputs.v[1], INT8_MIN, INT8_MAX};
}

static double level_of(Builder *b, double number, Rounding rounding)
{
    return rintf((float)number / (float)number_in(b, rounding.step, 1));
}

Rounding before_clips(Builder *b, Rounding rounding)
{
    const Node *clipping = made_by(rounding.source, OP_Clip);
    double low = 0;
    double high = INFINITY;
    if (clipping) {
        low = input_of(clipping, 1) ? number_in(b, clipping->inputs.v[1], NAN) : -INFINITY;
        high = input_of(clipping, 2) ? number_in(b, clipping->inputs.v[2], NAN) : INFINITY;
    }
    if (!(clipping || made_by(rounding.source, OP_Relu)) || !(low <= 0 && high >= 0))
        return rounding;
    return before_clips(b, (Rounding){rounding.source->producer->inputs.v[0], rounding.step,
                                      fmax(rounding.low, level_of(b, low, rounding)),
                                      fmin(rounding.high, level_of(b, high, rounding))});
}

bool only_selects(const Node *node)
{
    return node->op == OP_Concat || (node->op == OP_MaxPool && node->outputs.n == 1) ||
           (node->op == OP_Resize && same_text(node_string(node, "mode", "nearest"), "nearest"));
}

static bool is_gate(const Value *x)
{
    return made_by(x, OP_Sigmoid) || made_by(x, OP_HardSigmoid);
}

/* A number up to 0 that no element is below. */
static double lowest_value(Builder *b, const Value *x, int depth)
{
    const Node *node = x->producer;
    if (!node || depth > DEEPEST_LOOK)
        return -INFINITY;
    const Value *first = input_of(node, 0);
    switch (node->op) {
    case OP_HardSigmoid:
    case OP_Relu:
    case OP_Sigmoid: return 0;
    case OP_HardSwish: return -0.376;
    case OP_DequantizeLinear:
        return first->dtype == U8 && is_all(b, node->inputs.v[2], 0) ? 0 : -INFINITY;
    case OP_Mul:
        if (made_by(node->inputs.v[1], OP_Sigmoid) &&
            node->inputs.v[1]->producer->inputs.v[0] == first)
            return -0.279; /* swish */
        return is_gate(node->inputs.v[1]) ? lowest_value(b, first, depth + 1) : -INFINITY;
    case OP_AveragePool:
    case OP_GlobalAveragePool: return lowest_value(b, first, depth + 1);
    default: break;
    }
    double lowest = only_selects(node) && node->inputs.n <= 4 ? 0 : -INFINITY;
    for (int i = 0; i < (node->op == OP_Concat ? node->inputs.n : 1) && isfinite(lowest); i++)
        lowest = fmin(lowest, lowest_value(b, node->inputs.v[i], depth + 1));
    return lowest;
}

double lowest_level(Builder *b, Rounding rounding)
{
    return level_of(b, lowest_value(b, rounding.source, 0), rounding);
}

/* A zero point of 128 cannot stand in for a Relu, nor can 0 for the top of int8. */
Value *rounded_to_uint8(Builder *b, Rounding rounding, int zero)
{
    Value *zero_point = scalar(b, U8, zero);
    Value *levels =
        emit(b, OP_QuantizeLinear, VALUES(rounding.source, rounding.step, zero_point), NO_ATTRS);
    double low = rounding.low + zero;
    double high = rounding.high + zero;
    levels = clip(b, levels, low > 0 ? scalar(b, U8, low) : NULL,
                  high < UINT8_MAX ? scalar(b, U8, high) : NULL);
    return dequantized(b, levels, rounding.step, zero_point, 0);
}
