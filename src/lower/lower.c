#include "ir/passes.h"
#include "lower/lowerer.h"

typedef struct {
    const Var *var;
    Value *first_value;
} State;
typedef LIST(State) States;

/* A weight that the model rewrites enters through a node, so that nothing folds it out of sight. */
static void bind_states(Builder *b, const Program *program, States *states)
{
    for (int i = 0; i < program->weights.n; i++) {
        const Var *var = program->weights.v[i];
        if (!var->is_read || !var->weight->is_rewritten)
            continue;
        Value *saved = value_of(b, var);
        Value *entered =
            emit_typed(b, OP_Identity, VALUES(saved), NO_ATTRS, saved->dtype, dims_of(saved));
        bind_var(b, var, entered);
        PUSH(b->ctx, *states, ((State){var, entered}));
    }
}

/* One that is written before it is read, as a table of positions often is, holds no state. */
static void check_states(Builder *b, States states)
{
    for (int i = 0; i < states.n; i++)
        if (states.v[i].first_value->uses)
            diagnose(b->ctx, CODE_KEEPS_STATE,
                     "the model reads and rewrites its weight %s: Paddle keeps the change for its "
                     "next run, whereas every ONNX run starts from the saved value",
                     states.v[i].var->name);
}

/* Whether a loop or a branch gave `var` one type in place of the two that it has in Paddle. */
static bool has_unified_type(Builder *b, const Var *var)
{
    const Op *op = var->producer;
    const Map *coerced = &lowerer_of(b)->coerced;
    /* Exporters put a scale by 1 before each output. */
    while (op && has_word("scale assign", op->type) && op->inputs.n &&
           op->inputs.v[op->dialect == P2O_LEGACY ? op->inputs.n - 1 : 0].vars.n) {
        var = op->inputs.v[op->dialect == P2O_LEGACY ? op->inputs.n - 1 : 0].vars.v[0];
        op = var->producer;
    }
    bool is_unified = false;
    for (int s = 0; op && s < op->inputs.n; s++)
        for (int i = 0; i < op->inputs.v[s].vars.n; i++)
            is_unified |= (!op->flow || (s && i == var->position)) &&
                          map_get_at(coerced, op->inputs.v[s].vars.v[i]) == op->origin;
    for (int r = 0; op && r < op->regions.n; r++)
        is_unified |=
            map_get_at(coerced,
                       op->regions.v[r].results.v[(op->flow == FLOW_LOOP) + var->position]) ==
            op->origin;
    return is_unified;
}

static void check_outputs(Builder *b, const Program *program, Values outputs)
{
    for (int i = 0; i < outputs.n; i++) {
        const char *name = program->output_names.v[i];
        check_is_defined(b, program->main.results.v[i]);
        if (!outputs.v[i] || outputs.v[i]->is_array)
            fail(b->ctx, CODE_UNSUPPORTED_TYPE, "the output %s is not a tensor", name);
        if (has_unified_type(b, program->main.results.v[i]))
            diagnose(
                b->ctx, CODE_OUTPUT_TYPE_VARIES,
                "on one path the output %s is a single number, which would be %s as on the other",
                name, type_text(b->ctx, outputs.v[i]));
    }
}

/* Lowers the model once more, into a graph that is thrown away, to learn the sizes that its
 * constants were made for. The declared ones are not to be trusted. */
static Export *lower_as_exported(Builder *b, const Program *program, Values inputs)
{
    Lowerer *lowerer = lowerer_of(b);
    Graph *graph = b->graph;
    int said_before = diagnostic_count(b->ctx);
    Export *export = NEW(b->ctx, Export);
    int unroll_limit = b->unroll_limit;
    b->unroll_limit = 0;
    b->graph = &(Graph){0};
    bind_arguments(b, &program->main, inputs);
    lower_ops(b, &program->main);
    b->graph = graph;
    b->unroll_limit = unroll_limit;
    keep_diagnostics(b->ctx, said_before);
    export->values = lowerer->values;
    for (int i = 0; i < inputs.n; i++)
        for (int axis = 0; axis < inputs.v[i]->rank; axis++)
            if (inputs.v[i]->dims[axis] != graph->inputs.v[i]->dims[axis])
                PUSH(b->ctx, export->lost_sizes, inputs.v[i]->dims[axis]);
    lowerer->values = lowerer->sequence_counts = lowerer->coerced = (Map){0};
    lowerer->open_squeezes.n = 0;
    lowerer->has_failed = false;
    return export;
}

static void lower_main(Builder *b, const Program *program, Model *model)
{
    Lowerer *lowerer = lowerer_of(b);
    make_inputs(b, model);
    Values exported = inputs_as_exported(b, model);
    lowerer->export = exported.n ? lower_as_exported(b, program, exported) : NULL;

    States states = {0};
    bind_states(b, program, &states);
    for (size_t i = 0; i < options_of(b)->replacement_count; i++)
        bind_states(b, lowerer->replacements[i], &states);
    bind_arguments(b, &program->main, model->graph.inputs);
    lower_ops(b, &program->main);
    if (lowerer->has_failed && options_of(b)->input_shape_count)
        diagnose(b->ctx, CODE_SHAPES_GIVEN,
                 "the shapes given may not suit the model, which takes %s",
                 inputs_text(b->ctx, program));
    if (lowerer->has_failed)
        abandon(b->ctx);

    model->graph.outputs = results_of(b, &program->main);
    check_outputs(b, program, model->graph.outputs);
    settle_open_squeezes(b, &model->graph);
    check_states(b, states);
    name_interface(b, model);
}

Model *lower_program(Builder *b, const Program *program, const Program *const *replacements,
                     const P2oOptions *options)
{
    Model *model = NEW(b->ctx, Model);
    b->graph = &model->graph;
    model->metadata = program->metadata;
    Lowerer lowerer = {*b,
                       options,
                       program,
                       replacements,
                       model,
                       index_signatures(b->ctx),
                       index_common_attributes(b->ctx)};
    lower_main(&lowerer.builder, program, model);
    *b = lowerer.builder;
    return model;
}
