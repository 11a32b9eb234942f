#include "lower/operands.h"

DType declared_dtype(Builder *b, const Op *op, DType fallback)
{
    Vars vars = result_vars(b, op, 0);
    return vars.n && vars.v[0]->dtype != NO_DTYPE ? vars.v[0]->dtype : fallback;
}

int declared_rank(Builder *b, const Op *op)
{
    Vars vars = result_vars(b, op, 0);
    return vars.n && vars.v[0]->has_shape ? vars.v[0]->dims.n : -1;
}

Value *float_arg(Builder *b, const Op *op, const char *name)
{
    Value *x = arg(b, op, name);
    return is_float(x->dtype) ? x : cast(b, x, F32);
}

/* Floats win over integers, and those over booleans. Within a kind a 0-D tensor yields to one with
 * axes, and otherwise the narrower type to the wider. */
static int precedence(const Value *value)
{
    int kind = is_float(value->dtype) ? 2 : is_integer(value->dtype);
    return kind * 32 + (value->rank > 0) * 16 + dtype_size(value->dtype);
}

static DType promoted(const Value *x, const Value *y)
{
    if (precedence(x) != precedence(y) || x->dtype == y->dtype)
        return precedence(x) > precedence(y) ? x->dtype : y->dtype;
    return is_float(x->dtype) ? F32 : I16;
}

Value *aligned(Builder *b, const Op *op, Value *y, int y_rank, int x_rank)
{
    int64_t axis = arg_int(b, op, "axis", -1);
    op->origin->counts_from_last = axis == -1;
    if (axis == -1 || y_rank >= x_rank || y_rank == 0)
        return y;
    int64_t missing = x_rank - y_rank - (axis < 0 ? axis + x_rank - y_rank + 1 : axis);
    REQUIRE(b, missing > -y_rank && missing <= x_rank - y_rank, "axis is out of range");
    /* Paddle 1 drops the trailing ones that reach past the longer operand. */
    if (missing < 0)
        return squeeze(b, y, ints_range(b->ctx, y_rank + (int)missing, y_rank));
    return unsqueeze(b, y, ints_range(b->ctx, y_rank, y_rank + (int)missing));
}

Operands operands(Builder *b, const Op *op)
{
    Value *x = arg(b, op, "x");
    Value *y = arg(b, op, "y");
    DType dtype = promoted(x, y);
    Value *first = cast(b, aligned(b, op, x, x->rank, y->rank), dtype);
    return (Operands){first, cast(b, aligned(b, op, y, y->rank, x->rank), dtype)};
}
