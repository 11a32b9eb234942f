/* Finds HardSwish, Gelu and LayerNormalization where a model spells them out. Fitting spells
 * them out again for a target that lacks them. */
#include <math.h>

#include "optimize/rules.h"

/* Models write these constants with six or seven digits. */
static bool is_near(double number, double wanted)
{
    return fabs(number - wanted) <= 2e-6 * fabs(wanted);
}

/* `value` as factor * result. */
static Value *without_factor(Builder *b, Value *value, double *factor)
{
    Value *x = scaled_operand(b, value->producer, factor);
    *factor = x ? *factor : 1;
    return x ? x : value;
}

/* The x of `x op wanted`, or NULL. `value` may be NULL. */
static Value *operand_of(Builder *b, const Value *value, OnnxOp op, double wanted)
{
    double number;
    Value *x = op == OP_Mul ? scaled_operand(b, value ? value->producer : NULL, &number)
                            : beside_number(b, made_by(value, op), &number);
    return x && is_near(number, wanted) ? x : NULL;
}

static Value *argument_of(const Value *value, OnnxOp op)
{
    const Node *node = made_by(value, op);
    return node ? node->inputs.v[0] : NULL;
}

static bool is_power(Builder *b, const Value *value, const Value *x, int exponent)
{
    if (exponent == 1 || !value)
        return value == x;
    const Node *power = made_by(value, OP_Pow);
    const Node *product = made_by(value, OP_Mul);
    for (int i = 0; product && i < 2; i++)
        if (product->inputs.v[i] == x && is_power(b, product->inputs.v[1 - i], x, exponent - 1))
            return true;
    return power && power->inputs.v[0] == x && is_all(b, power->inputs.v[1], exponent) &&
           same_shape(value, x);
}

/* sqrt(2 / pi) * (x + 0.044715 * x^3) */
static bool is_gelu_polynomial(Builder *b, const Value *value, const Value *x)
{
    const Node *sum = made_by(operand_of(b, value, OP_Mul, 0.7978845608), OP_Add);
    for (int i = 0; sum && i < 2; i++)
        if (sum->inputs.v[i] == x &&
            is_power(b, operand_of(b, sum->inputs.v[1 - i], OP_Mul, 0.044715), x, 3))
            return true;
    return false;
}

/* The activation that is x * gate / *factor, or NULL. */
static Value *gated(Builder *b, Value *x, const Value *gate, double *factor)
{
    const Node *ramp = made_by(gate, OP_HardSigmoid);
    const Node *clipped = made_by(gate, OP_Clip);
    *factor = clipped ? 6 : 1;
    if ((ramp && ramp->inputs.v[0] == x && is_near(node_float(ramp, "alpha", 0.2), 1.0 / 6) &&
         node_float(ramp, "beta", 0.5) == 0.5) ||
        (clipped && operand_of(b, clipped->inputs.v[0], OP_Add, 3) == x &&
         is_all(b, input_of(clipped, 1), 0) && is_all(b, input_of(clipped, 2), 6)))
        return unary(b, OP_HardSwish, x);

    *factor = 2;
    const Value *curve = operand_of(b, gate, OP_Add, 1);
    if (operand_of(b, argument_of(curve, OP_Erf), OP_Mul, 0.7071067812) == x)
        return unary(b, OP_Gelu, x);
    if (is_gelu_polynomial(b, argument_of(curve, OP_Tanh), x))
        return emit(b, OP_Gelu, VALUES(x), ATTRS(attr_string("approximate", "tanh")));
    return NULL;
}

static Value *fuse_activation(Builder *b, const Node *node)
{
    for (int i = 0; i < 2; i++) {
        double factors[3] = {1};
        Value *x = node->inputs.v[i];
        const Value *gate = without_factor(b, node->inputs.v[1 - i], &factors[1]);
        Value *fused = gate->uses == 1 ? gated(b, x, gate, &factors[2]) : NULL;
        if (!fused && gate->uses == 1)
            fused = gated(b, without_factor(b, x, &factors[0]), gate, &factors[2]);
        double factor = fused ? factors[0] * factors[1] * factors[2] : 0;
        if (fused)
            return is_near(factor, 1) ? fused : times(b, fused, factor);
    }
    return NULL;
}

/* The x whose mean over its last axes, from `*axis` on, `value` is. */
static Value *averaged(Builder *b, const Value *value, int *axis)
{
    const Node *mean = made_by(value, OP_ReduceMean);
    Ints axes;
    if (!mean || !node_int(mean, "keepdims", 1) || !known_ints(b, input_of(mean, 1), &axes))
        return NULL;
    axes = sorted_axes(b, axes, value->rank);
    *axis = value->rank - axes.n;
    return axes.n && axes.v[0] == *axis ? mean->inputs.v[0] : NULL;
}

/* (x - mean) / sqrt(mean((x - mean)^2) + epsilon). A scale and a bias are folded in afterwards. */
static Value *fuse_layer_norm(Builder *b, const Value *centred, const Value *deviation)
{
    const Node *difference = made_by(centred, OP_Sub);
    double epsilon;
    int axis;
    int variance_axis;
    const Value *variance =
        beside_number(b, made_by(argument_of(deviation, OP_Sqrt), OP_Add), &epsilon);
    if (!difference || !variance)
        return NULL;
    Value *x = difference->inputs.v[0];
    if (averaged(b, difference->inputs.v[1], &axis) != x ||
        !is_power(b, averaged(b, variance, &variance_axis), centred, 2) || axis != variance_axis)
        return NULL;
    Value *ones = full(b, sizes_of(b, x, axis, x->rank), scalar_like(b, x, 1));
    if (!ones->contents)
        return NULL;
    return emit(b, OP_LayerNormalization, VALUES(x, ones),
                ATTRS(attr_int("axis", axis), attr_float("epsilon", epsilon)));
}

Value *fuse_spelled_out(Builder *b, const Node *node)
{
    if ((node->op != OP_Mul && node->op != OP_Div) || node->outputs.v[0]->dtype != F32)
        return NULL;
    Value *const *operands = node->inputs.v;
    if (node->op == OP_Div)
        return fuse_layer_norm(b, operands[0], operands[1]);
    Value *fused = fuse_activation(b, node);
    for (int i = 0; i < 2 && !fused; i++)
        fused = fuse_layer_norm(b, operands[i], argument_of(operands[1 - i], OP_Reciprocal));
    return fused;
}
