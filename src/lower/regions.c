/* Lowers the operators of a region, one after the other. */
#include "lower/lowerer.h"

#include "base/limits.h"

static void check_results(Builder *b, const Op *op)
{
    for (int i = 0; i < op->outputs.n && !op->flow; i++)
        for (int v = 0; v < op->outputs.v[i].vars.n; v++) {
            const Var *var = op->outputs.v[i].vars.v[v];
            if (var->is_read && var->kind == VAR_TENSOR && !map_get_at(&lowerer_of(b)->values, var))
                REFUSE(b, "its result %s is used, and is not converted",
                       op->outputs.v[i].name ? op->outputs.v[i].name : var->name);
        }
}

static void report_unknown(Builder *b, const Op *op)
{
    diagnose(b->ctx, CODE_UNSUPPORTED_OPERATOR,
             has_complex_type(op) ? "the operator %s is not supported on complex numbers"
                                  : "the operator %s is not supported",
             op->type);
}

typedef struct {
    Builder *b;
    const Op *op;
} Task;

/* A file may name an operand that it never defines, such as the dropout state of a recurrent layer.
 * That is damage unless the lowering ignores it. A fresh array is empty, and a loop, a branch or a
 * selection may well pass over a value that is not there. */
static void check_operands_exist(Builder *b, const Call *call)
{
    const Op *op = call->op;
    if (op->flow || call->signature->row->is_selection)
        return;
    for (int s = 0; s < op->inputs.n; s++)
        for (int i = 0; i < op->inputs.v[s].vars.n && !call->read_inputs[s]; i++)
            check_is_defined(b, op->inputs.v[s].vars.v[i]);
}

static void lower_op(void *data)
{
    Builder *b = ((Task *)data)->b;
    const Op *op = ((Task *)data)->op;
    Lowerer *lowerer = lowerer_of(b);
    Call *call = lowerer->call;
    call->read_inputs = NEW_ARRAY(b->ctx, bool, op->inputs.n + op->attributes.n);
    call->read_attributes = call->read_inputs + op->inputs.n;
    const Program *replacement = replacement_of(b, op);
    if (replacement) {
        Values operands = replacement_operands(b, op, replacement);
        const Program *outer = lowerer->program;
        lowerer->program = replacement;
        Values results = lower_region(b, &replacement->main, operands);
        lowerer->program = outer;
        bind_replacement_results(b, op, results);
    } else if (!keep_if_custom(b, op)) {
        call->signature = find_signature(b->ctx, &lowerer->signatures, op);
        if (!call->signature) {
            report_unknown(b, op);
            abandon(b->ctx);
        }
        if (call->signature->row->needs_float32)
            map_put_at(b->ctx, &lowerer->model->precise_origins, op->origin, b);
        pass_over_ignored(b->ctx, call);
        check_operands_exist(b, call);
        call->signature->row->lower(b, op);
        check_all_read(b->ctx, &lowerer->common_attributes, call);
        if (lowerer->export)
            check_built_in_sizes(b, op);
    }
    check_results(b, op);
    pass_on_sequence_count(b, op);
}

static void check_is_known(Op *op, void *data)
{
    Builder *b = data;
    b->ctx->origin = op->origin;
    if (!find_signature(b->ctx, &lowerer_of(b)->signatures, op) && !replacement_of(b, op) &&
        !custom_type_of(b, op))
        report_unknown(b, op);
}

/* Lets lowering go on past a failed operator, to find the other problems. */
static void stand_in_for(Builder *b, const Op *op)
{
    for (int i = 0; i < op->outputs.n; i++)
        for (int v = 0; v < op->outputs.v[i].vars.n; v++)
            bind_stand_in(b, op->outputs.v[i].vars.v[v]);
    for (int i = 0; i < op->regions.n; i++)
        visit_operators(&op->regions.v[i], check_is_known, b);
}

void lower_ops(Builder *b, const Region *region)
{
    Lowerer *lowerer = lowerer_of(b);
    Call *outer_call = lowerer->call;
    const Program *program = lowerer->program;
    int depth = lowerer->depth;
    Origin *origin = b->ctx->origin;
    Graph *graph = b->graph;
    if (depth > 2 * MAX_NESTING)
        fail(b->ctx, CODE_LIMIT_EXCEEDED, "regions and replacements nest too deeply");
    for (int i = 0; i < region->ops.n; i++) {
        const Op *op = region->ops.v[i];
        /* Nested loops are lowered again and again, until their shapes settle. */
        if (++lowerer->lowered_count > MAX_NODES)
            fail(b->ctx, CODE_LIMIT_EXCEEDED, "there are more than %d operators", MAX_NODES);
        if (lowerer->lowered_count % 1024 == 0)
            report_progress(b->ctx, P2O_CONVERTING, depth ? 0 : (double)i / region->ops.n);
        Call call = {op};
        lowerer->call = &call;
        lowerer->depth = depth + 1;
        b->ctx->origin = op->origin;
        bool is_lowered = attempt(b->ctx, lower_op, &(Task){b, op});
        b->graph = graph;
        lowerer->program = program;
        lowerer->has_failed |= !is_lowered;
        if (!is_lowered)
            stand_in_for(b, op);
    }
    lowerer->call = outer_call;
    lowerer->depth = depth;
    b->ctx->origin = origin;
}

void bind_arguments(Builder *b, const Region *region, Values arguments)
{
    REQUIRE(b, arguments.n == region->arguments.n, "%d values are given to a program that takes %d",
            arguments.n, region->arguments.n);
    for (int i = 0; i < arguments.n; i++)
        bind_var(b, region->arguments.v[i], arguments.v[i]);
}

Values results_of(Builder *b, const Region *region)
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
