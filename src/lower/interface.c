/* The model's inputs and outputs, as Paddle has them or as the options change them. */
#include <string.h>

#include "lower/lowerer.h"

enum { MOST_LISTED = 24 };

const char *inputs_text(Ctx *ctx, const Program *program)
{
    Vars inputs = program->main.arguments;
    Text text = {ctx};
    append(&text, "%s", inputs.n ? "" : "no inputs");
    for (int i = 0; i < inputs.n && i < MOST_LISTED; i++)
        append(&text, "%s%s %s", i ? ", " : "", inputs.v[i]->name,
               ints_text(ctx, inputs.v[i]->dims));
    if (inputs.n > MOST_LISTED)
        append(&text, " and %d more", inputs.n - MOST_LISTED);
    return text.v;
}

static _Noreturn void reject_shape(Builder *b, const P2oPair *shape, const char *reason)
{
    reject_option(b->ctx, "inputShape",
                  "Give an input's name and one size for each axis, as in x=1,3,48,-1.",
                  "the input shape %s=%s %s; the model takes %s", shape->key, shape->value, reason,
                  inputs_text(b->ctx, program_of(b)));
}

static Dim named_dim(Builder *b, Model *model, const char *name)
{
    for (int i = 0; i < model->named_dims.n; i++)
        if (same_text(model->named_dims.v[i].name, name))
            return model->named_dims.v[i].dim;
    NamedDim named = {new_input_symbol(b), valid_utf8(b->ctx, name)};
    PUSH(b->ctx, model->named_dims, named);
    return named.dim;
}

static Dim parse_dim(Builder *b, Model *model, const P2oPair *shape, const char *word)
{
    if (same_text(word, "-1"))
        return ANY_SIZE;
    if (*word && !strchr("0123456789+-.", *word))
        return named_dim(b, model, word);
    int64_t size = 0;
    for (; *word >= '0' && *word <= '9' && size <= INT32_MAX; word++)
        size = size * 10 + (*word - '0');
    if (*word || size < 1 || size > INT32_MAX)
        reject_shape(b, shape, "has an impossible size");
    return size;
}

static void apply_shape(Builder *b, Model *model, const P2oPair *shape)
{
    Vars vars = program_of(b)->main.arguments;
    int index = 0;
    /* The only input need not be named. */
    while (index < vars.n && !same_text(vars.v[index]->name, shape->key) &&
           (*shape->key || vars.n > 1))
        index++;
    if (index == vars.n)
        reject_shape(b, shape, "names no input");

    Ints dims = {0};
    for (const char *at = shape->value; *at; at += *at == ',') {
        size_t length = strcspn(at, ",");
        PUSH(b->ctx, dims, parse_dim(b, model, shape, copy_text(b->ctx, at, length)));
        at += length;
    }
    if (dims.n != vars.v[index]->dims.n)
        reject_shape(b, shape, "has the wrong number of axes");
    for (int i = 0; i < dims.n; i++)
        dims.v[i] = dims.v[i] == ANY_SIZE ? new_input_symbol(b) : dims.v[i];
    if (is_complex(vars.v[index]->dtype))
        PUSH(b->ctx, dims, 2);
    Value **input = &model->graph.inputs.v[index];
    *input = new_value(b, (*input)->dtype, dims);
}

static void check_interface_type(Builder *b, const Var *var)
{
    if (var->kind != VAR_TENSOR || !var->dtype)
        fail(b->ctx, CODE_UNSUPPORTED_TYPE, "the input %s is not a tensor of numbers", var->name);
}

void make_inputs(Builder *b, Model *model)
{
    Vars vars = program_of(b)->main.arguments;
    for (int i = 0; i < vars.n; i++) {
        check_interface_type(b, vars.v[i]);
        Value *input = declared_value(b, vars.v[i]);
        for (int axis = 0; axis < input->rank; axis++)
            if (!is_known(input->dims[axis]))
                input->dims[axis] = new_input_symbol(b);
        PUSH(b->ctx, model->graph.inputs, input);
    }
    for (size_t i = 0; i < options_of(b)->input_shape_count; i++)
        apply_shape(b, model, &options_of(b)->input_shapes[i]);
}

Values inputs_as_exported(Builder *b, const Model *model)
{
    Values inputs = {0};
    bool has_changed = false;
    for (int i = 0; i < model->graph.inputs.n; i++) {
        Value *input = new_value_like(b, model->graph.inputs.v[i]);
        Ints declared = program_of(b)->main.arguments.v[i]->dims;
        for (int axis = 0; axis < declared.n; axis++) {
            has_changed |= is_known(declared.v[axis]) && declared.v[axis] != input->dims[axis];
            input->dims[axis] = is_known(declared.v[axis]) ? declared.v[axis] : input->dims[axis];
        }
        PUSH(b->ctx, inputs, input);
    }
    return has_changed ? inputs : NO_VALUES;
}

static const char *listed(Ctx *ctx, Strings names)
{
    Text text = {ctx};
    for (int i = 0; i < names.n && i < MOST_LISTED; i++)
        append(&text, "%s%s", i ? ", " : "", names.v[i]);
    append(&text, "%s", names.n > MOST_LISTED ? ", ..." : "");
    return text.v;
}

/* ONNX has one name space. An output whose name is taken gets the first free suffix _1, _2, ... */
static Strings distinct_names(Builder *b, Strings names)
{
    Map all = {0};
    Map seen = {0};
    for (int i = 0; i < names.n; i++)
        map_put(b->ctx, &all, names.v[i], b);
    for (int i = 0; i < names.n; i++) {
        const char *name = names.v[i];
        if (map_get(&seen, name) || !*name) {
            for (int suffix = 1; map_get(&all, names.v[i]); suffix++)
                names.v[i] = format_text(b->ctx, "%s_%d", name, suffix);
            map_put(b->ctx, &all, names.v[i], b);
            diagnose(b->ctx, CODE_OUTPUT_RENAMED, "the name %s is taken, so an output is called %s",
                     name, names.v[i]);
        }
        map_put(b->ctx, &seen, names.v[i], b);
    }
    return names;
}

static Strings renamed(Builder *b, Strings names)
{
    const P2oOptions *options = options_of(b);
    Strings changed = {0};
    for (int i = 0; i < names.n; i++)
        PUSH(b->ctx, changed, names.v[i]);
    for (size_t r = 0; r < options->rename_count; r++) {
        const P2oPair *rename = &options->renames[r];
        int index = 0;
        while (index < names.n && !same_text(names.v[index], rename->key))
            index++;
        if (index == names.n)
            reject_option(b->ctx, "rename", NULL,
                          "%s cannot be renamed: the inputs and outputs are %s", rename->key,
                          listed(b->ctx, names));
        changed.v[index] = format_text(b->ctx, "%s", valid_utf8(b->ctx, rename->value));
    }
    Map seen = {0};
    for (int i = 0; i < changed.n; i++) {
        if (map_get(&seen, changed.v[i]) || !*changed.v[i])
            reject_option(b->ctx, "rename", NULL, "the new name \"%s\" is empty or already in use",
                          changed.v[i]);
        map_put(b->ctx, &seen, changed.v[i], b);
    }
    return changed;
}

void name_interface(Builder *b, Model *model)
{
    const Program *program = program_of(b);
    int input_count = program->main.arguments.n;
    Strings names = {0};
    for (int i = 0; i < input_count; i++)
        PUSH(b->ctx, names, program->main.arguments.v[i]->name);
    for (int i = 0; i < program->output_names.n; i++)
        PUSH(b->ctx, names, program->output_names.v[i]);
    model->names = renamed(b, distinct_names(b, names));
    for (int i = 0; i < names.n; i++)
        if (is_complex((i < input_count ? program->main.arguments.v[i]
                                        : program->main.results.v[i - input_count])
                           ->dtype))
            diagnose(b->ctx, CODE_COMPLEX_AS_PAIRS,
                     "%s is complex, and has its real and imaginary parts on a last axis of 2",
                     model->names.v[i]);
}
