/* The accessors, which hide whether an argument is an attribute, a tensor or a list of scalars. */
#include <stdlib.h>
#include <string.h>

#include "lower/lowerer.h"

static Argument argument_of(Builder *b, const Op *op, const char *name)
{
    (void)op; /* it is the call's; lowerings read better for naming it */
    return find_argument(lowerer_of(b)->call, name);
}

void accept_all_arguments(Builder *b)
{
    const Call *call = lowerer_of(b)->call;
    memset(call->read_inputs, true, call->op->inputs.n + call->op->attributes.n);
}

Vars arg_vars(Builder *b, const Op *op, const char *name)
{
    return argument_of(b, op, name).vars;
}

const Var *arg_var(Builder *b, const Op *op, const char *name)
{
    Vars vars = arg_vars(b, op, name);
    return vars.n ? vars.v[0] : NULL;
}

const Attribute *arg_attribute(Builder *b, const Op *op, const char *name)
{
    return argument_of(b, op, name).attribute;
}

Values arg_list(Builder *b, const Op *op, const char *name)
{
    Vars vars = arg_vars(b, op, name);
    Values values = {0};
    for (int i = 0; i < vars.n; i++) {
        check_is_defined(b, vars.v[i]);
        Value *value = value_of(b, vars.v[i]);
        REQUIRE(b, value, "%s is read before it has a value", vars.v[i]->name);
        if (value->is_array || vars.v[i]->kind == VAR_ARRAY)
            REFUSE(b, "its %s is a tensor array", name);
        PUSH(b->ctx, values, value);
    }
    return values;
}

Value *optional_arg(Builder *b, const Op *op, const char *name)
{
    Values values = arg_list(b, op, name);
    REQUIRE(b, values.n <= 1, "its %s is %d tensors instead of one", name, values.n);
    return values.n ? values.v[0] : NULL;
}

Value *arg(Builder *b, const Op *op, const char *name)
{
    Value *value = optional_arg(b, op, name);
    REQUIRE(b, value, "it has no %s", name);
    return value;
}

/* The tensors of an argument as one vector, or NULL when it has none. */
static Value *joined_tensors(Builder *b, const Op *op, const char *name)
{
    Values parts = arg_list(b, op, name);
    if (parts.n == 1)
        return as_vector(b, parts.v[0]);
    DType dtype = parts.n && is_float(parts.v[0]->dtype) ? parts.v[0]->dtype : I64;
    for (int i = 0; i < parts.n; i++)
        parts.v[i] = cast(b, as_vector(b, parts.v[i]), dtype);
    return parts.n ? concat(b, parts, 0) : NULL;
}

bool has_arg(Builder *b, const Op *op, const char *name)
{
    Argument argument = argument_of(b, op, name);
    if (argument.vars.n == 1 && !is_legacy(op) && argument.vars.v[0]->kind == VAR_TENSOR) {
        /* PIR passes an empty list of numbers as an empty constant. */
        const Value *value = value_of(b, argument.vars.v[0]);
        return !value || !value->contents || value->rank != 1 || value->dims[0] != 0;
    }
    return argument.vars.n || (argument.attribute && attribute_length(argument.attribute));
}

bool is_known_arg(Builder *b, const Op *op, const char *name)
{
    Value *tensor = joined_tensors(b, op, name);
    return !tensor || known_ints(b, tensor, &NO_INTS);
}

static _Noreturn void refuse_run_time_value(Builder *b, const char *name)
{
    REFUSE(b, "its %s must be a constant, but is computed at run time", name);
}

static double number_in(Builder *b, const char *text, const char *name)
{
    char *end;
    double number = strtod(text, &end);
    if (end == text && (same_text(text, "True") || same_text(text, "False")))
        return *text == 'T';
    REQUIRE(b, end != text && !*end, "its %s is \"%s\" instead of a number", name, text);
    return number;
}

static int64_t integer_in(Builder *b, const char *text, const char *name)
{
    char *end;
    int64_t number = strtoll(text, &end, 10);
    return end != text && !*end ? number : truncated(number_in(b, text, name));
}

Ints arg_ints(Builder *b, const Op *op, const char *name, Ints fallback)
{
    Ints ints = {0};
    Value *tensor = joined_tensors(b, op, name);
    if (tensor && !known_ints(b, tensor, &ints))
        refuse_run_time_value(b, name);
    if (tensor)
        return ints;
    const Attribute *attribute = arg_attribute(b, op, name);
    if (!attribute || attribute->kind == ATTRIBUTE_INTS)
        return ints_copy(b->ctx, attribute ? attribute->ints : fallback);
    for (int i = 0; i < attribute_length(attribute); i++)
        PUSH(b->ctx, ints,
             attribute->kind == ATTRIBUTE_FLOATS ? truncated(attribute->floats.v[i])
                                                 : integer_in(b, attribute->strings.v[i], name));
    return ints;
}

static double float_at(Builder *b, const Attribute *attribute, int index)
{
    switch (attribute->kind) {
    case ATTRIBUTE_INTS: return (double)attribute->ints.v[index];
    case ATTRIBUTE_FLOATS: return attribute->floats.v[index];
    default: return number_in(b, attribute->strings.v[index], attribute->name);
    }
}

Floats arg_floats(Builder *b, const Op *op, const char *name, Floats fallback)
{
    Floats floats = {0};
    Value *tensor = joined_tensors(b, op, name);
    if (tensor && !known_floats(b, tensor, &floats))
        refuse_run_time_value(b, name);
    if (tensor)
        return floats;
    const Attribute *attribute = arg_attribute(b, op, name);
    for (int i = 0; i < (attribute ? attribute_length(attribute) : fallback.n); i++)
        PUSH(b->ctx, floats, attribute ? float_at(b, attribute, i) : fallback.v[i]);
    return floats;
}

int64_t arg_int(Builder *b, const Op *op, const char *name, int64_t fallback)
{
    Ints ints = arg_ints(b, op, name, NO_INTS);
    REQUIRE(b, ints.n <= 1, "its %s is %d numbers instead of one", name, ints.n);
    return ints.n ? ints.v[0] : fallback;
}

double arg_float(Builder *b, const Op *op, const char *name, double fallback)
{
    Floats floats = arg_floats(b, op, name, NO_FLOATS);
    REQUIRE(b, floats.n <= 1, "its %s is %d numbers instead of one", name, floats.n);
    return floats.n ? floats.v[0] : fallback;
}

bool arg_bool(Builder *b, const Op *op, const char *name, bool fallback)
{
    return arg_float(b, op, name, fallback) != 0;
}

Value *arg_vector(Builder *b, const Op *op, const char *name)
{
    Value *tensor = joined_tensors(b, op, name);
    return tensor ? cast(b, tensor, I64) : int_vector(b, arg_ints(b, op, name, NO_INTS));
}

Value *arg_scalar(Builder *b, const Op *op, const char *name, DType dtype, double fallback)
{
    Value *tensor = optional_arg(b, op, name);
    if (tensor)
        return cast(b, as_scalar(b, tensor), dtype);
    if (is_integer(dtype) && has_arg(b, op, name))
        return int_tensor(b, dtype, NO_INTS, arg_ints(b, op, name, NO_INTS));
    return scalar(b, dtype, arg_float(b, op, name, fallback));
}

const char *arg_string(Builder *b, const Op *op, const char *name, const char *fallback)
{
    const Attribute *attribute = arg_attribute(b, op, name);
    if (!attribute)
        return fallback;
    REQUIRE(b, attribute->kind == ATTRIBUTE_STRINGS && attribute->strings.n == 1,
            "its %s is not text", name);
    return attribute->strings.v[0];
}

int arg_choice(Builder *b, const Op *op, const char *name, const char *choices)
{
    const char *text = arg_string(b, op, name, "");
    const char *at = choices;
    for (int index = 0;; index++) {
        size_t length = strcspn(at, "|");
        if (length == strlen(text) && !memcmp(at, text, length))
            return arg_attribute(b, op, name) ? index : 0;
        if (!at[length])
            break;
        at += length + 1;
    }
    if (*text)
        REFUSE(b, "its %s is \"%s\", and only %s can be converted", name, text, choices);
    return 0;
}

DType arg_dtype(Builder *b, const Op *op, const char *name, DType fallback)
{
    const Attribute *attribute = arg_attribute(b, op, name);
    if (!attribute || !attribute_length(attribute))
        return fallback;
    bool is_named = attribute->kind == ATTRIBUTE_STRINGS;
    int64_t number = is_named ? 0 : arg_int(b, op, name, -1);
    const char *text =
        is_named ? attribute->strings.v[0] : format_text(b->ctx, "%lld", (long long)number);
    if (number == -1 || starts_with(text, "Undefined"))
        return fallback;
    DType dtype = is_named ? dtype_of_name(text) : dtype_of_paddle_number(number);
    if (!dtype)
        fail(b->ctx, CODE_UNSUPPORTED_TYPE, "its %s is %s, which is not supported", name, text);
    return dtype;
}

int arg_axis(Builder *b, const Op *op, const char *name, int rank, int64_t fallback)
{
    return axis_index(b, arg_int(b, op, name, fallback), rank ? rank : 1);
}

Ints arg_axes(Builder *b, const Op *op, const char *name, const Value *x)
{
    return axis_indices(b, arg_ints(b, op, name, NO_INTS), x->rank ? x->rank : 1);
}

bool is_channels_last(Builder *b, const Op *op)
{
    const char *format = arg_string(b, op, "data_format", "");
    const char *layout = arg_string(b, op, "data_layout", "");
    return ends_with(format, "C") || ends_with(layout, "C");
}
