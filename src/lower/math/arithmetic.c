/* Arithmetic on two or more tensors that broadcast. */
#include "ir/words/indexing.h"
#include "lower/operands.h"

static void lower_binary(Builder *b, const Op *op)
{
    Operands pair = operands(b, op);
    DType dtype = pair.x->dtype;
    DType numeric = dtype == BOOL ? I32 : dtype;
    Value *z = binary(b, variant(b).op, cast(b, pair.x, numeric), cast(b, pair.y, numeric));
    result(b, op, 0, cast(b, z, dtype));
}

/* Some builds of ONNX Runtime misorder int64 from 2^31 on in Min, Max and Clip. Sizes stay below.
 */
Value *extreme(Builder *b, OnnxOp op, Value *x, Value *y)
{
    bool are_sizes = (x->elements || x->contents) && (y->elements || y->contents);
    if (x->dtype != I64 || are_sizes)
        return binary(b, op, x, y);
    return where(b, op == OP_Max ? greater(b, x, y) : less(b, x, y), x, y);
}

static void lower_extreme(Builder *b, const Op *op)
{
    Operands pair = operands(b, op);
    result(b, op, 0, extreme(b, variant(b).op, pair.x, pair.y));
}

static void lower_pow(Builder *b, const Op *op)
{
    Value *x = arg(b, op, "x");
    result(b, op, 0, binary(b, OP_Pow, x, arg_scalar(b, op, "y", x->dtype, 1)));
}

static void lower_add_n(Builder *b, const Op *op)
{
    Values terms = arg_list(b, op, "x");
    REQUIRE(b, terms.n > 0, "there is nothing to add");
    Value *sum = NULL;
    for (int i = 0; i < terms.n; i++) {
        /* Paddle passes over an empty term. */
        if (!sum || element_count(sum) == 0)
            sum = terms.v[i];
        else if (element_count(terms.v[i]) != 0)
            sum = add(b, sum, terms.v[i]);
    }
    result(b, op, 0, sum);
}

/* Whether integers are sizes, indices or made of such, looking `depth` nodes back. */
static bool is_never_negative(Builder *b, Value *value, int depth)
{
    if (value->dtype == U8 || value->dtype == BOOL)
        return true;
    if (!is_integer(value->dtype))
        return false;
    if (!may_be_below(b, value, 0))
        return true;
    const Node *node = value->producer;
    switch (node && depth > 0 ? node->op : OP_NONE) {
    case OP_ArgMax:
    case OP_ArgMin:
    case OP_NonZero:
    case OP_Shape:
    case OP_Size: return true;
    case OP_TopK: return value == node->outputs.v[1];
    case OP_Cast:
        return dtype_size(value->dtype) >= 4 && is_never_negative(b, node->inputs.v[0], depth - 1);
    case OP_Gather:
    case OP_SignedGather:
    case OP_Reshape:
    case OP_Slice:
    case OP_Squeeze:
    case OP_Unsqueeze: return is_never_negative(b, node->inputs.v[0], depth - 1);
    case OP_Add:
    case OP_Div:
    case OP_Mod:
    case OP_Mul:
        return is_never_negative(b, node->inputs.v[0], depth - 1) &&
               is_never_negative(b, node->inputs.v[1], depth - 1);
    default: return false;
    }
}

static Value *float_remainder(Builder *b, Operands pair)
{
    return emit(b, OP_Mod, VALUES(pair.x, pair.y), ATTRS(attr_int("fmod", 1)));
}

/* Where C's remainder has not the divisor's sign, so that truncating and flooring differ. */
static Value *has_other_sign(Builder *b, Value *remainder, Value *divisor)
{
    return is_below(b, mul(b, remainder, unary(b, OP_Sign, divisor)), 0);
}

static void lower_remainder(Builder *b, const Op *op)
{
    Operands pair = operands(b, op);
    if (!is_float(pair.x->dtype)) {
        result(b, op, 0, binary(b, OP_Mod, pair.x, pair.y));
        return;
    }
    Value *rest = float_remainder(b, pair);
    result(b, op, 0, where(b, has_other_sign(b, rest, pair.y), add(b, rest, pair.y), rest));
}

/* Flooring the rounded quotient would make 1 // 0.1 ten. */
static Value *float_floor_quotient(Builder *b, Operands narrow)
{
    Operands pair = {widened(b, narrow.x), widened(b, narrow.y)};
    Value *rest = float_remainder(b, pair);
    Value *whole = unary(b, OP_Round, divide(b, sub(b, pair.x, rest), pair.y));
    Value *floored = sub(b, whole, cast(b, has_other_sign(b, rest, pair.y), whole->dtype));
    Value *by_zero = with_number(b, OP_Equal, pair.y, 0);
    return cast(b, where(b, by_zero, divide(b, pair.x, pair.y), floored), narrow.x->dtype);
}

static Value *integer_floor_quotient(Builder *b, Operands pair)
{
    enum { SEARCH_DEPTH = 10 };
    Value *quotient = divide(b, pair.x, pair.y);
    if ((is_never_negative(b, pair.x, SEARCH_DEPTH) &&
         is_never_negative(b, pair.y, SEARCH_DEPTH)) ||
        !follows(b, FLOOR_DIVIDE_FLOORS))
        return quotient;
    /* The two kinds of remainder differ by the divisor or not at all, so nothing overflows. */
    Value *rest = sub(b, pair.x, mul(b, quotient, pair.y));
    Value *excess = sub(b, binary(b, OP_Mod, pair.x, pair.y), rest);
    return sub(b, quotient, divide(b, excess, pair.y));
}

static void lower_floor_divide(Builder *b, const Op *op)
{
    Operands pair = operands(b, op);
    bool of_floats = is_float(pair.x->dtype);
    result(b, op, 0, of_floats ? float_floor_quotient(b, pair) : integer_floor_quotient(b, pair));
}

/* The larger or smaller of two, where a NaN yields to the other operand. */
static void lower_extreme_number(Builder *b, const Op *op)
{
    Operands pair = operands(b, op);
    Value *takes_y = binary(b, variant(b).op, pair.y, pair.x);
    if (is_float(pair.x->dtype))
        takes_y = logical_or(b, takes_y, unary(b, OP_IsNaN, pair.x));
    result(b, op, 0, where(b, takes_y, pair.y, pair.x));
}

static void lower_heaviside(Builder *b, const Op *op)
{
    Operands pair = operands(b, op);
    Value *step = cast(b, is_above(b, pair.x, 0), pair.x->dtype);
    result(b, op, 0, where(b, with_number(b, OP_Equal, pair.x, 0), pair.y, step));
}

/* 1 or -1. The reciprocal tells the two zeros apart. */
static Value *sign_of_bit(Builder *b, Value *x)
{
    Value *is_negative = is_below(b, add(b, x, unary(b, OP_Reciprocal, x)), 0);
    return where(b, is_negative, scalar_like(b, x, -1), scalar_like(b, x, 1));
}

/* Finds the angle in the first quadrant, and mirrors it. */
Value *angle_of(Builder *b, Value *y, Value *x)
{
    Value *rise = absolute(b, y);
    Value *run = absolute(b, x);
    Value *tied_slope = cast(b, is_above(b, rise, 0), x->dtype); /* for 0 / 0 and inf / inf */
    Value *slope = where(b, equal(b, rise, run), tied_slope, divide(b, rise, run));
    Value *acute = unary(b, OP_Atan, slope);
    Value *upper = where(b, is_below(b, sign_of_bit(b, x), 0), number_minus(b, PI, acute), acute);
    return mul(b, upper, sign_of_bit(b, y));
}

static void lower_atan2(Builder *b, const Op *op)
{
    Operands pair = operands(b, op);
    DType dtype = is_float(pair.x->dtype) ? pair.x->dtype : F64;
    result(b, op, 0, angle_of(b, cast(b, pair.x, dtype), cast(b, pair.y, dtype)));
}

static void lower_copysign(Builder *b, const Op *op)
{
    Operands pair = operands(b, op);
    if (!is_float(pair.x->dtype))
        REFUSE(b, "only floats are supported");
    result(b, op, 0, mul(b, absolute(b, pair.x), sign_of_bit(b, pair.y)));
}

static void lower_lerp(Builder *b, const Op *op)
{
    Operands pair = operands(b, op);
    Value *weight = cast(b, arg(b, op, "weight"), pair.x->dtype);
    result(b, op, 0, add(b, pair.x, mul(b, weight, sub(b, pair.y, pair.x))));
}

#define ELEMENTWISE(function, pir_name, legacy_name, choice)                                       \
    {                                                                                              \
        function, .pir = pir_name "(x, y)", .legacy = "elementwise_" legacy_name "(x, y)",         \
                  .variant.op = (choice)                                                           \
    }

const Lowering arithmetic_lowerings[] = {
    ELEMENTWISE(lower_binary, "add", "add", OP_Add),
    ELEMENTWISE(lower_binary, "subtract", "sub", OP_Sub),
    {lower_binary, .legacy = "minus(x, y)", .variant.op = OP_Sub},
    ELEMENTWISE(lower_binary, "multiply", "mul", OP_Mul),
    {lower_binary, .pir = "divide(x, y)", .legacy = "elementwise_div(x, y)", .variant.op = OP_Div,
     .sizes = SIZES_AS_DIVISOR},
    ELEMENTWISE(lower_extreme, "maximum", "max", OP_Max),
    ELEMENTWISE(lower_extreme, "minimum", "min", OP_Min),
    ELEMENTWISE(lower_binary, "elementwise_pow", "pow", OP_Pow),
    ELEMENTWISE(lower_remainder, "remainder", "mod", 0),
    ELEMENTWISE(lower_floor_divide, "floor_divide", "floordiv", 0),
    ELEMENTWISE(lower_extreme_number, "fmax", "fmax|fmax", OP_Greater),
    ELEMENTWISE(lower_extreme_number, "fmin", "fmin|fmin", OP_Less),
    ELEMENTWISE(lower_heaviside, "heaviside", "heaviside|heaviside", 0),
    {lower_pow, .pir = "pow(x)", .legacy = "pow(y=FactorTensor|factor)"},
    {lower_add_n, .pir = "add_n(x)", .legacy = "sum(x)"},
    {lower_atan2, .pir = "atan2(x, y)", .legacy = "atan2(x=X1, y=X2)"},
    {lower_copysign, .pir = "copysign(x, y)"},
    {lower_lerp, "lerp(x, y, weight)"},
    {0},
};
