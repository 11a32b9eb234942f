/* Convolutions and matrix products are linear, so some neighbours fit into one of them. */
#include <math.h>

#include "ir/contents.h"
#include "optimize/rules.h"

/* A shared weight would be written twice. */
static bool has_own_weights(const Node *layer)
{
    const Value *weight = layer->inputs.v[1];
    const Value *bias = input_of(layer, 2);
    return weight->dtype == F32 && weight->contents && is_readable(weight->contents) &&
           weight->uses == 1 && element_count(weight) > 0 && (!bias || bias->contents);
}

static Value *sum_of(Builder *b, Value *first, Value *second)
{
    return first && second ? add(b, first, second) : first ? first : second;
}

static Value *with_weights(Builder *b, const Node *layer, Value *x, Value *weight, Value *bias)
{
    if (!weight->contents || (bias && !bias->contents))
        return NULL;
    b->ctx->origin = layer->origin;
    return emit_like(b, layer, VALUES(x, weight, bias)).v[0];
}

static Value *filter_sums(Builder *b, const Value *weight)
{
    enum { PIECE = 4096 };
    float piece[PIECE];
    int filters = (int)weight->dims[0];
    int64_t length = element_count(weight) / filters;
    Floats sums = {NEW_ARRAY(b->ctx, double, filters), filters};
    for (int64_t done = 0, count = element_count(weight); done < count; done += PIECE) {
        int size = (int)min_int(PIECE, count - done);
        read_contents(b, weight->contents, done, size, piece);
        for (int i = 0; i < size;) {
            double *sum = &sums.v[(done + i) / length];
            for (int end = (int)min_int(size, i + length - (done + i) % length); i < end; i++)
                *sum += piece[i];
        }
    }
    return float_vector(b, F32, sums);
}

/* conv(x * factor), and conv(x + shift) where no padding would be shifted too. Numbers far from 1
 * stay, since they would cost digits, in half precision most of all. */
static Value *absorb_input_arithmetic(Builder *b, const Node *conv)
{
    const Value *input = conv->inputs.v[0];
    Value *weight = conv->inputs.v[1];
    double number;
    if (input->uses != 1 || !input->follows_conv || !has_own_weights(conv))
        return NULL;
    Value *x = scaled_operand(b, input->producer, &number);
    if (x && fabs(number) > 1.0 / 64 && fabs(number) < 64)
        return with_weights(b, conv, x, times(b, weight, number), input_of(conv, 2));
    x = beside_number(b, made_by(input, OP_Add), &number);
    if (!x || !(fabs(number) < 8) || find_attr(conv, "auto_pad") ||
        !ints_all(node_ints(conv, "pads"), 0) || weight->dims[0] > FOLD_LIMIT)
        return NULL;
    Value *shift = times(b, filter_sums(b, weight), number);
    return with_weights(b, conv, x, weight, sum_of(b, input_of(conv, 2), shift));
}

static Value *with_zeros_around(Builder *b, Value *weight, int axis, int64_t before, int64_t after)
{
    Values parts = {0};
    for (int side = 0; side < 2; side++) {
        Ints dims = ints_copy(b->ctx, dims_of(weight));
        dims.v[axis] = side ? after : before;
        if (dims.v[axis])
            PUSH(b->ctx, parts, full(b, int_vector(b, dims), scalar(b, F32, 0)));
        if (!side)
            PUSH(b->ctx, parts, weight);
    }
    return concat(b, parts, axis);
}

/* The sum of two convolutions of one input, where the window of `inner` lies within the other's. */
static Value *merge_branches(Builder *b, const Node *outer, const Node *inner)
{
    if (!outer || !inner || outer->inputs.v[0] != inner->inputs.v[0] || !has_own_weights(outer) ||
        !has_own_weights(inner))
        return NULL;
    Value *large = outer->inputs.v[1];
    Value *small = inner->inputs.v[1];
    int axes = large->rank - 2;
    Ints outer_pads = node_ints(outer, "pads");
    Ints inner_pads = node_ints(inner, "pads");
    if (element_count(large) > FOLD_LIMIT || outer_pads.n != 2 * axes || inner_pads.n != 2 * axes ||
        large->dims[0] != small->dims[0] || large->dims[1] != small->dims[1] ||
        !ints_equal(node_ints(outer, "strides"), node_ints(inner, "strides")) ||
        !ints_all(node_ints(outer, "dilations"), 1) || !ints_all(node_ints(inner, "dilations"), 1))
        return NULL;
    for (int i = 0; i < axes; i++) {
        int64_t before = outer_pads.v[i] - inner_pads.v[i];
        int64_t after = outer_pads.v[axes + i] - inner_pads.v[axes + i];
        if (before < 0 || after < 0 || before + small->dims[2 + i] + after != large->dims[2 + i])
            return NULL;
        small = with_zeros_around(b, small, 2 + i, before, after);
    }
    return with_weights(b, outer, outer->inputs.v[0], add(b, large, small),
                        sum_of(b, input_of(outer, 2), input_of(inner, 2)));
}

static bool is_plain_linear(const Node *node)
{
    return node && !node->attrs.n && has_own_weights(node) && input_of(node, 2) &&
           node->inputs.v[2]->rank == 1 && node->inputs.v[2]->dims[0] == node->inputs.v[1]->dims[1];
}

/* Two linear layers with nothing between them, unless the first is a bottleneck. */
static Value *merge_linears(Builder *b, const Node *second)
{
    const Node *first = only_made_by(second->inputs.v[0], OP_Gemm);
    if (!is_plain_linear(first) || !is_plain_linear(second))
        return NULL;
    Value *early = first->inputs.v[1];
    Value *late = second->inputs.v[1];
    if (early->dims[0] * late->dims[1] > element_count(early) + element_count(late))
        return NULL;
    Value *weight = matmul(b, early, late);
    Value *bias = as_vector(b, matmul(b, with_rank(b, first->inputs.v[2], 2), late));
    return with_weights(b, second, first->inputs.v[0], weight, add(b, bias, second->inputs.v[2]));
}

/* x + x * gate, as a residual squeeze-and-excitation has it, is one pass over x. */
static Value *factor_out(Builder *b, Value *x, const Node *product)
{
    for (int i = 0; product && x->follows_conv && x->dtype == F32 && i < 2; i++) {
        Value *gate = product->inputs.v[1 - i];
        if (product->inputs.v[i] == x && gate->rank == 4 && gate->dims[2] == 1 &&
            gate->dims[3] == 1 && !same_shape(gate, x))
            return mul(b, x, plus(b, gate, 1));
    }
    return NULL;
}

Value *merge_products(Builder *b, const Node *node)
{
    if (node->op == OP_Conv)
        return absorb_input_arithmetic(b, node);
    if (node->op == OP_Gemm)
        return merge_linears(b, node);
    Value *merged = NULL;
    for (int i = 0; node->op == OP_Add && i < 2 && !merged; i++) {
        Value *one = node->inputs.v[i];
        const Value *other = node->inputs.v[1 - i];
        merged = merge_branches(b, only_made_by(one, OP_Conv), only_made_by(other, OP_Conv));
        merged = merged ? merged : factor_out(b, one, only_made_by(other, OP_Mul));
    }
    return merged;
}
