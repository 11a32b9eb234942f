/* What a target means for a model's inputs and outputs. */
#include "target/rewrite.h"

/* A convolution network takes pictures, and its integers are few and small. */
static bool may_meet_extremes(const Graph *graph)
{
    for (int i = 0; i < graph->outputs.n; i++)
        if (!graph->outputs.v[i]->follows_conv)
            return true;
    return false;
}

/* The same numbers in a tensor that the runtime can give. */
static Value *fit_output(Builder *b, Value *y, const char *name, const Target *target)
{
    if (target->quirks & SYMBOLIC_SIZES) {
        bool is_formula = y->is_size && y->dtype == I64;
        y = after_its_tensor(b, y);
        return is_formula ? as_int64_numbers(b, y, target) : y;
    }
    if (!has_dtype(target, y->dtype) && floats_behind(y)) {
        diagnose(b->ctx, CODE_RUNTIME_ARITHMETIC, "%s has no %s, so the output %s is float32",
                 target->name, dtype_name(y->dtype), name);
        y = floats_behind(y);
    }
    bool lacks_axis = has_odd_axes(target, y) && (target->quirks & ONE_PICTURE || !y->rank);
    return lacks_axis ? unsqueeze(b, y, INTS(0)) : y;
}

/* pnnx learns which axis is the batch from layers. A model without them gets a pool of one pixel.
 */
static void mark_batch_axis(Builder *b, Graph *graph)
{
    Graph pools = {0};
    b->graph = &pools;
    for (int i = 0; i < graph->inputs.n; i++) {
        Value *x = graph->inputs.v[i];
        graph->inputs.v[i] = new_value_like(b, x);
        emit_given(b, OP_MaxPool, VALUES(graph->inputs.v[i]),
                   ATTRS(attr_ints("kernel_shape", INTS(1, 1))), VALUES(x));
    }
    for (int i = 0; i < graph->nodes.n; i++)
        PUSH(b->ctx, pools.nodes, graph->nodes.v[i]);
    graph->nodes = pools.nodes;
}

/* One that only gave sizes, which are fixed. OpenCV 4 fails on it, and RKNN takes the next for it.
 */
static void drop_unread_inputs(Builder *b, Model *model)
{
    Graph *graph = &model->graph;
    remove_dead_nodes(b, graph);
    Strings names = {0};
    Values read = {0};
    for (int i = 0; i < model->names.n; i++) {
        bool is_input = i < graph->inputs.n;
        if (!is_input || graph->inputs.v[i]->mark == b->last_mark)
            PUSH(b->ctx, names, model->names.v[i]);
        if (is_input && graph->inputs.v[i]->mark == b->last_mark)
            PUSH(b->ctx, read, graph->inputs.v[i]);
    }
    graph->inputs = read;
    model->names = names;
}

void state_conditions(Builder *b, const Graph *graph, const Target *target)
{
    b->ctx->origin = NULL;
    if (target->quirks & NARROW_INTEGERS && may_meet_extremes(graph))
        tell_of_arithmetic(b, target);
    if (target->quirks & HALF_PRECISION)
        diagnose(b->ctx, CODE_RUNTIME_ARITHMETIC,
                 "%s computes in float16, which has three digits, ends at 65504 and holds integers "
                 "up to 2048",
                 target->name);
}

void fit_interface(Builder *b, Model *model, const Target *target)
{
    Graph *graph = b->graph = &model->graph;
    for (int i = 0; i < graph->outputs.n; i++)
        graph->outputs.v[i] =
            fit_output(b, graph->outputs.v[i], model->names.v[graph->inputs.n + i], target);
    if (target->quirks & ONE_PICTURE && may_meet_extremes(graph))
        mark_batch_axis(b, graph);
    if (target->quirks & STATIC_SHAPES)
        drop_unread_inputs(b, model);
}
