/* Refuses the options that no model could be converted with. */
#include "job.h"
#include "paddle/releases.h"

void check_options(Ctx *ctx, const P2oOptions *options)
{
    if (options->opset && (options->opset < P2O_MIN_OPSET || options->opset > P2O_MAX_OPSET))
        reject_option(ctx, "opset", NULL, "the opset must be from %d to %d, not %d", P2O_MIN_OPSET,
                      P2O_MAX_OPSET, options->opset);
    if (options->link_weights && (options->fp16 || options->external_data))
        reject_option(ctx, "linkWeights", NULL,
                      "linked weights stay as they are, so they cannot be halved or written again");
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
