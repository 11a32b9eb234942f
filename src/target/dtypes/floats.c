/* For a runtime that holds every number as a float: integers are whole floats, and bools 0 or 1.
 * A result gets its dtype back by a Cast marked `is_exact`, which the next node looks through. */
#include "target/rewrite.h"

Value *floats_behind(const Value *x)
{
    const Node *node = made_by(x, OP_Cast);
    return node && find_attr(node, "is_exact") ? node->inputs.v[0] : NULL;
}

static bool is_whole(DType dtype)
{
    return dtype == BOOL || dtype == I32 || dtype == I64;
}

static Value *as_floats(Builder *b, Value *x)
{
    return floats_behind(x) ? floats_behind(x) : cast(b, x, F32);
}

static Value *is_positive(Builder *b, Value *x)
{
    return unary(b, OP_Ceil, clamped(b, x, 0, 1));
}

static Value *differs(Builder *b, Value *x, Value *y)
{
    return is_positive(b, absolute(b, sub(b, x, y)));
}

/* An infinity times 0 would be NaN, so it becomes the largest number. */
static Value *masked(Builder *b, Value *x, Value *mask, DType dtype)
{
    return mul(b, is_whole(dtype) ? x : clamped(b, x, dtype_lowest(F32), dtype_highest(F32)), mask);
}

/* The half keeps a whole quotient whole where the runtime multiplies by a reciprocal. */
static Value *quotient(Builder *b, Value *x, Value *y)
{
    Value *size = unary(b, OP_Floor, divide(b, plus(b, absolute(b, x), 0.5), absolute(b, y)));
    return mul(b, size, clamped(b, mul(b, x, y), -1, 1));
}

/* With the sign of `x` for fmod, and else with that of `y`. */
static Value *remainder_of(Builder *b, const Node *node, Value *x, Value *y)
{
    Value *rest = sub(b, x, mul(b, quotient(b, x, y), y));
    if (node_int(node, "fmod", 0))
        return rest;
    return add(b, rest, mul(b, y, is_positive(b, negated(b, mul(b, rest, y)))));
}

static Value *converted(Builder *b, Value *x, DType from, DType to)
{
    if (to == BOOL)
        return is_positive(b, absolute(b, x));
    if (is_whole(from) || !is_whole(to))
        return x;
    return add(b, unary(b, OP_Floor, with_number(b, OP_Max, x, 0)),
               unary(b, OP_Ceil, with_number(b, OP_Min, x, 0)));
}

/* NULL for an operator that does the same to floats. */
static Value *formula(Builder *b, const Node *node, Values in)
{
    Value *x = in.v[0];
    Value *y = in.v[in.n - 1];
    DType dtype = node->outputs.v[0]->dtype;
    switch (node->op) {
    case OP_Cast: return converted(b, x, node->inputs.v[0]->dtype, dtype);
    case OP_Less: return is_positive(b, sub(b, y, x));
    case OP_Greater: return is_positive(b, sub(b, x, y));
    case OP_LessOrEqual: return number_minus(b, 1, is_positive(b, sub(b, x, y)));
    case OP_GreaterOrEqual: return number_minus(b, 1, is_positive(b, sub(b, y, x)));
    case OP_Equal: return number_minus(b, 1, differs(b, x, y));
    case OP_Xor: return differs(b, x, y);
    case OP_Not: return number_minus(b, 1, x);
    case OP_And: return mul(b, x, y);
    case OP_Or: return maximum(b, x, y);
    case OP_Div: return quotient(b, x, y);
    case OP_Mod: return remainder_of(b, node, x, y);
    case OP_Where:
        return add(b, masked(b, in.v[1], x, dtype), masked(b, y, number_minus(b, 1, x), dtype));
    default: return NULL;
    }
}

/* The inputs that hold numbers to compute on, as against indices and sizes. A bit for each. */
static unsigned operands_of(const Node *node)
{
    const char *name = operator_name(node->op);
    if (has_word("Abs Add And Cast Clip Concat Div Equal Greater GreaterOrEqual Less LessOrEqual "
                 "MatMul Max Min Mod Mul Neg Not Or Relu Sub Where Xor",
                 name))
        return ~0U;
    if (has_word("Pad ScatterElements ScatterND", name))
        return 1 | 1 << 2;
    return only_reshapes(node) || has_word("ArgMax ArgMin Expand Gather ReduceMax ReduceMin "
                                           "ReduceSum Slice Split Tile TopK Transpose",
                                           name);
}

static bool is_operand(const Node *node, int index)
{
    return node->inputs.v[index] && operands_of(node) >> min_int(index, 3) & 1;
}

static bool needs_floats(const Node *node)
{
    const Value *y = node->outputs.v[0];
    if (node->op == OP_Cast && (floats_behind(y) || !is_whole(y->dtype)))
        return floats_behind(node->inputs.v[0]) && y->dtype == F32;
    bool has_whole = is_elementwise(node->op) && is_whole(y->dtype);
    for (int i = 0; i < node->inputs.n; i++) {
        if (!is_operand(node, i))
            continue;
        DType dtype = node->inputs.v[i]->dtype;
        if (!is_whole(dtype) && dtype != F32)
            return false;
        has_whole |= is_whole(dtype);
    }
    return has_whole && operands_of(node);
}

void tell_of_arithmetic(Builder *b, const Target *target)
{
    diagnose(b->ctx, CODE_RUNTIME_ARITHMETIC,
             "%s gives Paddle's results only for finite numbers, and integers up to 2^24",
             target->name);
}

/* Where the runtime has these, they keep out a NaN that arithmetic would pass on. */
static bool is_kept(const Node *node, const Target *target)
{
    bool selects = node->op == OP_Where && !node->inputs.v[0]->contents;
    return (selects || has_word("Equal Greater Less", operator_name(node->op))) &&
           computing_dtype(node) == F32 && has_operator(target, node->op);
}

Values in_floats(Builder *b, const Node *node, const Target *target)
{
    if (!needs_floats(node) || is_kept(node, target))
        return NO_VALUES;
    if (node->op == OP_Where && computing_dtype(node) == F32 && !node->inputs.v[0]->contents)
        tell_of_arithmetic(b, target);
    Values inputs = clone_values(b, node->inputs);
    for (int i = 0; i < inputs.n; i++)
        if (is_operand(node, i))
            inputs.v[i] = as_floats(b, inputs.v[i]);
    Values results = one_value(b, formula(b, node, inputs));
    if (!results.n)
        results = emit_like(b, node, inputs);
    for (int i = 0; i < results.n; i++)
        results.v[i] =
            emit(b, OP_Cast, VALUES(results.v[i]),
                 ATTRS(attr_int("to", node->outputs.v[i]->dtype), attr_int("is_exact", 1)));
    return results;
}
