/* tract keeps sizes as formulas, and cannot work out one that data gave. A reduction makes it a
 * number. */
#include <math.h>

#include "ir/words/unroll.h"
#include "target/rewrite.h"

static Values least_by_reducing(Builder *b, const Node *node, const Target *target)
{
    (void)target;
    const Value *least = node->outputs.v[0];
    if (least->dtype != I64 || least->rank > 0)
        return NO_VALUES;
    return one_value(b, reduce(b, OP_ReduceMin, join_sizes(b, node->inputs), INTS(0), false));
}

static Values count_by_reducing(Builder *b, const Node *node, const Target *target)
{
    (void)target;
    Value *k = node->inputs.v[1];
    if (k->contents || made_by(k, OP_ReduceMin))
        return NO_VALUES;
    k = reduce(b, OP_ReduceMin, SHAPE(b, k, int_scalar(b, INT32_MAX)), INTS(0), true);
    return made_by(k, OP_ReduceMin) ? emit_like(b, node, VALUES(node->inputs.v[0], k)) : NO_VALUES;
}

Value *as_int64_numbers(Builder *b, Value *x, const Target *target)
{
    if (!has_operator(target, OP_CastLike))
        return x;
    return emit_typed(b, OP_CastLike, VALUES(x, int_scalar(b, 0)), NO_ATTRS, I64, dims_of(x));
}

/* A tensor whose size the data decides, and whose shape goes into `sizes`. */
static Value *measured_tensor(Builder *b, const Value *sizes, int depth)
{
    const Node *node = sizes && depth ? sizes->producer : NULL;
    Value *found = NULL;
    if (node && node->op == OP_Shape)
        return any_is_sized_by_data(b, node->inputs) ? node->inputs.v[0] : NULL;
    for (int i = 0; node && i < node->inputs.n && !found; i++)
        found = measured_tensor(b, node->inputs.v[i], depth - 1);
    return found;
}

Value *after_its_tensor(Builder *b, Value *y)
{
    enum { DEEPEST_FORMULA = 6 };
    Value *found = follows_from_data(y) ? NULL : measured_tensor(b, y, DEEPEST_FORMULA);
    if (!found || y->dtype == BOOL)
        return y;
    Value *zeros = cast(b, is_above(b, cast(b, found, F32), INFINITY), F32);
    Value *zero = reduce(b, OP_ReduceSum, zeros, ints_range(b->ctx, 0, found->rank), false);
    return add(b, cast(b, zero, y->dtype), y);
}

static Values cast_to_numbers(Builder *b, const Node *node, const Target *target)
{
    const Value *y = node->outputs.v[0];
    bool is_data = y->dtype == I64 && !y->is_size && has_operator(target, OP_CastLike);
    return is_data ? one_value(b, as_int64_numbers(b, node->inputs.v[0], target)) : NO_VALUES;
}

/* Its formula for the length of a range holds only for a positive step. */
static Values count_upwards(Builder *b, const Node *node, const Target *target)
{
    (void)target;
    Value **bounds = node->inputs.v;
    double step;
    if (!known_float(b, bounds[2], &step) || step >= 0)
        return NO_VALUES;
    Value *span = sub(b, bounds[0], bounds[1]);
    Value *zero = scalar_like(b, span, 0);
    return one_value(b, sub(b, bounds[0], range(b, zero, span, sub(b, zero, bounds[2]))));
}

const Rewrite tract_rewrites[] = {
    {OP_Range, SYMBOLIC_SIZES, count_upwards},
    {OP_Cast, SYMBOLIC_SIZES, cast_to_numbers},
    {OP_Min, SYMBOLIC_SIZES, least_by_reducing},
    {OP_TopK, SYMBOLIC_SIZES, count_by_reducing},
    {0},
};
