/* Puts nodes, which have the newest opset's form, in that of an older one. */
#include "onnx/kernel_types.h"
#include "onnx/onnx.h"
#include "onnx/rewrite.h"

int ir_version_of(int opset)
{
    static const uint8_t versions[] = {3, 3, 4, 5, 6, 7, 7, 7, 8, 8, 8, 8, 9, 9, 10, 10, 11};
    return versions[opset - P2O_MIN_OPSET];
}

/* Inputs that were attributes below an opset. An operator's rows go from its last input back. */
static const struct {
    OnnxOp op;
    int below;
    int input;
    AttrKind kind;
    const char *name; /* NULL: there was none, and the input must be all ones */
} moved_inputs[] = {
    {OP_Clip, 11, 2, ATTR_FLOAT, "max"},      {OP_Clip, 11, 1, ATTR_FLOAT, "min"},
    {OP_DFT, 20, 2, ATTR_INT, "axis"},        {OP_Pad, 11, 2, ATTR_FLOAT, "value"},
    {OP_Pad, 11, 1, ATTR_INTS, "pads"},       {OP_ReduceL1, 18, 1, ATTR_INTS, "axes"},
    {OP_ReduceL2, 18, 1, ATTR_INTS, "axes"},  {OP_ReduceLogSumExp, 18, 1, ATTR_INTS, "axes"},
    {OP_ReduceMax, 18, 1, ATTR_INTS, "axes"}, {OP_ReduceMean, 18, 1, ATTR_INTS, "axes"},
    {OP_ReduceMin, 18, 1, ATTR_INTS, "axes"}, {OP_ReduceProd, 18, 1, ATTR_INTS, "axes"},
    {OP_ReduceSum, 13, 1, ATTR_INTS, "axes"}, {OP_Slice, 10, 4, ATTR_INTS, NULL},
    {OP_Slice, 10, 3, ATTR_INTS, "axes"},     {OP_Slice, 10, 2, ATTR_INTS, "ends"},
    {OP_Slice, 10, 1, ATTR_INTS, "starts"},   {OP_Split, 13, 1, ATTR_INTS, "split"},
    {OP_Squeeze, 13, 1, ATTR_INTS, "axes"},   {OP_TopK, 10, 1, ATTR_INT, "k"},
    {OP_Unsqueeze, 13, 1, ATTR_INTS, "axes"},
};

/* Attributes that came later than their operator, with the value that says what it did before. */
static const struct {
    OnnxOp op;
    int since;
    const char *name;
    int number;
    const char *text;
} later_attrs[] = {
    {OP_ArgMax, 12, "select_last_index", 0},
    {OP_ArgMin, 12, "select_last_index", 0},
    {OP_AveragePool, 10, "ceil_mode", 0},
    {OP_AveragePool, 19, "dilations", 1},
    {OP_DepthToSpace, 11, "mode", .text = "DCR"},
    {OP_GatherND, 12, "batch_dims", 0},
    {OP_MaxPool, 10, "ceil_mode", 0},
    {OP_MaxPool, 10, "dilations", 1},
    {OP_Reshape, 14, "allowzero", 0},
    {OP_RoiAlign, 16, "coordinate_transformation_mode", .text = "output_half_pixel"},
    {OP_ScatterElements, 16, "reduction", .text = "none"},
    {OP_ScatterND, 16, "reduction", .text = "none"},
    {OP_TopK, 11, "largest", 1},
    {OP_TopK, 11, "sorted", 1},
};

static bool move_input(Builder *b, Node *node, int row)
{
    const Value *input = input_of(node, moved_inputs[row].input);
    const char *name = moved_inputs[row].name;
    node->inputs.n = (int)min_int(node->inputs.n, moved_inputs[row].input);
    Ints ints;
    double number;
    if (!input || !name)
        return !input || is_all(b, input, 1);
    if (moved_inputs[row].kind == ATTR_FLOAT) {
        if (!known_float(b, input, &number))
            return false;
        set_attr(b->ctx, node, attr_float(name, number));
        return true;
    }
    if (!known_ints(b, input, &ints) || !ints.n)
        return false;
    if (same_text(name, "axes"))
        ints =
            axis_indices(b, ints, (int)max_int(node->inputs.v[0]->rank, node->outputs.v[0]->rank));
    set_attr(b->ctx, node,
             moved_inputs[row].kind == ATTR_INT ? attr_int(name, ints.v[0])
                                                : attr_ints(name, ints));
    remove_attr(node, "noop_with_empty_axes");
    return true;
}

static bool drop_attr(Node *node, int row)
{
    const Attr *found = find_attr(node, later_attrs[row].name);
    if (!found)
        return true;
    Attr attr = *found;
    remove_attr(node, attr.name);
    if (attr.kind == ATTR_STRING)
        return same_text(attr.s, later_attrs[row].text);
    return ints_all(attr.kind == ATTR_INT ? INTS(attr.i) : attr.ints, later_attrs[row].number);
}

static int lowest_for_values(const Node *node, Values values)
{
    for (int i = 0; i < values.n; i++)
        if (values.v[i] && values.v[i]->dtype == BF16)
            return node->op == OP_If || node->op == OP_Loop ? 16 : 13;
    return 0;
}

static bool branches_agree(const Node *node)
{
    for (int i = 0; i < node->outputs.n; i++) {
        const Value *first = node->attrs.v[0].graph->outputs.v[i];
        const Value *second = node->attrs.v[1].graph->outputs.v[i];
        if (!same_shape(first, second))
            return false;
    }
    return true;
}

/* Uses of an operator that came later than the operator. */
static int lowest_for_use(const Node *node)
{
    const Value *x = input_of(node, 0);
    const char *reduction = node_string(node, "reduction", "");
    switch (node->op) {
    case OP_ConstantOfShape: return node->outputs.v[0]->dtype == BF16 ? 20 : 0;
    case OP_DequantizeLinear:
    case OP_QuantizeLinear: return element_count(node->inputs.v[1]) == 1 ? 0 : 13;
    case OP_Gemm: return input_of(node, 2) ? 0 : 11;
    case OP_GridSample: return x->rank == 4 ? 0 : 20;
    case OP_If: return branches_agree(node) ? 0 : 11;
    case OP_Loop: return node->inputs.n > 2 ? 0 : 11;
    case OP_Max:
    case OP_Min: return node->inputs.n == 2 && !same_shape(x, node->inputs.v[1]) ? 8 : 0;
    case OP_MaxPool: return node->outputs.n > 1 ? 8 : 0;
    case OP_Pad: return same_text(node_string(node, "mode", ""), "wrap") ? 19 : 0;
    case OP_Resize:
        return node->inputs.n > 2 ? (input_of(node, 1) && input_of(node, 2) ? 11 : 13) : 0;
    case OP_ScatterElements:
    case OP_ScatterND: return same_text(reduction, "min") || same_text(reduction, "max") ? 18 : 0;
    case OP_LogSoftmax:
    case OP_Softmax: /* once over all the axes from `axis` on */
        return ints_all(ints_part(dims_of(x), (int)node_int(node, "axis", 0) + 1, x->rank), 1) ? 0
                                                                                               : 13;
    default: return 0;
    }
}

typedef struct {
    Builder *b;
    int opset;
    Nodes blocked;
} Restating;

static void restate(Node *node, void *data)
{
    Restating *restating = data;
    Builder *b = restating->b;
    int opset = restating->opset;
    bool is_legal = has_kernel(node->op, kernel_type_of(node), opset) &&
                    opset >= lowest_for_use(node) &&
                    opset >= lowest_for_values(node, node->inputs) &&
                    opset >= lowest_for_values(node, node->outputs);
    for (int i = 0; i < COUNT_OF(moved_inputs); i++)
        if (moved_inputs[i].op == node->op && opset < moved_inputs[i].below)
            is_legal &= move_input(b, node, i);
    for (int i = 0; i < COUNT_OF(later_attrs); i++)
        if (later_attrs[i].op == node->op && opset < later_attrs[i].since)
            is_legal &= drop_attr(node, i);
    if (node->op == OP_Split && (opset < 18 || node->inputs.n > 1))
        remove_attr(node, "num_outputs");
    if ((node->op == OP_QuantizeLinear || node->op == OP_DequantizeLinear) && opset < 13)
        remove_attr(node, "axis");
    if (!is_legal)
        PUSH(b->ctx, restating->blocked, node);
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

Nodes restate_for_opset(Builder *b, Model *model, int opset)
{
    Restating restating = {b, opset};
    give_own_outputs(b, &model->graph);
    visit_nodes(&model->graph, restate, &restating);
    model->opset = opset;
    return restating.blocked;
}
