/* Layers that are random in training, and plain at inference. */
#include "lower/nn/nn.h"

void note_training_mode(Builder *b)
{
    diagnose(b->ctx, CODE_TRAINING_MODE,
             "it was saved in training mode, and is converted as at inference");
}

/* Left open: dropout saved in training mode. It is converted as at inference. Why: Paddle's
 * predictor does so, while its executor draws a random mask. */
static void lower_dropout(Builder *b, const Op *op)
{
    Value *x = arg(b, op, "x");
    if (!arg_bool(b, op, "is_test", true) && !is_legacy(op))
        note_training_mode(b);
    Value *kept_share = number_minus(b, 1, arg_scalar(b, op, "p", F32, 0.5));
    bool is_upscaled = arg_choice(b, op, "mode", "downgrade_in_infer|upscale_in_train");
    bool is_identity = is_upscaled || is_all(b, kept_share, 1);
    result(b, op, 0, is_identity ? x : mul(b, x, cast(b, kept_share, x->dtype)));
}

static void lower_rrelu(Builder *b, const Op *op)
{
    if (!arg_bool(b, op, "is_test", false))
        note_training_mode(b);
    double slope = (arg_float(b, op, "lower", 1.0 / 8) + arg_float(b, op, "upper", 1.0 / 3)) / 2;
    Value *x = arg(b, op, "x");
    result(b, op, 0, where(b, is_below(b, x, 0), times(b, x, slope), x));
}

const Lowering dropout_lowerings[] = {
    {lower_dropout, .pir = "dropout(x, seed_tensor, p)",
     .legacy = "dropout(p=dropout_prob, mode=dropout_implementation)",
     .ignore = "seed Seed seed_tensor fix_seed"},
    {lower_rrelu, "rrelu(x)"},
    {0},
};
