/* Comparisons, logic, bits and selection. */
#include <math.h>

#include "lower/operands.h"

static void lower_order(Builder *b, const Op *op)
{
    Operands pair = operands(b, op);
    DType dtype = pair.x->dtype == BOOL ? I32 : pair.x->dtype;
    result(b, op, 0, binary(b, variant(b).op, cast(b, pair.x, dtype), cast(b, pair.y, dtype)));
}

/* Paddle calls floats equal when they are within a tiny distance. That is plain equality beside a
 * number whose neighbours are further away (phi/kernels/funcs/compare_functors.h). */
static Value *nearly_equal(Builder *b, Value *x, Value *y)
{

    double number = 0;
    bool has_number = known_float(b, y, &number) || known_float(b, x, &number);
    double spacing = fabs(number) * unit_roundoff(x->dtype);
    if (!is_float(x->dtype) || x->dtype == F16 || spacing >= 1e-8)
        return equal(b, x, y);
    double tolerance = follows(b, EQUAL_IS_TIGHT) ? 1e-15 : 1e-8;
    if (spacing >= tolerance)
        return equal(b, x, y);
    /* Not Less, since the tolerance becomes 0 when the model is made float16. */
    Value *is_near = with_number(b, OP_LessOrEqual, absolute(b, sub(b, x, y)), tolerance);
    return has_number ? is_near : logical_or(b, is_near, equal(b, x, y));
}

static void lower_equal(Builder *b, const Op *op)
{
    Operands pair = operands(b, op);
    Value *same = nearly_equal(b, pair.x, pair.y);
    result(b, op, 0, variant(b).op == OP_Not ? logical_not(b, same) : same);
}

/* Tensors of different shapes are unequal, so only as many elements as both have are compared. */
static void lower_equal_all(Builder *b, const Op *op)
{
    Value *x = arg(b, op, "x");
    Value *y = cast(b, arg(b, op, "y"), x->dtype);
    if (x->rank != y->rank) {
        result(b, op, 0, scalar(b, BOOL, 0));
        return;
    }
    Value *same_sizes = equal(b, shape_of(b, x), shape_of(b, y));
    Value *count = minimum(b, size_product(b, x, 0, x->rank), size_product(b, y, 0, y->rank));
    Value *same = nearly_equal(b, slice_between(b, as_vector(b, x), 0, NULL, count),
                               slice_between(b, as_vector(b, y), 0, NULL, count));
    result(b, op, 0, any_or_all(b, OP_And, concat(b, VALUES(same_sizes, same), 0), INTS(0), false));
}

static void lower_logical(Builder *b, const Op *op)
{
    Value *x = cast(b, arg(b, op, "x"), BOOL);
    result(b, op, 0, binary(b, variant(b).op, x, cast(b, arg(b, op, "y"), BOOL)));
}

static void lower_logical_not(Builder *b, const Op *op)
{
    result(b, op, 0, logical_not(b, cast(b, arg(b, op, "x"), BOOL)));
}

static void lower_bitwise(Builder *b, const Op *op)
{
    Operands pair = operands(b, op);
    OnnxOp logical = variant(b).op;
    OnnxOp bitwise = logical == OP_And  ? OP_BitwiseAnd
                     : logical == OP_Or ? OP_BitwiseOr
                                        : OP_BitwiseXor;
    REQUIRE(b, !is_float(pair.x->dtype), "the operands are floats");
    result(b, op, 0, binary(b, pair.x->dtype == BOOL ? logical : bitwise, pair.x, pair.y));
}

static void lower_bitwise_not(Builder *b, const Op *op)
{
    Value *x = arg(b, op, "x");
    REQUIRE(b, !is_float(x->dtype), "the operand is a float");
    result(b, op, 0, unary(b, x->dtype == BOOL ? OP_Not : OP_BitwiseNot, x));
}

static Value *is_finite(Builder *b, Value *x)
{
    return is_below(b, absolute(b, x), INFINITY);
}

/* The variant is IsNaN, IsInf, or nothing for finite numbers. */
static Value *classified(Builder *b, const Op *op)
{
    Value *x = float_arg(b, op, "x");
    return variant(b).op ? unary(b, variant(b).op, x) : is_finite(b, x);
}

static void lower_classify(Builder *b, const Op *op)
{
    result(b, op, 0, classified(b, op));
}

/* Paddle 1's operators answer for the whole tensor. */
static void lower_contains(Builder *b, const Op *op)
{
    Value *found = classified(b, op);
    found = any_or_all(b, OP_Or, found, ints_range(b->ctx, 0, found->rank), false);
    result(b, op, 0, found);
}

static void lower_isclose(Builder *b, const Op *op)
{
    Operands pair = operands(b, op);
    DType dtype = pair.x->dtype == F64 || !is_float(pair.x->dtype) ? F64 : F32;
    Value *x = cast(b, pair.x, dtype);
    Value *y = cast(b, pair.y, dtype);
    Value *relative = mul(b, arg_scalar(b, op, "rtol", dtype, 1e-5), absolute(b, y));
    Value *allowed = add(b, relative, arg_scalar(b, op, "atol", dtype, 1e-8));
    Value *close = logical_or(b, equal(b, x, y), less_equal(b, absolute(b, sub(b, x, y)), allowed));
    if (arg_bool(b, op, "equal_nan", false))
        close = logical_or(b, close, logical_and(b, unary(b, OP_IsNaN, x), unary(b, OP_IsNaN, y)));
    if (variant(b).op == OP_And)
        close = any_or_all(b, OP_And, close, ints_range(b->ctx, 0, close->rank), false);
    result(b, op, 0, close);
}

static void lower_where(Builder *b, const Op *op)
{
    Operands pair = operands(b, op);
    result(b, op, 0, where(b, cast(b, arg(b, op, "condition"), BOOL), pair.x, pair.y));
}

static void lower_masked_fill(Builder *b, const Op *op)
{
    Value *x = arg(b, op, "x");
    Value *value = cast(b, arg(b, op, "value"), x->dtype);
    if (element_count(value) == 1)
        value = as_scalar(b, value);
    result(b, op, 0, where(b, cast(b, arg(b, op, "mask"), BOOL), value, x));
}

const Lowering comparison_lowerings[] = {
    {lower_order, "less_than(x, y)", .variant.op = OP_Less},
    {lower_order, "less_equal(x, y)", .variant.op = OP_LessOrEqual},
    {lower_order, "greater_than(x, y)", .variant.op = OP_Greater},
    {lower_order, "greater_equal(x, y)", .variant.op = OP_GreaterOrEqual},
    {lower_equal_all, "equal_all(x, y)"},
    {lower_equal, "equal(x, y)"},
    {lower_equal, "not_equal(x, y)", .variant.op = OP_Not},
    {lower_logical, "logical_and(x, y)", .variant.op = OP_And},
    {lower_logical, "logical_or(x, y)", .variant.op = OP_Or},
    {lower_logical, "logical_xor(x, y)", .variant.op = OP_Xor},
    {lower_logical_not, "logical_not(x)"},
    {lower_bitwise, "bitwise_and(x, y)", .variant.op = OP_And},
    {lower_bitwise, "bitwise_or(x, y)", .variant.op = OP_Or},
    {lower_bitwise, "bitwise_xor(x, y)", .variant.op = OP_Xor},
    {lower_bitwise_not, "bitwise_not(x)"},
    {lower_classify, .pir = "isnan(x)", .legacy = "isnan_v2(x)", .variant.op = OP_IsNaN},
    {lower_classify, .pir = "isinf(x)", .legacy = "isinf_v2(x)", .variant.op = OP_IsInf},
    {lower_classify, .pir = "isfinite(x)", .legacy = "isfinite_v2(x)"},
    {lower_contains, .legacy = "isnan(x)", .variant.op = OP_IsNaN},
    {lower_contains, .legacy = "isinf(x)", .variant.op = OP_IsInf},
    {lower_isclose, .pir = "isclose(x, y, rtol, atol)",
     .legacy = "isclose(x=Input, y=Other, rtol=Rtol|rtol, atol=Atol|atol)"},
    {lower_isclose, .pir = "allclose(x, y, rtol, atol)",
     .legacy = "allclose(x=Input, y=Other, rtol=Rtol|rtol, atol=Atol|atol)", .variant.op = OP_And},
    {lower_where, "where(condition, x, y)"},
    {lower_masked_fill, .pir = "masked_fill(x, mask, value)"},
    {0},
};
