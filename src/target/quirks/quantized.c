/* What ONNX Runtime's optimizer gets wrong in a quantised graph.
 *
 * It fuses a product into an integer kernel, with uint8 activations. On x86 without VNNI, that
 * kernel adds pairs of products with int8 weights in 16 bits, which saturate. Its kernel for uint8
 * weights is exact. Activations from 0 to 127 cannot saturate it, and VNNI is for int8 weights, so
 * their weights stay int8, as do those of layers that are not fused. */
#include "ir/contents.h"
#include "target/rewrite.h"

enum { UNSIGNED_ZERO = 128 };

/* The node that made `x`, if the runtime moves a quantiser across it. */
static const Node *moved_by(const Value *x)
{
    static const OnnxOp moving[] = {OP_Flatten, OP_MaxPool,   OP_Reshape,  OP_Slice,
                                    OP_Squeeze, OP_Transpose, OP_Unsqueeze};
    for (int i = 0; i < COUNT_OF(moving); i++)
        if (made_by(x, moving[i]) && x == x->producer->outputs.v[0])
            return x->producer;
    return NULL;
}

static const Node *computed_by(const Value *x, OnnxOp op)
{
    while (moved_by(x))
        x = x->producer->inputs.v[0];
    return made_by(x, op);
}

static Value *shifted(Builder *b, Value *levels)
{
    return cast(b, plus(b, cast(b, levels, F32), UNSIGNED_ZERO), U8);
}

/* The weight's DequantizeLinear is changed in place, since it gives the same numbers. */
static void make_weight_unsigned(Builder *b, const Node *product)
{
    const Node *x = product ? computed_by(product->inputs.v[0], OP_DequantizeLinear) : NULL;
    if (!x || (x->inputs.v[0]->dtype == U8 && is_all(b, x->inputs.v[2], 0)))
        return;
    const Node *weight = computed_by(product->inputs.v[1], OP_DequantizeLinear);
    if (!weight || weight->inputs.v[0]->dtype != I8 || !weight->inputs.v[0]->contents)
        return;
    Value *levels = shifted(b, weight->inputs.v[0]);
    Value *zero_point = shifted(b, weight->inputs.v[2]);
    if (levels->contents && zero_point->contents) {
        weight->inputs.v[0] = levels;
        weight->inputs.v[2] = zero_point;
    }
}

/* An activation's levels may have other readers, so it is quantised anew. */
static Value *unsigned_activation(Builder *b, const Value *x)
{
    const Node *node = x->producer;
    Values inputs = clone_values(b, node->inputs);
    if (moved_by(x)) {
        inputs.v[0] = unsigned_activation(b, inputs.v[0]);
    } else {
        inputs.v[2] = shifted(b, inputs.v[2]);
        if (node->op == OP_DequantizeLinear)
            inputs.v[0] = unsigned_activation(b, inputs.v[0]);
    }
    return emit_like(b, node, inputs).v[0];
}

static Values unsigned_product(Builder *b, const Node *node, const Target *target)
{
    (void)target;
    make_weight_unsigned(b, node);
    const Node *second = computed_by(node->inputs.v[1], OP_DequantizeLinear);
    if (!second || second->inputs.v[0]->dtype != I8 ||
        !made_by(second->inputs.v[0], OP_QuantizeLinear) ||
        !computed_by(node->inputs.v[0], OP_DequantizeLinear))
        return NO_VALUES;
    Values inputs = clone_values(b, node->inputs);
    inputs.v[1] = unsigned_activation(b, inputs.v[1]);
    return emit_like(b, node, inputs);
}

/* A convolution is fused only if its result is quantised at once. */
static Values unsigned_convolution(Builder *b, const Node *node, const Target *target)
{
    (void)target;
    make_weight_unsigned(b, computed_by(node->inputs.v[0], OP_Conv));
    return NO_VALUES;
}

/* From opset 21, a quantiser that the optimizer has copied across a Reshape or the like states that
 * it gives int8, and the file no longer loads once the optimizer has made it uint8. */
static Values unsigned_from_21(Builder *b, const Node *node, const Target *target)
{
    const Value *levels = node->inputs.v[0];
    if (target->opset < 21 || levels->dtype != I8 || !made_by(levels, OP_QuantizeLinear))
        return NO_VALUES;
    return one_value(b, unsigned_activation(b, node->outputs.v[0]));
}

/* The optimizer merges two roundings in a row into one with a third step. A node between them that
 * changes nothing stops it, and this one it turns into a table of levels. */
static Values part_roundings(Builder *b, const Node *node, const Target *target)
{
    (void)target;
    Value *x = node->inputs.v[0];
    const Node *earlier = computed_by(x, OP_DequantizeLinear);
    double step;
    if (!earlier ||
        (known_float(b, node->inputs.v[1], &step) && is_all(b, earlier->inputs.v[1], step) &&
         is_all(b, earlier->inputs.v[2], 0) == is_all(b, node->inputs.v[2], 0)))
        return NO_VALUES;
    x = emit(b, OP_LeakyRelu, VALUES(x), ATTRS(attr_float("alpha", 1)));
    return emit_like(b, node, VALUES(x, node->inputs.v[1], node->inputs.v[2]));
}

/* The optimizer rounds the float weight of a layer between two quantisers, by a scale of its own.
 * It does not if the first one has a step for each channel, or if a node stands before the second.
 */
static Values keep_float_weight(Builder *b, const Node *node, const Target *target)
{
    Value *x = node->inputs.v[0];
    const Value *y = x;
    while (moved_by(y) || made_by(y, OP_Relu) || made_by(y, OP_Clip))
        y = y->producer->inputs.v[0];
    if (!made_by(y, OP_Conv) && !made_by(y, OP_ConvTranspose) && !made_by(y, OP_Gemm))
        return NO_VALUES;
    const Value *input = y->producer->inputs.v[0];
    const Node *first = computed_by(input, OP_DequantizeLinear);
    if (!first || first->inputs.v[1]->rank ||
        computed_by(y->producer->inputs.v[1], OP_DequantizeLinear))
        return NO_VALUES;
    if (target->opset < 13 || input->producer != first || input->uses > 1 || input->dims[1] < 2 ||
        input->dims[1] > SMALL_TENSOR || !first->inputs.v[1]->contents)
        return emit_like(b, node, VALUES(maximum(b, x, x), node->inputs.v[1], node->inputs.v[2]));
    for (int i = 1; i < 3; i++)
        first->inputs.v[i] = expand(b, first->inputs.v[i], VECTOR(b, input->dims[1]));
    return NO_VALUES;
}

typedef struct {
    Builder *b;
    int inner_mark; /* of the values that the subgraphs make */
} Capture;

static void part_captured(Capture *capture, Values read)
{
    for (int i = 0; i < read.n; i++) {
        Value *x = read.v[i];
        if (x && x->mark != capture->inner_mark && moved_by(x) &&
            computed_by(x, OP_DequantizeLinear))
            read.v[i] = maximum(capture->b, x, x);
    }
}

static void part_in_node(Node *node, void *data)
{
    Capture *capture = data;
    part_captured(capture, node->inputs);
    for (int i = 0; i < node->outputs.n; i++)
        node->outputs.v[i]->mark = capture->inner_mark;
}

/* The optimizer aborts on carrying a quantiser up to a value that a subgraph reads from outside. */
static Values part_from_subgraphs(Builder *b, const Node *node, const Target *target)
{
    (void)target;
    Capture capture = {b, ++b->last_mark};
    for (int i = 0; i < node->attrs.n; i++)
        if (node->attrs.v[i].kind == ATTR_GRAPH) {
            visit_nodes(node->attrs.v[i].graph, part_in_node, &capture);
            part_captured(&capture, node->attrs.v[i].graph->outputs);
        }
    if (!b->graph->nodes.n)
        return NO_VALUES;
    return emit_given(b, node->op, node->inputs, node->attrs, node->outputs)->outputs;
}

const Rewrite quantized_quirks[] = {
    {OP_If, ORT_OPTIMIZER, part_from_subgraphs},
    {OP_Loop, ORT_OPTIMIZER, part_from_subgraphs},
    {OP_DequantizeLinear, ORT_OPTIMIZER, unsigned_from_21},
    {OP_QuantizeLinear, ORT_OPTIMIZER, part_roundings},
    {OP_QuantizeLinear, ORT_OPTIMIZER, keep_float_weight},
    {OP_Gemm, SATURATING_INT8, unsigned_product},
    {OP_MatMul, SATURATING_INT8, unsigned_product},
    {OP_QuantizeLinear, SATURATING_INT8, unsigned_convolution},
    {0},
};
