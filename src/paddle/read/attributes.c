#include "paddle/read/attributes.h"

#include <math.h>

/* A list of integers becomes one of floats with its first float. */
static void add_float(Ctx *ctx, Attribute *attribute, double value)
{
    if (attribute->kind == ATTRIBUTE_INTS) {
        Floats floats = {0};
        RESERVE(ctx, floats, attribute->ints.capacity);
        for (int i = 0; i < attribute->ints.n; i++)
            floats.v[floats.n++] = (double)attribute->ints.v[i];
        attribute->kind = ATTRIBUTE_FLOATS;
        attribute->floats = floats;
    }
    PUSH(ctx, attribute->floats, value);
}

static void add_int(Ctx *ctx, Attribute *attribute, int64_t value)
{
    if (attribute->kind == ATTRIBUTE_FLOATS)
        add_float(ctx, attribute, (double)value);
    else
        PUSH(ctx, attribute->ints, value);
}

static Attribute new_attribute(Draft *draft, const char *name, AttributeKind kind, size_t count)
{
    Attribute attribute = {shared_text(draft, name), kind};
    if (kind == ATTRIBUTE_STRINGS)
        RESERVE(draft->ctx, attribute.strings, count);
    else if (kind == ATTRIBUTE_FLOATS)
        RESERVE(draft->ctx, attribute.floats, count);
    else
        RESERVE(draft->ctx, attribute.ints, count);
    return attribute;
}

static void add_legacy_scalar(Ctx *ctx, Attribute *attribute, const Paddle__Scalar *scalar)
{
    enum { BOOLEAN = 1, LONG, FLOAT64 };
    attribute->is_bool = scalar->type == BOOLEAN;
    if (scalar->type == BOOLEAN || scalar->type == LONG) {
        add_int(ctx, attribute, attribute->is_bool ? scalar->b != 0 : scalar->i);
    } else if (scalar->type == FLOAT64 || !scalar->c) {
        add_float(ctx, attribute, scalar->r);
    } else {
        add_float(ctx, attribute, scalar->c->r);
        add_float(ctx, attribute, scalar->c->i);
    }
}

static void add_legacy_item(Draft *draft, Attribute *to, const Paddle__Attribute *from, size_t i)
{
    Ctx *ctx = draft->ctx;
    switch (from->type) {
    case LEGACY_INT: add_int(ctx, to, from->i); break;
    case LEGACY_INTS: add_int(ctx, to, from->ints[i]); break;
    case LEGACY_LONG: add_int(ctx, to, from->l); break;
    case LEGACY_LONGS: add_int(ctx, to, from->longs[i]); break;
    case LEGACY_BOOLEAN: add_int(ctx, to, from->b != 0); break;
    case LEGACY_BOOLEANS: add_int(ctx, to, from->bools[i] != 0); break;
    case LEGACY_BLOCK: add_int(ctx, to, from->block_idx); break;
    case LEGACY_BLOCKS: add_int(ctx, to, from->blocks_idx[i]); break;
    case LEGACY_FLOAT: add_float(ctx, to, from->f); break;
    case LEGACY_FLOATS: add_float(ctx, to, from->floats[i]); break;
    case LEGACY_FLOAT64: add_float(ctx, to, from->float64); break;
    case LEGACY_FLOAT64S: add_float(ctx, to, from->float64s[i]); break;
    case LEGACY_STRING: PUSH(ctx, to->strings, shared_text(draft, from->s ? from->s : "")); break;
    case LEGACY_STRINGS: PUSH(ctx, to->strings, shared_text(draft, from->strings[i])); break;
    case LEGACY_SCALARS: add_legacy_scalar(ctx, to, from->scalars[i]); break;
    default:
        if (from->type != LEGACY_SCALAR || !from->scalar)
            fail_damaged(draft, "the attribute %s is of no known type", to->name);
        add_legacy_scalar(ctx, to, from->scalar);
    }
}

/* -1 for a single value. */
static int64_t legacy_length(const Paddle__Attribute *stored)
{
    switch (stored->type) {
    case LEGACY_INTS: return (int64_t)stored->n_ints;
    case LEGACY_LONGS: return (int64_t)stored->n_longs;
    case LEGACY_BOOLEANS: return (int64_t)stored->n_bools;
    case LEGACY_FLOATS: return (int64_t)stored->n_floats;
    case LEGACY_FLOAT64S: return (int64_t)stored->n_float64s;
    case LEGACY_STRINGS: return (int64_t)stored->n_strings;
    case LEGACY_SCALARS: return (int64_t)stored->n_scalars;
    case LEGACY_BLOCKS: return (int64_t)stored->n_blocks_idx;
    default: return -1;
    }
}

static AttributeKind legacy_kind(int type)
{
    if (type == LEGACY_STRING || type == LEGACY_STRINGS)
        return ATTRIBUTE_STRINGS;
    bool is_real = type == LEGACY_FLOAT || type == LEGACY_FLOATS || type == LEGACY_FLOAT64 ||
                   type == LEGACY_FLOAT64S;
    return is_real ? ATTRIBUTE_FLOATS : ATTRIBUTE_INTS;
}

Attribute legacy_attribute(Draft *draft, const char *name, const Paddle__Attribute *stored)
{
    int64_t length = legacy_length(stored);
    size_t count = length < 0 ? 1 : (size_t)length;
    Attribute attribute = new_attribute(draft, name, legacy_kind(stored->type), count);
    attribute.is_list = length >= 0;
    attribute.is_bool = stored->type == LEGACY_BOOLEAN || stored->type == LEGACY_BOOLEANS;
    for (size_t i = 0; i < count; i++)
        add_legacy_item(draft, &attribute, stored, i);
    return attribute;
}

DType pir_dtype(Json type)
{
    static const struct {
        const char *name;
        DType dtype;
    } types[] = {
        {"0.t_f32", F32},   {"0.t_i64", I64}, {"0.t_i32", I32},   {"0.t_bool", BOOL},
        {"0.t_f64", F64},   {"0.t_f16", F16}, {"0.t_bf16", BF16}, {"0.t_i8", I8},
        {"0.t_ui8", U8},    {"0.t_i16", I16}, {"0.t_index", I64}, {"0.t_c64", C64},
        {"0.t_c128", C128},
    };
    Json name = json_member(type, "#");
    for (int i = 0; i < COUNT_OF(types); i++)
        if (json_is(name, types[i].name))
            return types[i].dtype;
    return NO_DTYPE;
}

static double pir_float(Json stored)
{
    Json special = json_member(stored, "VD");
    if (json_is(special, "NaN"))
        return NAN;
    if (json_is(special, "INF") || json_is(special, "-INF"))
        return json_is(special, "INF") ? INFINITY : -INFINITY;
    return json_to_float(json_member(stored, "D"));
}

/* The data is [dtype, value], with an imaginary part after it for a complex number. */
static void add_pir_scalar(Ctx *ctx, Attribute *attribute, Json data)
{
    DType dtype = dtype_of_name(json_to_text(json_item(data, 0)));
    attribute->is_bool = dtype == BOOL;
    if (is_float(dtype) || is_complex(dtype))
        add_float(ctx, attribute, json_to_float(json_item(data, 1)));
    else
        add_int(ctx, attribute, json_to_int(json_item(data, 1)));
    if (is_complex(dtype))
        add_float(ctx, attribute, json_to_float(json_item(data, 2)));
}

/* Tells whether the item is a number, or a list of them. */
static bool add_pir_numbers(Ctx *ctx, Attribute *attribute, Json stored)
{
    Json kind = json_member(stored, "#");
    Json data = json_member(stored, "D");
    attribute->is_bool = json_is(kind, "0.a_bool");
    if (attribute->is_bool || json_is(kind, "0.a_i32") || json_is(kind, "0.a_i64") ||
        json_is(kind, "0.a_index")) {
        add_int(ctx, attribute, json_to_int(data));
    } else if (json_is(kind, "0.a_f32")) {
        add_float(ctx, attribute, (float)pir_float(stored));
    } else if (json_is(kind, "0.a_f64")) {
        add_float(ctx, attribute, pir_float(stored));
    } else if (json_is(kind, "1.a_intarray")) {
        attribute->is_list = true;
        FOR_EACH_ITEM (item, data)
            add_int(ctx, attribute, json_to_int(item));
    } else if (json_is(kind, "0.a_c64") || json_is(kind, "0.a_c128")) {
        add_float(ctx, attribute, json_to_float(json_item(data, 0)));
        add_float(ctx, attribute, json_to_float(json_item(data, 1)));
    } else if (json_is(kind, "1.a_scalar")) {
        add_pir_scalar(ctx, attribute, data);
    } else {
        return false;
    }
    return true;
}

/* An item of a kind that we do not know is held as the name of its kind, so that a lowering that
 * reads it fails, and one that does not is reported. */
static const char *pir_text(Json stored)
{
    Json kind = json_member(stored, "#");
    Json data = json_member(stored, "D");
    if (json_is(kind, "0.a_type") && pir_dtype(data))
        return dtype_name(pir_dtype(data));
    return json_to_text(json_is_text(data) ? data : kind);
}

static void add_pir_item(Draft *draft, Attribute *attribute, Json stored)
{
    if (attribute->kind != ATTRIBUTE_STRINGS) {
        if (add_pir_numbers(draft->ctx, attribute, stored))
            return;
        if (attribute->ints.n)
            fail_damaged(draft, "the attribute %s mixes numbers and text", attribute->name);
        attribute->kind = ATTRIBUTE_STRINGS;
        attribute->strings = (Strings){0};
    }
    PUSH(draft->ctx, attribute->strings, shared_text(draft, pir_text(stored)));
}

Attribute pir_attribute(Draft *draft, const char *name, Json stored)
{
    Attribute attribute = new_attribute(draft, name, ATTRIBUTE_INTS, 1);
    attribute.is_list = json_is(json_member(stored, "#"), "0.a_array");
    if (attribute.is_list) {
        FOR_EACH_ITEM (item, json_member(stored, "D"))
            add_pir_item(draft, &attribute, item);
    } else {
        add_pir_item(draft, &attribute, stored);
    }
    return attribute;
}
