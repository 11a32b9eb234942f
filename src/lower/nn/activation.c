/* Softmax and the other activations that look at more than one element, and attention. */
#include <math.h>

#include "lower/nn/nn.h"

static Value *softmax(Builder *b, OnnxOp op, Value *x, int axis)
{
    if (x->rank == 0)
        return scalar_like(b, x, op == OP_Softmax);
    return emit(b, op, VALUES(x), ATTRS(attr_int("axis", axis)));
}

/* Paddle raises each logit to within 64 of the largest, which only a logarithm makes visible. */
static Value *log_softmax(Builder *b, Value *x, int axis)
{
    if (x->rank > 0)
        x = maximum(b, x, plus(b, reduce(b, OP_ReduceMax, x, INTS(axis), true), -64));
    return softmax(b, OP_LogSoftmax, x, axis);
}

static void lower_softmax(Builder *b, const Op *op)
{
    Value *x = arg(b, op, "x");
    int axis = arg_axis(b, op, "axis", x->rank, -1);
    result(b, op, 0,
           variant(b) == OP_Softmax ? softmax(b, OP_Softmax, x, axis) : log_softmax(b, x, axis));
}

static Value *hard_label_loss(Builder *b, Value *log_chances, Value *label, int axis,
                              int64_t ignore_index)
{
    label = cast(b, label->rank < log_chances->rank ? unsqueeze(b, label, INTS(axis)) : label, I64);
    Value *ignored = equal(b, label, int_scalar(b, ignore_index));
    Value *index = where(b, ignored, int_scalar(b, 0), label);
    Value *loss = negated(b, gather_elements(b, log_chances, index, axis));
    return where(b, ignored, scalar_like(b, loss, 0), loss);
}

static void lower_cross_entropy(Builder *b, const Op *op)
{
    Value *x = arg(b, op, "logits");
    Value *label = arg(b, op, "label");
    int axis = axis_index(b, arg_int(b, op, "axis", -1), x->rank);
    int64_t ignore_index = arg_int(b, op, "ignore_index", -100);
    bool use_softmax = arg_bool(b, op, "use_softmax", true);
    result(b, op, 0, use_softmax ? softmax(b, OP_Softmax, x, axis) : x);

    /* Paddle takes the logarithm of 0 to be -1e20. */
    Value *log_chances =
        use_softmax ? log_softmax(b, x, axis) : with_number(b, OP_Max, unary(b, OP_Log, x), -1e20);
    if (arg_bool(b, op, "soft_label", false)) {
        Value *sum = reduce(b, OP_ReduceSum, mul(b, label, log_chances), INTS(axis), true);
        result(b, op, 1, negated(b, sum));
    } else {
        result(b, op, 1, hard_label_loss(b, log_chances, label, axis, ignore_index));
    }
}

static void warn_of_training(Builder *b)
{
    warn_user(b->ctx, CODE_RANDOM_OUTPUT,
              "dropout was saved in training mode, and is converted as at inference");
}

static void lower_dropout(Builder *b, const Op *op)
{
    Value *x = arg(b, op, "x");
    if (!arg_bool(b, op, "is_test", true) && !is_legacy(op))
        warn_of_training(b);
    Value *kept_share = number_minus(b, 1, arg_scalar(b, op, "p", F32, 0.5));
    bool is_upscaled = arg_choice(b, op, "mode", "downgrade_in_infer|upscale_in_train");
    bool is_identity = is_upscaled || is_all(b, kept_share, 1);
    result(b, op, 0, is_identity ? x : mul(b, x, cast(b, kept_share, x->dtype)));
}

static void lower_prelu(Builder *b, const Op *op)
{
    enum { ALL, CHANNEL, ELEMENT };
    Value *x = arg(b, op, "x");
    Value *slope = cast(b, arg(b, op, "alpha"), x->dtype);
    int mode = arg_choice(b, op, "mode", "all|channel|element");
    int channel_axis = is_channels_last(b, op) ? -1 : 1;
    if (mode == ELEMENT)
        slope = reshape(b, slope, sizes_of(b, x, x->rank > 0, x->rank));
    else if (mode == CHANNEL)
        slope = along_axis(b, as_vector(b, slope), channel_axis, x->rank);
    else
        slope = x->rank == 0 ? as_scalar(b, slope) : as_vector(b, slope);
    result(b, op, 0, binary(b, OP_PRelu, x, slope));
}

static void lower_maxout(Builder *b, const Op *op)
{
    Value *x = arg(b, op, "x");
    int axis = axis_index(b, arg_int(b, op, "axis", 1), x->rank);
    int64_t groups = arg_positive(b, op, "groups", 0);
    Value *shape = SHAPE(b, repeated(b, 0, axis), over(b, size_of(b, x, axis), (double)groups),
                         int_scalar(b, groups), sizes_of(b, x, axis + 1, x->rank));
    result(b, op, 0, reduce(b, OP_ReduceMax, reshape(b, x, shape), INTS(axis + 1), false));
}

/* From [batch, length, heads, width] to heads first, each repeated for the queries that share it.
 */
static Value *arg_heads(Builder *b, const Op *op, const char *name, Value *query)
{
    Value *x = swap_axes(b, of_rank(b, arg(b, op, name), 4), 1, 2);
    if (x->dims[1] == query->dims[2])
        return x;
    Value *heads = size_of(b, query, 2);
    return gather(b, x, divide(b, iota(b, heads), divide(b, heads, size_of(b, x, 1))), 1);
}

/* The last query sees every key. One that sees none gives zeros. */
static Value *causal_softmax(Builder *b, Value *scores)
{
    Value *queries = size_of(b, scores, 2);
    Value *keys = size_of(b, scores, 3);
    Value *last_seen = unsqueeze(b, add(b, iota(b, queries), sub(b, keys, queries)), INTS(1));
    Value *hidden = greater(b, iota(b, keys), last_seen);
    Value *masked = where(b, hidden, scalar_like(b, scores, -INFINITY), scores);
    Value *weights = softmax(b, OP_Softmax, masked, 3);
    if (scores->dims[2] == scores->dims[3])
        return weights;
    return where(b, hidden, scalar_like(b, scores, 0), weights);
}

static void lower_flash_attn(Builder *b, const Op *op)
{
    Value *query = of_rank(b, arg(b, op, "q"), 4);
    bool is_test = arg_bool(b, op, "is_test", false);
    if (arg_float(b, op, "dropout", 0) > 0 && !is_test)
        warn_of_training(b);
    Value *root = cast(b, unary(b, OP_Sqrt, cast(b, size_of(b, query, 3), F32)), query->dtype);
    Value *keys = swap_axes(b, arg_heads(b, op, "k", query), 2, 3);
    Value *scores = matmul(b, divide(b, arg_heads(b, op, "q", query), root), keys);
    scores = scale_and_shift(b, scores, NULL, optional_arg(b, op, "attn_mask"), -1);
    Value *weights = arg_bool(b, op, "causal", false) ? causal_softmax(b, scores)
                                                      : softmax(b, OP_Softmax, scores, 3);
    result(b, op, 0, swap_axes(b, matmul(b, weights, arg_heads(b, op, "v", query)), 1, 2));
}

const Lowering nn_activation_lowerings[] = {
    {lower_softmax, .both = "softmax(x)", .ignore = "data_format", .variant = OP_Softmax},
    {lower_softmax, .both = "log_softmax(x)", .variant = OP_LogSoftmax},
    {lower_cross_entropy, .pir = "cross_entropy_with_softmax(logits, label)",
     .legacy = "softmax_with_cross_entropy() Softmax Loss", .ignore = "numeric_stable_mode"},
    {lower_dropout, .pir = "dropout(x, seed_tensor, p)",
     .legacy = "dropout(p=dropout_prob, mode=dropout_implementation)",
     .ignore = "seed Seed seed_tensor fix_seed"},
    {lower_prelu, .both = "prelu(x, alpha)"},
    {lower_maxout, .both = "maxout(x)"},
    {lower_flash_attn, .pir = "flash_attn(q, k, v, fixed_seed_offset, attn_mask)",
     .legacy = "flash_attn() out", .ignore = "fixed_seed_offset return_softmax rng_name"},
    {0},
};
