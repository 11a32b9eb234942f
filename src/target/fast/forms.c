/* Forms that say the same, and that ONNX Runtime runs faster.
 *
 * On x86 it keeps the channels in blocks from one convolution to the next. A batch norm works on
 * those blocks, whereas a Mul or an Add with a constant, or a PRelu, makes it reorder them twice.
 */
#include <math.h>

#include "ir/contents.h"
#include "ir/words/formulas.h"
#include "target/fast/winograd.h"
#include "target/target.h"

enum { BLOCK = 8, SMALLEST_WINDOW_TO_PART = 9 };

static bool is_feature_map(const Value *x)
{
    return x->follows_conv && x->dtype == F32 && x->rank == 4 && x->dims[1] >= BLOCK &&
           x->dims[1] <= SMALL_TENSOR;
}

/* `scale` and `shift` have one element, or one for each channel. */
static Value *scaled_by_norm(Builder *b, Value *x, Value *scale, Value *shift)
{
    Value *parts[] = {scale, shift, scalar(b, F32, 0), scalar(b, F32, 1)};
    for (int i = 0; i < COUNT_OF(parts); i++)
        parts[i] = expand(b, as_vector(b, parts[i]), VECTOR(b, x->dims[1]));
    return emit(b, OP_BatchNormalization, VALUES(x, parts[0], parts[1], parts[2], parts[3]),
                ATTRS(attr_float("epsilon", 0)));
}

/* The other operand of a node with one number, which keeps its shape. `node` may be NULL. */
static Value *beside_scalar(const Node *node, Value **number)
{
    for (int i = 0; node && i < 2; i++) {
        *number = node->inputs.v[i];
        if ((*number)->contents && element_count(*number) == 1 && (*number)->rank <= 4)
            return node->inputs.v[1 - i];
    }
    return NULL;
}

/* PP-LCNetV3 has one after each activation. */
static Value *affine_as_norm(Builder *b, const Node *node)
{
    Value *shift;
    Value *scale;
    const Value *product = beside_scalar(node, &shift);
    Value *x =
        product && product->uses == 1 ? beside_scalar(made_by(product, OP_Mul), &scale) : NULL;
    return x && is_feature_map(x) ? scaled_by_norm(b, x, scale, shift) : NULL;
}

/* x + (1 - slope) * relu(-x) */
static Value *prelu_as_norms(Builder *b, const Node *node)
{
    Value *x = node->inputs.v[0];
    Value *slope = node->inputs.v[1];
    if (!made_by(x, OP_Conv) || !is_feature_map(x) || !slope->contents || slope->rank < 3 ||
        slope->dims[slope->rank - 3] != x->dims[1] || element_count(slope) != x->dims[1])
        return NULL;
    Value *zero = scalar(b, F32, 0);
    Value *below = unary(b, OP_Relu, scaled_by_norm(b, x, scalar(b, F32, -1), zero));
    return add(b, scaled_by_norm(b, below, number_minus(b, 1, slope), zero), x);
}

/* With one slope, it is an activation that a convolution can include. */
static Value *prelu_as_leaky_relu(Builder *b, const Node *node)
{
    Value *x = node->inputs.v[0];
    double slope;
    if (x->dtype != F32 || !x->follows_conv || !known_float(b, node->inputs.v[1], &slope) ||
        !(fabs(slope) < 1))
        return NULL;
    return emit(b, OP_LeakyRelu, VALUES(x), ATTRS(attr_float("alpha", slope)));
}

/* It computes a whole block of filters where there is one. Filtering each channel apart, and adding
 * them up afterwards, spends that block on a window of one element. PicoDet's heads have such. */
static Value *single_filter_as_depthwise(Builder *b, const Node *conv)
{
    Value *x = conv->inputs.v[0];
    Value *weight = conv->inputs.v[1];
    if (!is_feature_map(x) || !weight->contents || weight->dims[0] != 1 || x->dims[1] % BLOCK ||
        weight->dims[2] * weight->dims[3] < SMALLEST_WINDOW_TO_PART)
        return NULL;
    Dim channels = x->dims[1];
    weight = reshape_to(b, weight, INTS(channels, 1, weight->dims[2], weight->dims[3]));
    if (!weight->contents)
        return NULL;
    Node depthwise = with_attr(b->ctx, conv, attr_int("group", channels));
    x = emit_like(b, &depthwise, VALUES(x, weight)).v[0];
    Value *ones = full(b, VECTOR(b, 1, channels, 1, 1), scalar(b, F32, 1));
    Attrs window = ATTRS(attr_ints("kernel_shape", INTS(1, 1)), attr_ints("strides", INTS(1, 1)),
                         attr_ints("pads", INTS(0, 0, 0, 0)), attr_ints("dilations", INTS(1, 1)));
    return emit(b, OP_Conv, VALUES(x, ones, input_of(conv, 2)), window);
}

/* It multiplies by a vector one row at a time. Detectors average their box distributions so. */
static Value *vector_as_column(Builder *b, const Node *node)
{
    Value *x = node->inputs.v[0];
    Value *vector = node->inputs.v[1];
    if (vector->rank != 1 || !vector->contents || x->rank < 2 || !x->follows_conv)
        return NULL;
    return squeeze(b, matmul(b, x, unsqueeze(b, vector, INTS(1))), INTS(x->rank - 1));
}

/* Runtimes with kernels of their own for it, as on a GPU, would only lose by Winograd's form. */
static Value *faster_convolution(Builder *b, const Node *conv, const Target *target)
{
    bool may_tile = !(target->quirks & UNNAMED_RUNTIME) && has_operator(target, OP_Einsum) &&
                    !b->ctx->options->int8_weights;
    Value *tiled = may_tile ? by_winograd(b, conv) : NULL;
    if (!tiled)
        return single_filter_as_depthwise(b, conv);
    b->ctx->origin = NULL; /* so that it is said once */
    diagnose(b->ctx, CODE_FITTED_TO_CPU,
             "convolutions are in Winograd's form, which is faster only on a CPU");
    return tiled;
}

static Values faster_form(Builder *b, const Node *node, void *data)
{
    const Target *target = data;
    if (node->op == OP_MatMul)
        return one_value(b, vector_as_column(b, node));
    if (node->op == OP_Conv)
        return one_value(b, faster_convolution(b, node, target));
    Value *leaky = node->op == OP_PRelu && has_operator(target, OP_LeakyRelu)
                       ? prelu_as_leaky_relu(b, node)
                       : NULL;
    if (leaky)
        return one_value(b, leaky);
    if (!has_operator(target, OP_BatchNormalization))
        return NO_VALUES;
    /* Elsewhere a PRelu is fused or cheap, so only those who name the runtime get four nodes. */
    if (node->op == OP_PRelu && !(target->quirks & UNNAMED_RUNTIME))
        return one_value(b, prelu_as_norms(b, node));
    return node->op == OP_Add ? one_value(b, affine_as_norm(b, node)) : NO_VALUES;
}

void use_fast_forms(Builder *b, Graph *graph, const Target *target)
{
    rewrite_graph(b, graph, faster_form, (void *)target);
}
