/* An argument that no lowering looked at is how wrong numbers get in. */
#include <string.h>

#include "lower/signature.h"

/* Bookkeeping, hints to kernels, and the statistics that quantising tools leave behind. */
static const char inert[] =
    "op_role op_role_var op_namescope op_callstack op_device op_dist_attr struct_name "
    "with_quant_attr is_test stop_gradient persistable place place_type force_cpu origin_id "
    "use_cudnn use_mkldnn use_onednn use_quantizer mkldnn_data_type onednn_data_type "
    "force_fp32_output exhaustive_search workspace_size_MB use_addto Scale_in Scale_out Scale_x "
    "Scale_y Scale_weights Scale_in_eltwise scale_x scale_y scale_out x_data_format y_data_format "
    "fuse_alpha fuse_beta fuse_brelu_threshold out_threshold skip_quant quantization_type "
    "bit_length activation_bits weight_bits";

/* Set by Paddle's own optimiser, for kernels that then do more than the operator says. */
static const char fusions[] =
    "fuse_relu fuse_brelu fuse_activation fuse_residual_connection fuse_with_relu "
    "fuse_relu_before_depthwise_conv fused_reshape_X fused_reshape_Y fused_reshape_Out "
    "fused_transpose_X fused_transpose_Y fused_transpose_Out enable_int8";

static bool is_switched_on(const Attribute *attribute)
{
    return attribute_length(attribute) &&
           (attribute->kind != ATTRIBUTE_INTS || attribute->is_list || attribute->ints.v[0]);
}

/* Such as Input0_threshold: the range of a slot's tensor, as seen while quantising. */
static bool is_statistic(const char *name)
{
    return *name >= 'A' && *name <= 'Z' && ends_with(name, "_threshold");
}

static void add_words(Ctx *ctx, Map *lists, const char *words)
{
    for (const char *at = words; *at; at += *at == ' ') {
        size_t length = strcspn(at, " ");
        *map_slot(ctx, lists, at, length) = (void *)words;
        at += length;
    }
}

Map index_common_attributes(Ctx *ctx)
{
    Map lists = {0};
    add_words(ctx, &lists, inert);
    add_words(ctx, &lists, fusions);
    return lists;
}

static void check_attribute(Ctx *ctx, const Map *common, const Attribute *attribute)
{
    const char *name = attribute->name;
    const char *list = map_get(common, name);
    if (list == fusions && is_switched_on(attribute))
        fail(ctx, CODE_COMPILED_PROGRAM, "the operator was fused by Paddle's optimiser (%s)", name);
    if (!list && !is_statistic(name) && attribute_length(attribute))
        diagnose(ctx, CODE_UNREAD_ARGUMENT, "the attribute %s is not known, and would be left out",
                 name);
}

void pass_over_ignored(Ctx *ctx, Call *call)
{
    for (const char *at = call->signature->row->ignore; at && *at; at += *at == ' ') {
        size_t length = strcspn(at, " ");
        find_argument(call, copy_text(ctx, at, length));
        at += length;
    }
}

void check_all_read(Ctx *ctx, const Map *common, const Call *call)
{
    const Op *op = call->op;
    for (int i = 0; i < op->inputs.n && !op->flow; i++) {
        const Slot *slot = &op->inputs.v[i];
        if (slot->vars.n && !call->read_inputs[i])
            fail(ctx, CODE_UNSUPPORTED_ARGUMENT, "the operand %s is not supported",
                 slot->name ? slot->name : format_text(ctx, "number %d", i + 1));
    }
    for (int i = 0; i < op->attributes.n; i++)
        if (!call->read_attributes[i])
            check_attribute(ctx, common, &op->attributes.v[i]);
}
