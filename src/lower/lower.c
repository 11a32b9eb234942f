#include "lower/lowerer.h"

static void lower_main(Builder *b, const Program *program, Model *model)
{
    bool had_failed = b->ctx->failed;
    make_inputs(b, model);
    bind_arguments(b, &program->main, model->graph.inputs);
    lower_ops(b, &program->main);
    if (b->ctx->failed && !had_failed && options_of(b)->input_shape_count)
        diagnose(b->ctx, CODE_SHAPES_GIVEN,
                 "the shapes given may not suit the model, which takes %s",
                 inputs_text(b->ctx, program));
    if (b->ctx->failed)
        abandon(b->ctx);

    model->graph.outputs = results_of(b, &program->main);
    for (int i = 0; i < model->graph.outputs.n; i++)
        if (!model->graph.outputs.v[i] || model->graph.outputs.v[i]->is_array)
            fail(b->ctx, CODE_UNSUPPORTED_TYPE, "the output %s is not a tensor",
                 program->output_names.v[i]);
    name_interface(b, model);
}

Model *lower_program(Builder *b, const Program *program, const Program *const *replacements,
                     const P2oOptions *options)
{
    Model *model = NEW(b->ctx, Model);
    b->graph = &model->graph;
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
