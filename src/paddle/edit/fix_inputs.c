/* Side inputs, such as a detector's scale_factor, as constants. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "paddle/edit/edit.h"

static _Noreturn void reject_value(Ctx *ctx, const P2oPair *given, const char *reason)
{
    reject_option(ctx, "inputValue",
                  "Give an input's name and its elements, as in scale_factor=1,1.",
                  "the input value %s=%s %s", given->key, given->value, reason);
}

static bool fits_dtype(double number, DType dtype)
{
    if (is_float(dtype))
        return fabs(number) <= (dtype == F64 ? 0x1.fp1023 : dtype == F16 ? 65504 : 0x1.fep127);
    double top = dtype == BOOL  ? 2
                 : dtype == U8  ? 256
                 : dtype == I64 ? 0x1p53
                                : (double)(1LL << (8 * dtype_size(dtype) - 1));
    return number == floor(number) && number < top &&
           number >= (dtype == BOOL || dtype == U8 ? 0 : -top);
}

static Floats numbers_of(Ctx *ctx, const P2oPair *given, DType dtype)
{
    Floats numbers = {0};
    for (const char *at = given->value; !numbers.n || *at; at += *at == ',') {
        char *end;
        double number = strtod(at, &end);
        if (end == at || (*end && *end != ',') || !fits_dtype(number, dtype))
            reject_value(ctx, given, phrase(ctx, "is not a list of %s numbers", dtype_name(dtype)));
        PUSH(ctx, numbers, number);
        at = end;
    }
    return numbers;
}

/* One dynamic axis takes what the others leave, and several are 1. */
static Ints shape_for(Ctx *ctx, const P2oPair *given, Ints declared, int count)
{
    Ints shape = ints_copy(ctx, declared);
    int64_t fixed = 1;
    int open = 0;
    for (int i = 0; i < shape.n; i++) {
        open += shape.v[i] < 0;
        fixed = checked_product(ctx, fixed, shape.v[i] < 0 ? 1 : shape.v[i]);
    }
    if (!fixed || (open == 1 ? count % fixed : count != fixed))
        reject_value(ctx, given,
                     phrase(ctx, "does not fill the shape %s", ints_text(ctx, declared)));
    for (int i = 0; i < shape.n; i++)
        shape.v[i] = shape.v[i] < 0 ? count / fixed : shape.v[i];
    return shape;
}

static Op *constant_for(Ctx *ctx, Var *input, const P2oPair *given)
{
    Floats numbers = numbers_of(ctx, given, input->dtype);
    Attribute values = {"values", ATTRIBUTE_FLOATS, true, .floats = numbers};
    Attribute dtype = {"dtype", ATTRIBUTE_STRINGS};
    PUSH(ctx, dtype.strings, dtype_name(input->dtype));
    input->dims = shape_for(ctx, given, input->dims, numbers.n);
    Slot result = {0};
    PUSH(ctx, result.vars, input);

    Op *op = input->producer = NEW(ctx, Op);
    *op = (Op){"assign_value", P2O_PIR, .origin = NEW(ctx, Origin)};
    *op->origin = (Origin){op->type, .result = input->name, .position = -1};
    PUSH(ctx, op->outputs, result);
    PUSH(ctx, op->attributes, values);
    PUSH(ctx, op->attributes, dtype);
    PUSH(ctx, op->attributes, ((Attribute){"shape", ATTRIBUTE_INTS, true, .ints = input->dims}));
    return op;
}

void fix_inputs(Ctx *ctx, Program *program, const P2oOptions *options)
{
    Region *main = &program->main;
    for (size_t i = 0; i < options->input_value_count; i++) {
        const P2oPair *given = &options->input_values[i];
        int index = 0;
        while (index < main->arguments.n && !same_text(main->arguments.v[index]->name, given->key))
            index++;
        if (index == main->arguments.n)
            reject_value(ctx, given, phrase(ctx, "names no input"));
        Var **input = &main->arguments.v[index];
        if ((*input)->kind != VAR_TENSOR || !(*input)->dtype || is_complex((*input)->dtype))
            reject_value(ctx, given, phrase(ctx, "is for an input that holds no real numbers"));

        Op *constant = constant_for(ctx, *input, given);
        memmove((void *)input, (void *)(input + 1), (--main->arguments.n - index) * sizeof(Var *));
        PUSH(ctx, main->ops, constant);
        memmove((void *)(main->ops.v + 1), (void *)main->ops.v, (main->ops.n - 1) * sizeof(Op *));
        main->ops.v[0] = constant;
    }
}
