/* Comparing and clipping, for the dtypes on which an operator has no kernel. */
#include <math.h>

#include "target/rewrite.h"

/* Neither is below the other, and neither is NaN. */
static Values rewrite_equal(Builder *b, const Node *node, const Target *target)
{
    Value *x = node->inputs.v[0];
    Value *y = node->inputs.v[1];
    if (!is_float(x->dtype) || has_kernel(target, OP_Equal, F32))
        return NO_VALUES;
    Value *same = logical_not(b, logical_or(b, less(b, x, y), greater(b, x, y)));
    for (int i = 0; i < 2; i++) {
        Value *comparable = is_ordered(b, node->inputs.v[i]);
        if (!is_all(b, comparable, 1) || comparable->rank > 0)
            same = logical_and(b, same, comparable);
    }
    return one_value(b, same);
}

static bool is_exact_in_float64(Builder *b, const Value *x)
{
    double number;
    return x->dtype != I64 || (known_float(b, x, &number) && fabs(number) < 0x1p53);
}

/* Only floats have an order here. The difference of two int64 has the right sign unless it
 * overflows, and then twice the difference of the floats outweighs it. */
static Values rewrite_integer_order(Builder *b, const Node *node, const Target *target)
{
    Value *low = node->inputs.v[node->op == OP_Greater];
    Value *high = node->inputs.v[node->op == OP_Less];
    if (is_float(low->dtype) || has_kernel(target, node->op, I64))
        return NO_VALUES;
    if (is_exact_in_float64(b, low) || is_exact_in_float64(b, high))
        return one_value(b, less(b, cast(b, low, F64), cast(b, high, F64)));
    Value *rough = sub(b, cast(b, low, F64), cast(b, high, F64));
    Value *exact = cast(b, sub(b, low, high), F64);
    return one_value(b, is_below(b, add(b, times(b, rough, 2), exact), 0));
}

static Value *extreme_of_two(Builder *b, OnnxOp op, Value *x, Value *y, const Target *target)
{
    double bound;
    bool is_max = op == OP_Max;
    if (x->dtype == F32 && target->opset < 8 && y->rank == 0 && known_float(b, y, &bound))
        return clamped(b, x, is_max ? bound : -INFINITY, is_max ? INFINITY : bound);
    Value *takes_x = is_max ? greater(b, x, y) : less(b, x, y);
    if (is_float(x->dtype))
        takes_x = logical_or(b, takes_x, unary(b, OP_IsNaN, x));
    return where(b, takes_x, x, y);
}

/* Min and Max broadcast from opset 8, and take integers from 12. */
static Values rewrite_extreme(Builder *b, const Node *node, const Target *target)
{
    Value *x = node->inputs.v[0];
    bool fits = is_float(x->dtype) && (x->dtype != F64 || has_kernel(target, node->op, F64));
    for (int i = 1; i < node->inputs.n && target->opset < 8; i++)
        fits = fits && same_shape(x, node->inputs.v[i]);
    if ((fits && has_operator(target, node->op)) || has_kernel(target, node->op, I64))
        return NO_VALUES;
    for (int i = 1; i < node->inputs.n; i++)
        x = extreme_of_two(b, node->op, x, node->inputs.v[i], target);
    return one_value(b, x);
}

/* Clip has float32 attributes for bounds up to opset 10, and takes integers from 12. */
static Values rewrite_clip(Builder *b, const Node *node, const Target *target)
{
    Value *x = node->inputs.v[0];
    Value *low = input_of(node, 1);
    Value *high = input_of(node, 2);
    double bound;
    bool is_fixed =
        (!low || known_float(b, low, &bound)) && (!high || known_float(b, high, &bound));
    bool fits = is_float(x->dtype) && x->dtype != F64 && (is_fixed || target->opset >= 11);
    if ((fits && has_operator(target, OP_Clip)) || has_kernel(target, OP_Clip, I64))
        return NO_VALUES;
    if (low)
        x = maximum(b, x, low);
    return one_value(b, high ? minimum(b, x, high) : x);
}

static Values rewrite_relu(Builder *b, const Node *node, const Target *target)
{
    Value *x = node->inputs.v[0];
    if (!is_integer(x->dtype) || has_kernel(target, OP_Relu, x->dtype))
        return NO_VALUES;
    return one_value(b, with_number(b, OP_Max, x, 0));
}

const Rewrite order_rewrites[] = {
    {OP_Clip, LACKS_OPERATOR | LACKS_USE | LACKS_DTYPE, rewrite_clip},
    {OP_Equal, LACKS_DTYPE, rewrite_equal},
    {OP_Greater, LACKS_DTYPE, rewrite_integer_order},
    {OP_Less, LACKS_DTYPE, rewrite_integer_order},
    {OP_Max, LACKS_OPERATOR | LACKS_USE | LACKS_DTYPE, rewrite_extreme},
    {OP_Min, LACKS_OPERATOR | LACKS_USE | LACKS_DTYPE, rewrite_extreme},
    {OP_Relu, LACKS_DTYPE, rewrite_relu},
    {0},
};
