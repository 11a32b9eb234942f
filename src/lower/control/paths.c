#include "lower/control/paths.h"
#include "lower/lowerer.h"

#include <math.h>

/* Paddle 2 marks "no value" with this float64, though it often passes through a float32. */
static const double no_value = 1.77113e27;

Value *or_unwritten(Builder *b, const Var *var, Value *value)
{
    if (value && (value->is_array || var->kind != VAR_ARRAY))
        return value;
    if (var->kind == VAR_ARRAY)
        return &array_of_list(b, NO_VALUES)->handle;
    return float_vector(b, F64, FLOATS(no_value));
}

Value *passed_value(Builder *b, const Var *var)
{
    return or_unwritten(b, var, var->is_undefined ? NULL : value_of(b, var));
}

bool is_placeholder(Builder *b, const Value *value)
{
    double number;
    return !value->is_array && known_float(b, value, &number) && fabs(number / no_value - 1) < 1e-6;
}

bool is_stand_in(Builder *b, const Var *var, const Value *value)
{
    return var->has_shape && var->dims.n > value->rank && element_count(value) == 1 &&
           is_all(b, value, 0);
}

Values lower_path(Builder *b, const Region *region, Values arguments)
{
    Values results = clone_values(b, lower_region(b, region, arguments));
    for (int i = 0; i < results.n; i++)
        results.v[i] = or_unwritten(b, region->results.v[i], results.v[i]);
    return results;
}

Value *with_relaxed_shape(Builder *b, Value *value, Ints dims)
{
    if (ints_find(dims, ANY_SIZE) < 0 || b->unroll_limit)
        return value;
    return emit_typed(b, OP_Identity, VALUES(value), NO_ATTRS, value->dtype, dims);
}

Value *filler(Builder *b, DType dtype, Ints dims)
{
    Ints sizes = ints_copy(b->ctx, dims);
    Ints known = ints_copy(b->ctx, dims);
    for (int i = 0; i < dims.n; i++) {
        sizes.v[i] = max_int(dims.v[i], 0);
        known.v[i] = max_int(dims.v[i], ANY_SIZE);
    }
    return with_relaxed_shape(b, full(b, int_vector(b, sizes), scalar(b, dtype, 0)), known);
}

bool have_one_type(const Value *first, const Value *second)
{
    return first->dtype == second->dtype && first->rank == second->rank;
}

bool can_coerce(Builder *b, const Value *value, const Value *like)
{
    double number;
    if (element_count(value) != 1)
        return false;
    if (value->dtype == like->dtype || is_placeholder(b, value))
        return true;
    double converted;
    return known_float(b, value, &number) &&
           known_float(b, scalar(b, like->dtype, number), &converted) && converted == number;
}

Value *coerce(Builder *b, const Var *var, Value *value, const Value *like)
{
    if (is_placeholder(b, value))
        return filler(b, like->dtype, dims_of(like));
    bool is_same_number = value->rank + like->rank == 1 && element_count(like) == 1;
    if (value->dtype != like->dtype || !(is_stand_in(b, var, value) || is_same_number)) {
        map_put_at(b->ctx, &lowerer_of(b)->coerced, var, b->ctx->origin);
        diagnose(b->ctx, CODE_TYPE_UNIFIED,
                 "%s is %s on one path and %s on another; ONNX needs one type, so it always has "
                 "the second's dtype and rank",
                 var->name, type_text(b->ctx, value), type_text(b->ctx, like));
    }
    return reshape_to(b, cast(b, value, like->dtype), ints_filled(b->ctx, like->rank, 1));
}
