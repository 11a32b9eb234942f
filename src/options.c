/* Refuses the options that no model could be converted with. */
#include "job.h"
#include "paddle/releases.h"
#include "target/target.h"

static void check_target(Ctx *ctx, const P2oOptions *options)
{
    const Profile *profile = profile_named(options->target);
    if (!profile)
        reject_option(ctx, "target", "For another runtime, use --avoid.",
                      "there is no target %s; the targets are %s", options->target,
                      profile_names());
    if (options->opset > profile->highest_opset)
        reject_option(ctx, "opset", NULL, "the target %s takes opsets up to %d", profile->name,
                      profile->highest_opset);
    for (size_t i = 0; i < options->avoid_count; i++)
        if (!operator_named(options->avoid[i]))
            reject_option(ctx, "avoid", "Spell it as ONNX does, as in HardSwish.",
                          "%s is not an operator that p2o-wasm writes", options->avoid[i]);
    Target target = target_for(options, P2O_DEFAULT_OPSET);
    if (options->int8_weights && (target.lacks[OP_Cast] || target.lacks[OP_Mul]))
        reject_option(ctx, "int8Weights", NULL, "int8 weights need Cast and Mul in the target");
}

void check_options(Ctx *ctx, const P2oOptions *options)
{
    if (options->opset && (options->opset < P2O_MIN_OPSET || options->opset > P2O_MAX_OPSET))
        reject_option(ctx, "opset", NULL, "the opset must be from %d to %d, not %d", P2O_MIN_OPSET,
                      P2O_MAX_OPSET, options->opset);
    check_target(ctx, options);
    if (options->link_weights && (options->fp16 || options->int8_weights || options->external_data))
        reject_option(
            ctx, "linkWeights", NULL,
            "linked weights stay as they are, so they cannot be rounded or written again");
    for (size_t i = 0; i < options->allow_count; i++)
        if (!is_allowable(options->allow[i]))
            reject_option(ctx, "allow", "Give the code of a diagnostic that offers it.",
                          "%s is not a code that can be allowed", options->allow[i]);
    if (options->paddle_version && !parse_release(options->paddle_version))
        reject_option(ctx, "paddleVersion", "Give it as in 2.6.1.", "%s is not a version of Paddle",
                      options->paddle_version);
    if (options->dump && !has_word("read lower optimize fit", options->dump))
        reject_option(ctx, "dump", "The stages are read, lower, optimize and fit.",
                      "there is no stage %s", options->dump);
}
