#include "ir/operators.h"

#include "base/text.h"

#define ONLY(dtype) (1 << (dtype))
enum {
    NO_KERNEL = 0,
    SINGLE = ONLY(F16) | ONLY(F32),
    REAL = SINGLE | ONLY(F64),
    WIDE_FLOATS = ONLY(F32) | ONLY(F64),
    WIDE_INTS = ONLY(I32) | ONLY(I64),
    NUMBERS = REAL | WIDE_INTS,
    BYTES = ONLY(I8) | ONLY(U8),
    ALL_BUT_BF16 = NUMBERS | BYTES | ONLY(I16) | ONLY(BOOL),
    ANY = ALL_BUT_BF16 | ONLY(BF16),
};

#define AT(index) (1 << (index))
enum { NONE = 0, EVERY = UINT8_MAX, LAST_BIT = 7 };

// clang-format off
#define DTYPES(...) {__VA_ARGS__}
#define INPUT_SINCE(opset, index, kind, name) {opset, FORM_##kind, index, name}
#define INT_SINCE(opset, name, number) {opset, FORM_INT, 0, name, number}
#define TEXT_SINCE(opset, name, text) {opset, FORM_TEXT, 0, name, 0, text}
#define HINT_SINCE(opset, name) {opset, FORM_HINT, 0, name}
#define FORMS(...) (const Form[]){__VA_ARGS__, {0}}
#define ONE_FORM no_forms
// clang-format on

static const Form no_forms[1];

static const Operator operators[] = {
    {"", no_forms},
#define OPERATOR(name, since, rule, dtypes, inputs, outputs, half, trait, forms)                   \
    {#name, forms, dtypes, since, inputs, outputs, HALF_##half, TRAIT_##trait},
#include "ir/operators.def"
};

const Operator *operator_of(OnnxOp op)
{
    return &operators[op];
}

const char *operator_name(OnnxOp op)
{
    return operators[op].name;
}

OnnxOp operator_named(const char *name)
{
    OnnxOp op = OP_COUNT - 1;
    while (op && !same_text(operators[op].name, name))
        op--;
    return op;
}

bool operator_takes(OnnxOp op, DType dtype, int opset)
{
    const uint32_t *dtypes = operators[op].dtypes;
    int at = 0;
    while (at + 2 < COUNT_OF(operators[op].dtypes) && dtypes[at + 1] &&
           (int)dtypes[at + 1] <= opset)
        at += 2;
    return dtypes[at] >> dtype & 1;
}

bool is_elementwise(OnnxOp op)
{
    return operators[op].trait == TRAIT_ELEMENTWISE || operators[op].trait == TRAIT_POINTWISE;
}

bool is_typed_input(OnnxOp op, int index)
{
    return operators[op].typed_inputs >> min_int(index, LAST_BIT) & 1;
}

bool is_typed_output(OnnxOp op, int index)
{
    return operators[op].typed_outputs >> min_int(index, LAST_BIT) & 1;
}
