/* Losses, which models that score their own input keep at inference. */
#include "lower/nn/nn.h"
#include "lower/operands.h"

static Value *total(Builder *b, Value *x)
{
    return reduce(b, OP_ReduceSum, x, ints_range(b->ctx, 0, x->rank), false);
}

static Value *zero_where(Builder *b, Value *condition, Value *x)
{
    return where(b, condition, scalar_like(b, x, 0), x);
}

/* log_loss shifts each logarithm, and bce_loss bounds it. */
enum { SHIFTED, BOUNDED };

static void lower_binary_cross_entropy(Builder *b, const Op *op)
{
    Value *x = arg(b, op, "x");
    Value *label = arg(b, op, "label");
    Value *logs[] = {x, number_minus(b, 1, x)};
    for (int i = 0; i < 2; i++) {
        logs[i] = unary(b, OP_Log, plus(b, logs[i], arg_float(b, op, "epsilon", 0)));
        logs[i] = variant(b).form == BOUNDED ? with_number(b, OP_Max, logs[i], -100) : logs[i];
    }
    result(b, op, 0, sub(b, mul(b, plus(b, label, -1), logs[1]), mul(b, label, logs[0])));
}

static void lower_sigmoid_cross_entropy(Builder *b, const Op *op)
{
    Value *x = arg(b, op, "x");
    Value *label = arg(b, op, "label");
    if (has_arg(b, op, "pos_weight"))
        REFUSE(b, "pos_weight is not supported");
    Value *tail = log_one_plus(b, unary(b, OP_Exp, negated(b, absolute(b, x))));
    Value *loss = add(b, sub(b, unary(b, OP_Relu, x), mul(b, x, label)), tail);
    Value *is_ignored =
        with_number(b, OP_Equal, cast(b, label, I64), arg_float(b, op, "ignore_index", -100));
    loss = zero_where(b, is_ignored, loss);
    if (arg_bool(b, op, "normalize", false)) {
        Value *count = total(b, cast(b, logical_not(b, is_ignored), x->dtype));
        loss = divide(b, loss, with_number(b, OP_Max, count, 1e-5));
    }
    result(b, op, 0, loss);
}

static void lower_huber(Builder *b, const Op *op)
{
    double delta = arg_float(b, op, "delta", 1);
    Value *residual = sub(b, arg(b, op, "label"), arg(b, op, "x"));
    Value *size = absolute(b, residual);
    Value *linear = times(b, plus(b, size, -delta / 2), delta);
    result(b, op, 0, where(b, is_above(b, size, delta), linear, times(b, squared(b, size), 0.5)));
    result(b, op, 1, residual);
}

/* Paddle's API reduces the result with operators of its own. */
static void lower_kl_divergence(Builder *b, const Op *op)
{
    if (!same_text(arg_string(b, op, "reduction", "mean"), "none"))
        REFUSE(b, "only the reduction \"none\" is supported");
    Value *label = arg(b, op, "label");
    bool is_log = arg_bool(b, op, "log_target", false);
    Value *other = unary(b, is_log ? OP_Exp : OP_Log, label);
    Value *loss = mul(b, is_log ? other : label, sub(b, is_log ? label : other, arg(b, op, "x")));
    result(b, op, 0, is_log ? loss : zero_where(b, with_number(b, OP_LessOrEqual, label, 0), loss));
}

static void lower_nll(Builder *b, const Op *op)
{
    enum { MEAN, SUM, NONE };
    Value *x = arg(b, op, "x");
    Value *label = cast(b, arg(b, op, "label"), I64);
    Value *is_ignored = with_number(b, OP_Equal, label, arg_float(b, op, "ignore_index", -100));
    label = zero_where(b, is_ignored, label);
    Value *weights = optional_arg(b, op, "weight");
    weights =
        zero_where(b, is_ignored, weights ? gather(b, weights, label, 0) : scalar_like(b, x, 1));
    Value *picked = squeeze(b, gather_elements(b, x, unsqueeze(b, label, INTS(1)), 1), INTS(1));
    Value *loss = zero_where(b, is_ignored, mul(b, negated(b, picked), weights));
    int reduction = arg_choice(b, op, "reduction", "mean|sum|none");
    loss = reduction == NONE ? loss : total(b, loss);
    if (reduction == MEAN) {
        Value *divisor = total(b, weights);
        loss = where(b, with_number(b, OP_Equal, divisor, 0), loss, divide(b, loss, divisor));
    }
    result(b, op, 0, loss);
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

static void lower_label_smooth(Builder *b, const Op *op)
{
    Value *x = arg(b, op, "x");
    Value *prior = optional_arg(b, op, "prior_dist");
    double epsilon = arg_float(b, op, "epsilon", 0);
    Value *floor =
        prior ? times(b, as_vector(b, prior), epsilon)
              : divide(b, scalar_like(b, x, epsilon), cast(b, size_of(b, x, -1), x->dtype));
    result(b, op, 0, add(b, times(b, x, 1 - epsilon), floor));
}

const Lowering loss_lowerings[] = {
    {lower_binary_cross_entropy, "bce_loss(x, label)", .variant.form = BOUNDED},
    {lower_binary_cross_entropy, .pir = "log_loss(x, label)",
     .legacy = "log_loss(x=Predicted, label=Labels) Loss"},
    {lower_sigmoid_cross_entropy, "sigmoid_cross_entropy_with_logits(x, label, pos_weight)"},
    {lower_huber, .pir = "huber_loss(x, label)", .legacy = "huber_loss(x, label=Y) Out Residual"},
    {lower_kl_divergence, .pir = "kldiv_loss(x, label)",
     .legacy = "kldiv_loss(x, label=Target) Loss"},
    {lower_nll, "nll_loss(x, label, weight)"},
    {lower_cross_entropy, .pir = "cross_entropy_with_softmax(logits, label)",
     .legacy = "softmax_with_cross_entropy() Softmax Loss", .ignore = "numeric_stable_mode"},
    {lower_label_smooth, "label_smooth(x, prior_dist)"},
    {0},
};
