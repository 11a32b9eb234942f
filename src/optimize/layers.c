/* Folds batch norms, scales, biases and zero padding into the layers beside them. The arithmetic on
 * a weight is ordinary folding, so it becomes a recipe that is applied as the file is written. */
#include <math.h>

#include "base/text.h"
#include "ir/contents.h"
#include "ir/levels.h"
#include "optimize/rules.h"

/* x * scale + shift, each NULL or a vector with one element, or one for each channel. */
typedef struct {
    Value *scale;
    Value *shift;
} Affine;

static int channel_axis(const Node *layer)
{
    bool is_last = layer->op == OP_MatMul || layer->op == OP_LayerNormalization;
    return is_last ? layer->outputs.v[0]->rank - 1 : 1;
}

static bool is_layer(const Node *node)
{
    switch (node->op) {
    case OP_BatchNormalization:
    case OP_Conv:
    case OP_ConvTranspose: return true;
    case OP_Gemm: return node_float(node, "beta", 1) == 1;
    case OP_MatMul: return node->inputs.v[1]->rank == 2 && node->inputs.v[0]->rank >= 2;
    case OP_LayerNormalization: return node->inputs.v[1]->rank == 1;
    default: return false;
    }
}

static Value *per_channel(Builder *b, Value *constant, const Node *layer)
{
    const Value *out = layer->outputs.v[0];
    int64_t count = element_count(constant);
    int own_axis = channel_axis(layer) - (out->rank - constant->rank);
    bool fits = count == 1 || (own_axis >= 0 && constant->dims[own_axis] == count &&
                               out->dims[channel_axis(layer)] == count);
    return constant->rank <= out->rank && fits ? as_vector(b, constant) : NULL;
}

static Affine affine_of(Builder *b, const Node *node, Value *constant, const Node *layer)
{
    if (node->op == OP_BatchNormalization) {
        Value *const *statistics = node->inputs.v;
        Value *variance = plus(b, statistics[4], node_float(node, "epsilon", 1e-5));
        Value *scale = divide(b, statistics[1], unary(b, OP_Sqrt, variance));
        return (Affine){scale, sub(b, statistics[2], mul(b, statistics[3], scale))};
    }
    Value *vector = per_channel(b, constant, layer);
    switch (vector ? node->op : OP_NONE) {
    case OP_Add: return (Affine){NULL, vector};
    case OP_Sub: return (Affine){NULL, unary(b, OP_Neg, vector)};
    case OP_Mul: return (Affine){vector};
    case OP_Div: return (Affine){unary(b, OP_Reciprocal, vector)};
    default: return (Affine){0};
    }
}

static bool is_finite(Builder *b, const Value *vector)
{
    const void *bytes = bytes_of(b, vector);
    for (int64_t i = 0; bytes && i < vector->dims[0]; i++)
        if (!isfinite(load_float(vector->dtype, bytes, i)))
            return false;
    return bytes != NULL;
}

/* A quantised weight keeps its levels, and its step takes the scale. */
static Value *with_scaled_step(Builder *b, const Node *scaling, Value *scale, int axis)
{
    Value *step = scaling->inputs.v[1];
    if (scale->dims[0] == 1) {
        scale = as_scalar(b, scale);
        axis = (int)node_int(scaling, "axis", 1);
    }
    if (step->rank && node_int(scaling, "axis", 1) != axis)
        return NULL;
    step = mul(b, step, scale);
    return step->contents ? dequantized(b, scaling->inputs.v[0], step, scalar(b, I8, 0), axis)
                          : NULL;
}

/* NULL where it would take nodes at run time. */
static Value *scaled_weight(Builder *b, const Node *layer, Value *scale)
{
    Value *weight = layer->inputs.v[1];
    int64_t groups = node_int(layer, "group", 1);
    bool is_grouped = layer->op == OP_ConvTranspose && groups > 1 && scale->dims[0] > 1;
    bool is_second = layer->op == OP_ConvTranspose || layer->op == OP_MatMul ||
                     (layer->op == OP_Gemm && !node_int(layer, "transB", 0));
    if (weight_scaling(weight) && !is_grouped)
        return with_scaled_step(b, weight->producer, scale, is_second);
    if (!weight->contents)
        return NULL;
    if (is_grouped) { /* [group, input, output, ...] */
        Value *grouped =
            reshape_to(b, weight, INTS(groups, weight->dims[0] / groups, weight->dims[1], -1));
        Value *scales = reshape_to(b, scale, INTS(groups, 1, -1, 1));
        weight = reshape_to(b, mul(b, grouped, scales), dims_of(weight));
    } else {
        weight = mul(b, weight,
                     scale->dims[0] == 1 ? scale : along_axis(b, scale, is_second, weight->rank));
    }
    return weight->contents ? weight : NULL;
}

static Value *with_affine(Builder *b, const Node *layer, Affine affine)
{
    Values inputs = clone_values(b, layer->inputs);
    Value *bias = input_of(layer, 2);
    Dim channels = layer->outputs.v[0]->dims[channel_axis(layer)];
    if (!is_known(channels) || (bias && !bias->contents))
        return NULL;
    if (affine.scale) {
        /* A shared weight would be written twice. */
        bool is_own = inputs.v[1]->uses == 1 || element_count(inputs.v[1]) <= 64;
        if (!is_own || !is_finite(b, affine.scale))
            return NULL;
        inputs.v[1] = scaled_weight(b, layer, affine.scale);
        bias = bias ? mul(b, bias, affine.scale) : NULL;
    }
    if (affine.shift)
        bias = bias ? add(b, bias, affine.shift) : expand(b, affine.shift, VECTOR(b, channels));
    if (!inputs.v[1] || (bias && !bias->contents))
        return NULL;

    b->ctx->origin = layer->origin;
    if (layer->op == OP_MatMul && bias)
        return inputs.v[0]->rank == 2
                   ? emit(b, OP_Gemm, VALUES(inputs.v[0], inputs.v[1], bias), NO_ATTRS)
                   : NULL;
    if (inputs.n > 2)
        inputs.v[2] = bias;
    else
        PUSH(b->ctx, inputs, bias);
    return emit_like(b, layer, inputs).v[0];
}

static Value *fold_affine(Builder *b, const Node *node)
{
    Value *constant = NULL;
    bool is_norm = node->op == OP_BatchNormalization;
    const Value *x = is_norm ? node->inputs.v[0] : beside_constant(node, &constant);
    const Node *layer = x && x->uses == 1 ? x->producer : NULL;
    if (!layer || !is_layer(layer) || (is_norm && channel_axis(layer) != 1))
        return NULL;
    Affine affine = affine_of(b, node, constant, layer);
    /* In half precision, the folded weights would lose too much. */
    bool is_precise = x->dtype == F32 || x->dtype == F64 ||
                      (is_float(x->dtype) && !affine.scale && !input_of(layer, 2));
    return is_precise && (affine.scale || affine.shift) ? with_affine(b, layer, affine) : NULL;
}

static Value *fold_padding(Builder *b, const Node *conv)
{
    const Node *padding = only_made_by(conv->inputs.v[0], OP_Pad);
    Ints pads;
    if (!padding || find_attr(conv, "auto_pad") || !known_ints(b, padding->inputs.v[1], &pads) ||
        !same_text(node_string(padding, "mode", "constant"), "constant") ||
        (input_of(padding, 2) && !is_all(b, padding->inputs.v[2], 0)))
        return NULL;
    int rank = pads.n / 2;
    Ints own = node_ints(conv, "pads");
    Ints both = {0};
    for (int i = 0; i < pads.n; i++) {
        bool is_spatial = i % rank >= 2;
        if (pads.v[i] < 0 || pads.v[i] > INT16_MAX || (pads.v[i] && !is_spatial))
            return NULL;
        int64_t sum = is_spatial && own.n ? pads.v[i] + own.v[both.n] : pads.v[i];
        if (is_spatial)
            PUSH(b->ctx, both, sum);
    }
    Node padded = with_attr(b->ctx, conv, attr_ints("pads", both));
    return emit_like(b, &padded, VALUES(padding->inputs.v[0], conv->inputs.v[1], input_of(conv, 2)))
        .v[0];
}

Value *fold_into_layer(Builder *b, const Node *node)
{
    return node->op == OP_Conv ? fold_padding(b, node) : fold_affine(b, node);
}
