/* Gives each layer of a quantised model the form in which ONNX Runtime runs it fastest, with no
 * rounding that Paddle does not make.
 *
 * Its integer convolution rounds its own result, so it serves only where Paddle does that too. It
 * is fused from DequantizeLinear, Conv and QuantizeLinear with nothing between them, so the levels
 * are clipped after rounding. Any other layer computes in floats, and then needs a weight that is
 * constant once the file is loaded, or it gets neither a packed weight nor a fused activation. */
#include <math.h>

#include "target/int8/pointwise.h"
#include "target/target.h"

enum {
    UNSIGNED_ZERO = 128,
    DEEPEST_CARRY = 4,
    /* Integer convolutions work channels-last. Among float ones, they need this many products for
     * each element that is transposed. */
    WORTH_TRANSPOSING = 128,
    /* In shorter sums, scaling the result takes longer than the integers save. */
    SHORTEST_INTEGER_PRODUCT = 256,
};

typedef struct {
    Builder *b;
    bool has_kernels; /* the opset has the forms that are fused */
    int convolution_count;
    Nodes fusable;
    Map integer_layers;
    Map integer_inputs;
} Choice;

/* The bias of an integer convolution is a whole number of these. */
static Value *step_of_sums(Builder *b, const Node *conv)
{
    return mul(b, weight_scaling(conv->inputs.v[1])->inputs.v[1],
               conv->inputs.v[0]->producer->inputs.v[1]);
}

static bool is_fusable(Builder *b, const Node *conv, const Value *output_step)
{
    const Node *weight = weight_scaling(conv->inputs.v[1]);
    const Value *bias = input_of(conv, 2);
    Floats steps;
    Floats biases = NO_FLOATS;
    double step;
    if (!weight || !rounding_of(b, conv->inputs.v[0]).source ||
        (weight->inputs.v[1]->rank && node_int(weight, "axis", 1) != 0) ||
        !known_floats(b, step_of_sums(b, conv), &steps) || !known_float(b, output_step, &step) ||
        (bias && !known_floats(b, bias, &biases)))
        return false;
    /* Rounding the bias must be slight beside the result's step, and leave room in 32 bits. */
    for (int i = 0; i < biases.n; i++) {
        double unit = fabs(steps.v[i % steps.n]);
        if (!(fabs(biases.v[i]) < unit * 0x1p30) || unit > step / 16)
            return false;
    }
    return true;
}

static void find_fusable(Choice *choice, Rounding rounding, int depth)
{
    const Value *inner = before_clips(choice->b, rounding).source;
    for (const Value *x = rounding.source; x->uses == 1; x = x->producer->inputs.v[0]) {
        if (x != inner)
            continue;
        Node *node = x->producer;
        if (node && node->op == OP_Conv && is_fusable(choice->b, node, rounding.step))
            PUSH(choice->b->ctx, choice->fusable, node);
        if (!node || !only_selects(node) || depth == DEEPEST_CARRY)
            return;
        for (int i = 0; i < (node->op == OP_Concat ? node->inputs.n : 1); i++) {
            rounding.source = node->inputs.v[i];
            find_fusable(choice, rounding, depth + 1);
        }
        return;
    }
}

static void survey(Node *node, void *data)
{
    Choice *choice = data;
    Rounding rounding = rounding_of(choice->b, node->outputs.v[0]);
    choice->convolution_count += node->op == OP_Conv;
    if (rounding.source)
        find_fusable(choice, rounding, 0);
}

static bool is_heavy(const Node *conv)
{
    const Value *weight = conv->inputs.v[1];
    int64_t channels = weight->dims[0] + weight->dims[1] * node_int(conv, "group", 1);
    return element_count(weight) >= WORTH_TRANSPOSING * channels;
}

static bool is_integer_layer(const Choice *choice, const Node *node)
{
    return map_get_at(&choice->integer_layers, node);
}

static bool is_unsigned(const Value *x)
{
    const Node *scaling = made_by(x, OP_DequantizeLinear);
    return scaling && scaling->inputs.v[0]->dtype == U8;
}

/* Whether ONNX Runtime can give the rounded source from levels alone, and exactly. */
static bool comes_from_levels(const Choice *choice, Rounding rounding, int depth)
{
    const Value *x = before_clips(choice->b, rounding).source;
    const Node *node = x->producer;
    if (is_unsigned(x) || (node && is_integer_layer(choice, node)))
        return true;
    if (!node || depth == DEEPEST_CARRY)
        return false;
    if (node->op == OP_Add || node->op == OP_GlobalAveragePool)
        return is_unsigned(node->inputs.v[0]) && is_unsigned(node->inputs.v[node->inputs.n - 1]);
    for (int i = 0; only_selects(node) && i < (node->op == OP_Concat ? node->inputs.n : 1); i++) {
        rounding.source = node->inputs.v[i];
        if (comes_from_levels(choice, rounding, depth + 1))
            return true;
    }
    return false;
}

/* Without its lower bound, where a Relu follows. */
static Value *unclipped_below(Builder *b, Value *x)
{
    const Node *clipping = is_unsigned(x) ? made_by(x->producer->inputs.v[0], OP_Clip) : NULL;
    if (!clipping || !input_of(clipping, 1) || input_of(clipping, 2))
        return x;
    Value *const *inputs = x->producer->inputs.v;
    return dequantized(b, clipping->inputs.v[0], inputs[1], inputs[2], 0);
}

/* Levels that are never negative get the zero point 0, and so stay below 128. */
static Value *rounded_unsigned(const Choice *choice, Rounding rounding, int zero, int depth)
{
    Builder *b = choice->b;
    Rounding inner = before_clips(b, rounding);
    Value *x = rounding.source;
    if (comes_from_levels(choice, rounding, depth)) {
        rounding = inner;
        x = inner.low == 0 ? unclipped_below(b, inner.source) : inner.source;
    }
    if (x == inner.source && x->producer && only_selects(x->producer) &&
        comes_from_levels(choice, rounding, depth)) {
        Values inputs = clone_values(b, x->producer->inputs);
        for (int i = 0; i < (x->producer->op == OP_Concat ? inputs.n : 1); i++) {
            rounding.source = inputs.v[i];
            inputs.v[i] = rounded_unsigned(choice, rounding, zero, depth + 1);
        }
        x = emit_like(b, x->producer, inputs).v[0];
        rounding.low = -zero;
        rounding.high = UINT8_MAX - zero;
    }
    rounding.source = x;
    return rounded_to_uint8(b, rounding, zero);
}

/* Without the Clip to level -127, where the source never gets there. The Clip stays where it
 * keeps ONNX Runtime from a slow or an inexact integer kernel. */
static Value *without_idle_clip(Builder *b, const Node *scaling, Rounding rounding)
{
    Rounding inner = before_clips(b, rounding);
    const Node *clipping = made_by(rounding.source, OP_Clip);
    const Node *node = inner.source->producer;
    if (!clipping || clipping->inputs.v[0] != inner.source || inner.high < INT8_MAX ||
        lowest_level(b, inner) < inner.low || node->op == OP_MaxPool ||
        made_by(node->inputs.v[0], OP_DequantizeLinear))
        return NULL;
    Values inputs = clone_values(b, scaling->inputs);
    inputs.v[0] =
        emit(b, OP_QuantizeLinear, VALUES(inner.source, inputs.v[1], inputs.v[2]), NO_ATTRS);
    return emit_like(b, scaling, inputs).v[0];
}

static Value *fit_rounding(const Choice *choice, const Node *scaling)
{
    Builder *b = choice->b;
    Rounding rounding = rounding_of(b, scaling->outputs.v[0]);
    if (!rounding.source)
        return NULL;
    if (!map_get_at(&choice->integer_inputs, scaling) && !comes_from_levels(choice, rounding, 0))
        return without_idle_clip(b, scaling, rounding);
    Rounding inner = before_clips(b, rounding);
    bool is_positive = inner.low == 0 || lowest_level(b, inner) == 0;
    return rounded_unsigned(choice, rounding, is_positive ? 0 : UNSIGNED_ZERO, 0);
}

static Value *with_integer_bias(Choice *choice, const Node *conv)
{
    Builder *b = choice->b;
    Value *bias = input_of(conv, 2);
    if (!bias || !bias->contents)
        return NULL;
    Value *step = step_of_sums(b, conv);
    Value *whole = cast(b, unary(b, OP_Round, divide(b, bias, step)), I32);
    bias = dequantized(b, whole, step, scalar(b, I32, 0), 0);
    Value *y = emit_like(b, conv, VALUES(conv->inputs.v[0], conv->inputs.v[1], bias)).v[0];
    map_put_at(b->ctx, &choice->integer_layers, y->producer, y);
    return y;
}

static bool is_integer_product(const Node *node)
{
    const Value *x = node->inputs.v[0];
    while (x->producer && (only_reshapes(x->producer) || x->producer->op == OP_Transpose))
        x = x->producer->inputs.v[0];
    return made_by(x, OP_DequantizeLinear) &&
           node->inputs.v[0]->dims[node->inputs.v[0]->rank - 1] >= SHORTEST_INTEGER_PRODUCT;
}

static Value *with_float_weight(Builder *b, const Node *layer)
{
    const Node *weight = weight_scaling(layer->inputs.v[1]);
    if (!weight)
        return NULL;
    Values inputs = clone_values(b, layer->inputs);
    inputs.v[1] =
        unpacked_at_load(b, weight->inputs.v[0], weight->inputs.v[1], node_int(weight, "axis", 1));
    return emit_like(b, layer, inputs).v[0];
}

static Value *fit_convolution(Choice *choice, const Node *conv)
{
    if (is_integer_layer(choice, conv))
        return with_integer_bias(choice, conv);
    Value *y = choice->has_kernels && is_heavy(conv) ? as_integer_product(choice->b, conv) : NULL;
    return y ? y : with_float_weight(choice->b, conv);
}

static Value *fit_layer(Choice *choice, const Node *node)
{
    switch (node->op) {
    case OP_DequantizeLinear: return fit_rounding(choice, node);
    case OP_Conv: return fit_convolution(choice, node);
    case OP_ConvTranspose: return with_float_weight(choice->b, node);
    case OP_Gemm:
    case OP_MatMul: return is_integer_product(node) ? NULL : with_float_weight(choice->b, node);
    default: return NULL;
    }
}

static Values fit_node(Builder *b, const Node *node, void *data)
{
    return one_value(b, fit_layer(data, node));
}

void choose_kernels(Builder *b, Graph *graph, const Target *target)
{
    if (!has_operator(target, OP_QuantizeLinear) || !has_operator(target, OP_DequantizeLinear) ||
        !has_operator(target, OP_Cast) || !has_operator(target, OP_Mul))
        return;
    Choice choice = {b, target->opset >= 13 && has_operator(target, OP_Clip)};
    remove_dead_nodes(b, graph);
    b->graph = &(Graph){0};
    if (choice.has_kernels)
        visit_nodes(graph, survey, &choice);
    bool are_most_fusable = choice.fusable.n * 10 >= choice.convolution_count * 9;
    for (int i = 0; i < choice.fusable.n; i++) {
        Node *conv = choice.fusable.v[i];
        if (are_most_fusable || is_heavy(conv)) {
            map_put_at(b->ctx, &choice.integer_layers, conv, conv);
            map_put_at(b->ctx, &choice.integer_inputs, conv->inputs.v[0]->producer, conv);
        }
    }
    rewrite_graph(b, graph, fit_node, &choice);
}
