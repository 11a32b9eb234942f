/* Puts nodes, which have the newest opset's form, in that of an older one. */
#include "target/target.h"

static void move_to_attribute(Builder *b, Node *node, const Form *form)
{
    const Value *input = input_of(node, form->input);
    node->inputs.n = (int)min_int(node->inputs.n, form->input);
    Ints ints;
    double number;
    if (form->kind == FORM_FLOAT && known_float(b, input, &number))
        set_attr(b->ctx, node, attr_float(form->name, number));
    if (form->kind == FORM_FLOAT || !form->name || !known_ints(b, input, &ints))
        return;
    if (same_text(form->name, "axes"))
        ints =
            axis_indices(b, ints, (int)max_int(node->inputs.v[0]->rank, node->outputs.v[0]->rank));
    set_attr(b->ctx, node,
             form->kind == FORM_INT ? attr_int(form->name, ints.v[0])
                                    : attr_ints(form->name, ints));
    remove_attr(node, "noop_with_empty_axes");
}

typedef struct {
    Builder *b;
    const Target *target;
    Nodes unsupported;
} Downgrade;

static void downgrade_node(Node *node, void *data)
{
    Downgrade *pass = data;
    Builder *b = pass->b;
    if (lacks_for(b, pass->target, node)) {
        PUSH(b->ctx, pass->unsupported, node);
        return;
    }
    if (node->op == OP_Split && node->inputs.n > 1)
        remove_attr(node, "num_outputs");
    for (const Form *form = operator_of(node->op)->forms; form->since; form++) {
        if (pass->target->opset < form->since && form->input)
            move_to_attribute(b, node, form);
        else if (pass->target->opset < form->since)
            remove_attr(node, form->name);
    }
}

/* ONNX wants each output of a graph to be made by a node of that graph, and to be listed once. */
static void give_own_outputs(Builder *b, Graph *graph)
{
    for (int i = 0; i < graph->nodes.n; i++) {
        const Node *node = graph->nodes.v[i];
        for (int a = 0; a < node->attrs.n; a++)
            if (node->attrs.v[a].kind == ATTR_GRAPH) {
                b->ctx->origin = node->origin;
                give_own_outputs(b, node->attrs.v[a].graph);
            }
    }
    int is_free = ++b->last_mark;
    for (int i = 0; i < graph->nodes.n; i++)
        for (int o = 0; o < graph->nodes.v[i]->outputs.n; o++)
            graph->nodes.v[i]->outputs.v[o]->mark = is_free;
    b->graph = graph;
    for (int i = 0; i < graph->outputs.n; i++) {
        Value *value = graph->outputs.v[i];
        if (value->mark != is_free) {
            graph->outputs.v[i] = new_value_like(b, value);
            emit_given(b, OP_Identity, VALUES(value), NO_ATTRS, VALUES(graph->outputs.v[i]));
        }
        value->mark = 0;
    }
    b->ctx->origin = NULL;
}

Nodes downgrade(Builder *b, Model *model, const Target *target)
{
    Downgrade pass = {b, target};
    give_own_outputs(b, &model->graph);
    visit_nodes(&model->graph, downgrade_node, &pass);
    model->opset = target->opset;
    /* tract cannot match a name with a number. ONNX Runtime needs the names at opset 10, where it
     * takes a Slice for as long as its input. */
    model->hides_inner_sizes = target->quirks & SYMBOLIC_SIZES;
    return pass.unsupported;
}
