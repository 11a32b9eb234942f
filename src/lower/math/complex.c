/* Complex tensors, each held as a real one with a last axis of 2. */
#include "lower/operands.h"

typedef struct {
    Value *real;
    Value *imaginary;
} Parts;

static DType part_dtype(DType dtype)
{
    return dtype == C64 ? F32 : dtype == C128 ? F64 : dtype;
}

Value *conjugate(Builder *b, Value *x)
{
    return mul(b, x, float_vector(b, x->dtype, FLOATS(1, -1)));
}

static Parts parts_of(Builder *b, Value *x)
{
    return (Parts){pick(b, x, -1, 0), pick(b, x, -1, 1)};
}

static Value *joined(Builder *b, Value *real, Value *imaginary)
{
    return stack(b, VALUES(real, imaginary), real->rank);
}

static bool is_complex_arg(Builder *b, const Op *op, const char *name)
{
    const Var *var = arg_var(b, op, name);
    return var && is_complex(var->dtype);
}

Value *pairs_arg(Builder *b, const Op *op, const char *name)
{
    Value *x = arg(b, op, name);
    if (!is_known(dim_at(b, x, -1)))
        x = reshape(b, x, SHAPE(b, repeated(b, 0, x->rank - 1), int_scalar(b, 2)));
    REQUIRE(b, dim_at(b, x, -1) == 2, "%s is not complex", name);
    return x;
}

/* An argument as complex numbers whose parts have that dtype, even when it is real. */
static Value *complex_arg(Builder *b, const Op *op, const char *name, DType dtype)
{
    if (is_complex_arg(b, op, name))
        return cast(b, pairs_arg(b, op, name), dtype);
    Value *x = cast(b, arg(b, op, name), dtype);
    return pad_axis(b, unsqueeze(b, x, INTS(x->rank)), -1, 0, 1, NULL);
}

static Operands complex_operands(Builder *b, const Op *op)
{
    DType dtype = arg(b, op, "x")->dtype == F64 || arg(b, op, "y")->dtype == F64 ? F64 : F32;
    Value *x = complex_arg(b, op, "x", dtype);
    Value *y = complex_arg(b, op, "y", dtype);
    if (x->rank != y->rank && x->rank > 1 && y->rank > 1 && arg_int(b, op, "axis", -1) != -1)
        REFUSE(b, "complex tensors are broadcast from the last axis only");
    return (Operands){x, y};
}

static void lower_as_pairs(Builder *b, const Op *op)
{
    result(b, op, 0, pairs_arg(b, op, "x"));
}

enum { REAL_PART, IMAGINARY_PART };

static void lower_part(Builder *b, const Op *op)
{
    result(b, op, 0, pick(b, pairs_arg(b, op, "x"), -1, variant(b).form));
}

static void lower_complex(Builder *b, const Op *op)
{
    Operands pair = operands(b, op);
    Value *real = expand(b, pair.x, shape_of(b, pair.y));
    result(b, op, 0, joined(b, real, expand(b, pair.y, shape_of(b, real))));
}

static void lower_conj(Builder *b, const Op *op)
{
    result(b, op, 0, conjugate(b, pairs_arg(b, op, "x")));
}

static void lower_real_conj(Builder *b, const Op *op)
{
    result(b, op, 0, arg(b, op, "x"));
}

static void lower_abs(Builder *b, const Op *op)
{
    result(b, op, 0, reduce(b, OP_ReduceL2, pairs_arg(b, op, "x"), INTS(-1), false));
}

static void lower_angle(Builder *b, const Op *op)
{
    Parts z = parts_of(b, pairs_arg(b, op, "x"));
    result(b, op, 0, angle_of(b, z.imaginary, z.real));
}

static void lower_real_angle(Builder *b, const Op *op)
{
    Value *x = float_arg(b, op, "x");
    Value *angle = times(b, cast(b, is_below(b, x, 0), x->dtype), PI);
    result(b, op, 0,
           follows(b, ANGLE_PROPAGATES_NAN) ? where(b, is_ordered(b, x), angle, x) : angle);
}

static void lower_exp(Builder *b, const Op *op)
{
    Parts z = parts_of(b, pairs_arg(b, op, "x"));
    Value *length = unary(b, OP_Exp, z.real);
    result(b, op, 0,
           joined(b, mul(b, length, unary(b, OP_Cos, z.imaginary)),
                  mul(b, length, unary(b, OP_Sin, z.imaginary))));
}

static void lower_cast(Builder *b, const Op *op)
{
    DType dtype = arg_dtype(b, op, "dtype", C64);
    if (is_complex(dtype)) {
        result(b, op, 0, complex_arg(b, op, "x", part_dtype(dtype)));
        return;
    }
    Parts z = parts_of(b, cast(b, pairs_arg(b, op, "x"), dtype));
    result(b, op, 0, dtype == BOOL ? logical_or(b, z.real, z.imaginary) : z.real);
}

static Value *product_of_parts(Builder *b, OnnxOp op, Parts u, Parts v)
{
    return joined(b, sub(b, binary(b, op, u.real, v.real), binary(b, op, u.imaginary, v.imaginary)),
                  add(b, binary(b, op, u.real, v.imaginary), binary(b, op, u.imaginary, v.real)));
}

static Value *product(Builder *b, Value *x, Value *y)
{
    Parts u = parts_of(b, x);
    return product_of_parts(b, OP_Mul, u, parts_of(b, y));
}

static void lower_arithmetic(Builder *b, const Op *op)
{
    Operands pair = complex_operands(b, op);
    Value *z;
    if (variant(b).op == OP_Mul)
        z = product(b, pair.x, pair.y);
    else if (variant(b).op == OP_Div)
        z = divide(b, product(b, pair.x, conjugate(b, pair.y)),
                   reduce(b, OP_ReduceSum, squared(b, pair.y), INTS(-1), true));
    else
        z = binary(b, variant(b).op, pair.x, pair.y);
    result(b, op, 0, z);
}

static void lower_matmul(Builder *b, const Op *op)
{
    Operands pair = complex_operands(b, op);
    bool turns_x = arg_bool(b, op, "transpose_x", false) && pair.x->rank > 2;
    bool turns_y = arg_bool(b, op, "transpose_y", false) && pair.y->rank > 2;
    Parts u = parts_of(b, turns_x ? swap_axes(b, pair.x, -3, -2) : pair.x);
    Parts v = parts_of(b, turns_y ? swap_axes(b, pair.y, -3, -2) : pair.y);
    result(b, op, 0, product_of_parts(b, OP_MatMul, u, v));
}

/* An attribute holds a complex number as two floats. */
static Value *complex_number(Builder *b, const Op *op, const char *name, DType dtype,
                             double fallback)
{
    if (arg_var(b, op, name))
        return reshape_to(b, complex_arg(b, op, name, dtype), INTS(2));
    Floats parts = arg_floats(b, op, name, FLOATS(fallback));
    REQUIRE(b, parts.n == 1 || parts.n == 2, "%s is not one number", name);
    return float_vector(b, dtype, FLOATS(parts.v[0], parts.n == 2 ? parts.v[1] : 0));
}

static void lower_scale(Builder *b, const Op *op)
{
    Value *x = pairs_arg(b, op, "x");
    Value *scale = complex_number(b, op, "scale", x->dtype, 1);
    Value *bias = complex_number(b, op, "bias", x->dtype, 0);
    if (!arg_bool(b, op, "bias_after_scale", true))
        bias = product(b, bias, scale);
    if (!is_all(b, pick(b, scale, 0, 1), 0))
        x = product(b, x, scale);
    else if (!is_all(b, pick(b, scale, 0, 0), 1))
        x = mul(b, x, pick(b, scale, 0, 0));
    result(b, op, 0, is_all(b, bias, 0) ? x : add(b, x, bias));
}

static void lower_full(Builder *b, const Op *op)
{
    if (has_arg(b, op, "str_value"))
        REFUSE(b, "a complex number is given as text");
    Value *value = complex_number(b, op, "value", part_dtype(arg_dtype(b, op, "dtype", C64)), 0);
    result(b, op, 0, expand(b, value, SHAPE(b, new_shape(b, op), int_scalar(b, 2))));
}

/* The slots with real copies of their variables. Lists those that are read, and their copies. */
static Slots real_slots(Builder *b, Slots slots, Vars *originals, Vars *copies)
{
    Slots real = {0};
    for (int i = 0; i < slots.n; i++) {
        Slot slot = {slots.v[i].name};
        for (int j = 0; j < slots.v[i].vars.n; j++) {
            Var *var = slots.v[i].vars.v[j];
            Var *copy = copy_of(b->ctx, var, 1, sizeof(Var));
            copy->dtype = part_dtype(var->dtype);
            copy->weight = NULL;
            PUSH(b->ctx, slot.vars, copy);
            if (var->is_read) {
                PUSH(b->ctx, *originals, var);
                PUSH(b->ctx, *copies, copy);
            }
        }
        PUSH(b->ctx, real, slot);
    }
    return real;
}

/* An operator that only moves or sums elements is lowered twice, once for each part. */
static void lower_each_part(Builder *b, const Op *op)
{
    if (arg_float(b, op, "pad_value", 0) != 0 || arg_float(b, op, "value", 0) != 0)
        REFUSE(b, "complex tensors are padded with 0 only");
    accept_all_arguments(b);
    Region region = {0};
    Vars inputs = {0};
    Vars outputs = {0};
    Op *real = copy_of(b->ctx, op, 1, sizeof(Op));
    real->inputs = real_slots(b, op->inputs, &inputs, &region.arguments);
    real->outputs = real_slots(b, op->outputs, &outputs, &region.results);
    PUSH(b->ctx, region.ops, real);
    Values results[2];
    for (int part = 0; part < 2; part++) {
        Values arguments = {0};
        for (int i = 0; i < inputs.n; i++) {
            Value *x = value_of(b, inputs.v[i]);
            PUSH(b->ctx, arguments, is_complex(inputs.v[i]->dtype) ? pick(b, x, -1, part) : x);
        }
        results[part] = lower_region(b, &region, arguments);
    }
    for (int i = 0; i < outputs.n; i++) {
        Value *first = results[0].v[i];
        bool has_parts = is_complex(outputs.v[i]->dtype);
        REQUIRE(b, has_parts || !is_float(first->dtype), "a complex result is declared as real");
        bind_var(b, outputs.v[i], has_parts ? joined(b, first, results[1].v[i]) : first);
    }
}

#define ARITHMETIC(pir_name, legacy_name, choice)                                                  \
    {                                                                                              \
        lower_arithmetic, .pir = pir_name "(x, y)", .legacy = "elementwise_" legacy_name "(x, y)", \
                          .ignore = "axis", .variant.op = (choice), .for_complex = true            \
    }

const Lowering complex_lowerings[] = {
    {lower_as_pairs, "as_complex|as_real(x)", .for_complex = true},
    {lower_part, "real(x)", .variant.form = REAL_PART, .for_complex = true},
    {lower_part, "imag(x)", .variant.form = IMAGINARY_PART, .for_complex = true},
    {lower_complex, "complex(x, y)", .for_complex = true},
    {lower_real_conj, "conj(x)"},
    {lower_conj, "conj(x)", .for_complex = true},
    {lower_abs, "abs(x)", .for_complex = true},
    {lower_real_angle, "angle(x)"},
    {lower_angle, "angle(x)", .for_complex = true},
    {lower_exp, "exp(x)", .for_complex = true},
    {lower_cast, .pir = "cast(x)", .legacy = "cast(dtype=out_dtype)", .ignore = "in_dtype",
     .for_complex = true},
    ARITHMETIC("add", "add", OP_Add),
    ARITHMETIC("subtract", "sub", OP_Sub),
    ARITHMETIC("multiply", "mul", OP_Mul),
    ARITHMETIC("divide", "div", OP_Div),
    {lower_scale, .pir = "scale(x, scale)", .legacy = "scale(scale=ScaleTensor|scale)",
     .for_complex = true},
    {lower_full, .pir = "full()",
     .legacy = "fill_constant(" SHAPE_SPELLINGS ", value=ValueTensor|value)", .for_complex = true},
    {lower_each_part,
     .pir = "assign|concat|expand|flatten|flip|frame|gather|index_select|mean|numel|"
            "pad3d|reshape|roll|shape|shape64|slice|split|split_with_num|squeeze|stack|"
            "strided_slice|sum|tile|transpose|unsqueeze|unstack|where()",
     .legacy = "assign|concat|expand_v2|flatten_contiguous_range|flip|frame|gather|index_select|"
               "pad3d|reduce_mean|reduce_sum|reshape2|roll|shape|size|slice|split|"
               "squeeze2|stack|strided_slice|tile|transpose2|unsqueeze2|unstack|where()",
     .for_complex = true},
    {lower_matmul, .pir = "matmul|bmm(x, y)",
     .legacy = "matmul_v2|bmm(transpose_x=trans_x, transpose_y=trans_y)", .for_complex = true},
    {0},
};
