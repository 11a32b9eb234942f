/* Ends a program before a last step that the runtime cannot take, and that is easy to do outside.
 */
#include "base/text.h"
#include "paddle/edit/edit.h"

static void keep_settings(Ctx *ctx, Program *program, const Op *nms)
{
    PUSH(ctx, program->metadata, ((P2oPair){"nms", nms->type}));
    for (int i = 0; i < nms->attributes.n; i++) {
        const Attribute *setting = &nms->attributes.v[i];
        if (!has_word("score_threshold nms_threshold nms_top_k keep_top_k nms_eta normalized "
                      "background_label post_threshold use_gaussian gaussian_sigma",
                      setting->name) ||
            setting->is_list || setting->kind == ATTRIBUTE_STRINGS)
            continue;
        const char *value = setting->kind == ATTRIBUTE_INTS
                                ? format_text(ctx, "%lld", (long long)setting->ints.v[0])
                                : format_text(ctx, "%g", setting->floats.v[0]);
        PUSH(ctx, program->metadata, ((P2oPair){format_text(ctx, "nms.%s", setting->name), value}));
    }
}

bool end_before_nms(Ctx *ctx, Program *program, NmsOperands nms_operands)
{
    Vars ends = {0};
    const Op *nms = NULL;
    for (int i = 0; i < program->main.ops.n; i++) {
        Vars operands = nms_operands.find(ctx, program->main.ops.v[i], nms_operands.data);
        if (operands.n && nms)
            return false; /* no one place stands for the result */
        nms = operands.n ? program->main.ops.v[i] : nms;
        ends = operands.n ? operands : ends;
    }
    if (!nms)
        return false;
    keep_settings(ctx, program, nms);
    program->main.results = ends;
    program->output_names = (Strings){0};
    PUSH(ctx, program->output_names, "boxes");
    PUSH(ctx, program->output_names, "scores");
    return true;
}

static bool has_number(const Op *op, const char *name, double number)
{
    const Attribute *found = op ? attribute_named(op, name) : NULL;
    return found && found->kind == ATTRIBUTE_FLOATS && found->floats.n == 1 &&
           found->floats.v[0] == number;
}

static Var *operand_of(const Op *op, const char *slot, int index)
{
    Vars vars = op->dialect == P2O_PIR ? slot_at(op->inputs, index) : slot_named(op->inputs, slot);
    return vars.n == 1 ? vars.v[0] : NULL;
}

/* Saving a model puts a `scale` by 1 before each output. */
static bool keeps_numbers(const Op *op)
{
    if (!same_text(op->type, "scale"))
        return has_word("assign cast reshape reshape2 squeeze squeeze2 unsqueeze unsqueeze2",
                        op->type);
    const Var *factor = operand_of(op, "ScaleTensor", 1);
    return has_number(op, "bias", 0) &&
           (factor ? has_number(factor->producer, "value", 1) : has_number(op, "scale", 1));
}

/* The argmax along a known axis that gives these numbers, or NULL. */
static const Op *argmax_behind(const Var *var, int64_t *axis)
{
    while (var && var->producer && keeps_numbers(var->producer))
        var = operand_of(var->producer, "X", 0);
    const Op *op = var ? var->producer : NULL;
    if (!op || !has_word("arg_max argmax", op->type) || !operand_of(op, "X", 0))
        return NULL;
    const Var *axis_var = op->dialect == P2O_PIR ? operand_of(op, NULL, 1) : NULL;
    const Attribute *given = axis_var && axis_var->producer
                                 ? attribute_named(axis_var->producer, "value")
                                 : attribute_named(op, "axis");
    const Attribute *flattens = attribute_named(op, "flatten");
    if (!given || given->is_list || given->kind == ATTRIBUTE_STRINGS ||
        (flattens && flattens->kind == ATTRIBUTE_INTS && flattens->ints.n && flattens->ints.v[0]))
        return NULL;
    *axis = given->kind == ATTRIBUTE_INTS ? given->ints.v[0] : truncated(given->floats.v[0]);
    return op;
}

bool end_before_argmax(Ctx *ctx, Program *program)
{
    Vars *results = &program->main.results;
    for (int i = 0; i < program->output_names.n; i++)
        if (same_text(program->output_names.v[i], "scores"))
            return false;
    for (int i = 0; i < results->n; i++) {
        int64_t axis;
        const Op *argmax = argmax_behind(results->v[i], &axis);
        if (!argmax)
            continue;
        results->v[i] = operand_of(argmax, "X", 0);
        program->output_names.v[i] = "scores";
        PUSH(ctx, program->metadata,
             ((P2oPair){"argmax.axis", format_text(ctx, "%lld", (long long)axis)}));
        return true;
    }
    return false;
}
