#include "lower/lowerer.h"

#include "base/limits.h"
#include "ir/contents.h"
#include "lower/families.h"

/* Stands for a result of a failed operator whose type the file does not tell. */
static const Value lost_value;

int variant(const Builder *b)
{
    return b->lowerer->call->signature->row->variant;
}

const P2oOptions *options_of(const Builder *b)
{
    return b->lowerer->options;
}

const Program *program_of(const Builder *b)
{
    return b->lowerer->program;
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
    map_put_at(b->ctx, &b->lowerer->values, var, value);
}

Value *value_of(Builder *b, const Var *var)
{
    Value *value = map_get_at(&b->lowerer->values, var);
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

/* Up to Paddle 2.4 there is no 0-D tensor, and only the declared shape tells the versions apart. */
Value *with_declared_rank(Builder *b, const Var *var, Value *value)
{
    if (!value || value->is_sequence || is_complex(var->dtype))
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
    return find_result(b->lowerer->call, index);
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

static void check_results(Builder *b, const Op *op)
{
    for (int i = 0; i < op->outputs.n && !op->flow; i++)
        for (int v = 0; v < op->outputs.v[i].vars.n; v++) {
            const Var *var = op->outputs.v[i].vars.v[v];
            if (var->is_read && var->kind == VAR_TENSOR && !map_get_at(&b->lowerer->values, var))
                REFUSE(b, "its result %s is used, and is not converted",
                       op->outputs.v[i].name ? op->outputs.v[i].name : var->name);
        }
}

static void complain_of_unknown(Builder *b, const Op *op)
{
    complain(b->ctx, CODE_UNSUPPORTED_OPERATOR, "the operator %s is not supported%s", op->type,
             has_complex_type(op) ? " on complex numbers" : "");
}

typedef struct {
    Builder *b;
    const Op *op;
} Task;

static void lower_op(void *data)
{
    Builder *b = ((Task *)data)->b;
    const Op *op = ((Task *)data)->op;
    Lowerer *lowerer = b->lowerer;
    Call *call = lowerer->call;
    call->read_inputs = NEW_ARRAY(b->ctx, bool, op->inputs.n + op->attributes.n);
    call->read_attributes = call->read_inputs + op->inputs.n;
    if (!lower_as_user_asks(b, op, lowerer->replacements)) {
        call->signature = find_signature(b->ctx, &lowerer->signatures, op);
        if (!call->signature) {
            complain_of_unknown(b, op);
            abandon(b->ctx);
        }
        op->origin->needs_float32 = call->signature->row->needs_float32;
        call->signature->row->lower(b, op);
        check_all_read(b->ctx, &lowerer->common_attributes, call);
    }
    check_results(b, op);
}

static bool is_defined_by_user(const P2oOptions *options, const Op *op)
{
    for (size_t i = 0; i < options->custom_op_count; i++)
        if (same_text(options->custom_ops[i].key, op->type))
            return true;
    for (size_t i = 0; i < options->replacement_count; i++)
        if (same_text(options->replacements[i].name, op->type))
            return true;
    return false;
}

static void check_is_known(Op *op, void *data)
{
    Builder *b = data;
    b->ctx->origin = op->origin;
    if (!find_signature(b->ctx, &b->lowerer->signatures, op) &&
        !is_defined_by_user(options_of(b), op))
        complain_of_unknown(b, op);
}

/* Lets lowering go on past a failed operator, to find the other problems. */
static void stand_in_for(Builder *b, const Op *op)
{
    for (int i = 0; i < op->outputs.n; i++)
        for (int v = 0; v < op->outputs.v[i].vars.n; v++) {
            const Var *var = op->outputs.v[i].vars.v[v];
            bool has_type =
                var->kind == VAR_TENSOR && var->dtype && var->has_shape && var->dims.n < MAX_RANK;
            map_put_at(b->ctx, &b->lowerer->values, var,
                       has_type ? declared_value(b, var) : (Value *)&lost_value);
        }
    for (int i = 0; i < op->regions.n; i++)
        visit_operators(&op->regions.v[i], check_is_known, b);
}

static void lower_ops(Builder *b, const Region *region)
{
    Lowerer *lowerer = b->lowerer;
    const Lowerer before = *lowerer;
    Origin *origin = b->ctx->origin;
    Graph *graph = b->graph;
    if (before.depth > 2 * MAX_NESTING)
        fail(b->ctx, CODE_LIMIT_EXCEEDED, "regions and replacements nest too deeply");
    for (int i = 0; i < region->ops.n; i++) {
        const Op *op = region->ops.v[i];
        /* Nested loops are lowered again and again, until their shapes settle. */
        if (++lowerer->lowered_count > MAX_NODES)
            fail(b->ctx, CODE_LIMIT_EXCEEDED, "there are more than %d operators", MAX_NODES);
        if (lowerer->lowered_count % 1024 == 0)
            report_progress(b->ctx, P2O_CONVERTING, before.depth ? 0 : (double)i / region->ops.n);
        Call call = {op};
        lowerer->call = &call;
        lowerer->depth = before.depth + 1;
        b->ctx->origin = op->origin;
        bool is_lowered = attempt(b->ctx, lower_op, &(Task){b, op});
        b->graph = graph;
        lowerer->program = before.program;
        if (!is_lowered)
            stand_in_for(b, op);
    }
    lowerer->call = before.call;
    lowerer->depth = before.depth;
    b->ctx->origin = origin;
}

static void bind_arguments(Builder *b, const Region *region, Values arguments)
{
    REQUIRE(b, arguments.n == region->arguments.n, "%d values are given to a program that takes %d",
            arguments.n, region->arguments.n);
    for (int i = 0; i < arguments.n; i++)
        bind_var(b, region->arguments.v[i], arguments.v[i]);
}

static Values results_of(Builder *b, const Region *region)
{
    Values results = {0};
    for (int i = 0; i < region->results.n; i++)
        PUSH(b->ctx, results, value_of(b, region->results.v[i]));
    return results;
}

Values lower_region(Builder *b, const Region *region, Values arguments)
{
    bind_arguments(b, region, arguments);
    lower_ops(b, region);
    return results_of(b, region);
}

Values lower_inlined(Builder *b, const Program *program, Values arguments)
{
    const Program *outer = b->lowerer->program;
    b->lowerer->program = program;
    Values results = lower_region(b, &program->main, arguments);
    b->lowerer->program = outer;
    return results;
}

Model *lower_program(Builder *b, const Program *program, const Program *const *replacements,
                     const P2oOptions *options)
{
    Model *model = NEW(b->ctx, Model);
    b->lowerer = NEW(b->ctx, Lowerer);
    *b->lowerer = (Lowerer){options, program, replacements, index_signatures(b->ctx),
                            index_common_attributes(b->ctx)};
    b->graph = &model->graph;

    bool had_failed = b->ctx->failed;
    make_inputs(b, model);
    bind_arguments(b, &program->main, model->graph.inputs);
    lower_ops(b, &program->main);
    if (b->ctx->failed && !had_failed && options->input_shape_count)
        notify(b->ctx, CODE_INVALID_OPTION,
               "the shapes given may not suit the model, which takes %s",
               inputs_text(b->ctx, program));
    if (b->ctx->failed)
        abandon(b->ctx);

    model->graph.outputs = results_of(b, &program->main);
    for (int i = 0; i < model->graph.outputs.n; i++)
        if (!model->graph.outputs.v[i] || model->graph.outputs.v[i]->is_sequence)
            fail(b->ctx, CODE_UNSUPPORTED_TYPE, "the output %s is not a tensor",
                 program->output_names.v[i]);
    name_interface(b, model);
    return model;
}
