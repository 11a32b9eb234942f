/* The state of lowering: the operator at hand, and the value of each variable. */
#include "base/limits.h"
#include "ir/contents.h"
#include "lower/lowerer.h"

/* Stands for a result of a failed operator whose type the file does not tell. */
static const Value lost_value;

Variant variant(const Builder *b)
{
    return lowerer_of(b)->call->signature->row->variant;
}

const P2oOptions *options_of(const Builder *b)
{
    return lowerer_of(b)->options;
}

const Program *program_of(const Builder *b)
{
    return lowerer_of(b)->program;
}

bool is_legacy(const Op *op)
{
    return op->dialect == P2O_LEGACY;
}

static DType real_dtype(const Var *var)
{
    if (is_complex(var->dtype))
        return var->dtype == C64 ? F32 : F64;
    return var->dtype;
}

static Ints real_dims(Builder *b, const Var *var)
{
    Ints dims = ints_joined(b->ctx, var->dims, is_complex(var->dtype) ? INTS(2) : NO_INTS);
    for (int i = 0; i < dims.n; i++)
        dims.v[i] = max_int(dims.v[i], ANY_SIZE);
    return dims;
}

Value *declared_value(Builder *b, const Var *var)
{
    return new_value(b, real_dtype(var), real_dims(b, var));
}

void bind_var(Builder *b, const Var *var, Value *value)
{
    if (value && value->producer && !value->name)
        value->name = var->name;
    map_put_at(b->ctx, &lowerer_of(b)->values, var, value);
}

Value *value_of(Builder *b, const Var *var)
{
    Value *value = map_get_at(&lowerer_of(b)->values, var);
    if (value == &lost_value)
        abandon(b->ctx);
    if (value || var->is_undefined)
        return value;
    if (var->weight) {
        value = constant_in_file(b, real_dtype(var), real_dims(b, var), var->weight->file,
                                 var->weight->offset);
        value->name = var->name;
        bind_var(b, var, value);
    }
    REQUIRE(b, value, "%s is read before it has a value", var->name);
    return value;
}

void check_is_defined(Builder *b, const Var *var)
{
    if (var->is_undefined && var->kind != VAR_ARRAY)
        fail(b->ctx, CODE_DAMAGED_PROGRAM, "%s is read, but is no input, weight or result",
             var->name);
}

Value *tensor_value(Builder *b, const Var *var)
{
    check_is_defined(b, var);
    Value *value = value_of(b, var);
    REQUIRE(b, value && !value->is_array, "%s is not a tensor", var->name);
    return value;
}

/* Up to Paddle 2.4 there is no 0-D tensor, and only the declared shape tells the versions apart. */
Value *with_declared_rank(Builder *b, const Var *var, Value *value)
{
    if (!value || value->is_array || is_complex(var->dtype))
        return value;
    if (!value->rank && (var->has_shape ? var->dims.n == 1 : program_of(b)->dialect == P2O_LEGACY))
        return with_rank(b, value, 1);
    if (value->rank == 1 && value->dims[0] == 1 && var->has_shape && !var->dims.n)
        return as_scalar(b, value);
    return value;
}

Vars result_vars(Builder *b, const Op *op, int index)
{
    (void)op;
    return find_result(lowerer_of(b)->call, index);
}

bool wants_result(Builder *b, const Op *op, int index)
{
    Vars vars = result_vars(b, op, index);
    for (int i = 0; i < vars.n; i++)
        if (vars.v[i]->is_read)
            return true;
    return false;
}

void result_list(Builder *b, const Op *op, int index, Values values)
{
    Vars vars = result_vars(b, op, index);
    REQUIRE(b, !vars.n || vars.n == values.n, "it gives %d tensors, but the program expects %d",
            values.n, vars.n);
    for (int i = 0; i < vars.n; i++) {
        Value *value = values.v[i];
        /* A legacy [] may also be a shape that Paddle never inferred. */
        bool keeps_rank = is_legacy(op) && !op->flow && value && value->rank;
        bind_var(b, vars.v[i], keeps_rank ? value : with_declared_rank(b, vars.v[i], value));
    }
}

void result(Builder *b, const Op *op, int index, Value *value)
{
    result_list(b, op, index, VALUES(value));
}

bool follows(Builder *b, ReleaseRule rule)
{
    return has_rule(b->ctx, program_of(b), rule);
}

void bind_stand_in(Builder *b, const Var *var)
{

    bool has_type =
        var->kind == VAR_TENSOR && var->dtype && var->has_shape && var->dims.n < MAX_RANK;
    map_put_at(b->ctx, &lowerer_of(b)->values, var,
               has_type ? declared_value(b, var) : (Value *)&lost_value);
}
