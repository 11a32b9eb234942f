/* Resize and GridSample in the forms of older opsets, or else as gathers. */
#include "target/rewrite.h"

/* A node in an older form, whose result has the type of `node`'s. */
static Values older_form(Builder *b, const Node *node, OnnxOp op, Values inputs, Attrs attrs)
{
    const Value *output = node->outputs.v[0];
    return one_value(b, emit_typed(b, op, inputs, attrs, output->dtype, dims_of(output)));
}

static Interpolation interpolation_of(const Node *node, const char *fallback)
{
    const char *mode = node_string(node, "mode", fallback);
    if (same_text(mode, "nearest"))
        return NEAREST;
    return ends_with(mode, "linear") ? LINEAR : CUBIC;
}

/* Lowerings resize only the spatial axes, and round as `resize_by_gathers` does. */
static Resizing resizing_of(Builder *b, const Node *node)
{
    Value *image = input_of(node, 0);
    const char *alignment = node_string(node, "coordinate_transformation_mode", "half_pixel");
    Resizing how = {.interpolation = interpolation_of(node, "nearest"), .alignment = HALF_PIXEL};
    if (!ends_with(alignment, "half_pixel"))
        how.alignment = same_text(alignment, "asymmetric") ? ASYMMETRIC : ALIGN_CORNERS;
    if (input_of(node, 3)) {
        how.sizes = slice_axis(b, input_of(node, 3), 0, 2, image->rank);
    } else {
        how.scales = slice_axis(b, input_of(node, 2), 0, 2, image->rank);
        how.sizes = scaled_sizes(b, image, how.scales);
    }
    return how;
}

/* Upsample and the first Resize are asymmetric, and agree with the later one when they enlarge. */
static bool is_plain_upsampling(Builder *b, const Node *node, Floats *scales)
{
    if (!same_text(node_string(node, "coordinate_transformation_mode", ""), "asymmetric") ||
        interpolation_of(node, "nearest") == CUBIC || !known_floats(b, input_of(node, 2), scales))
        return false;
    for (int i = 0; i < scales->n; i++)
        if (scales->v[i] < 1)
            return false;
    return true;
}

static Values resize(Builder *b, const Node *node, const Target *target)
{
    Value *image = input_of(node, 0);
    if (input_of(node, 1)) /* only the older forms made here have a second input */
        return NO_VALUES;
    if (lacked_use(b, target, node))
        return one_value(b, resize_by_gathers(b, image, resizing_of(b, node)));
    bool keeps_values = (is_float(image->dtype) && image->dtype != F64) ||
                        operator_takes(OP_Resize, image->dtype, target->opset);
    if (keeps_values && target->opset >= 13)
        return NO_VALUES;
    if (keeps_values && target->opset >= 11) {
        Value *empty = float_vector(b, F32, NO_FLOATS);
        Value *sizes = input_of(node, 3);
        return older_form(b, node, OP_Resize,
                          sizes ? VALUES(image, empty, empty, sizes)
                                : VALUES(image, empty, input_of(node, 2)),
                          node->attrs);
    }
    Floats scales;
    if (!keeps_values || !is_plain_upsampling(b, node, &scales))
        return one_value(b, resize_by_gathers(b, image, resizing_of(b, node)));
    Attr mode = attr_string("mode", node_string(node, "mode", "nearest"));
    if (target->opset < 9)
        return older_form(b, node, OP_Upsample, VALUES(image),
                          ATTRS(mode, attr_floats("scales", scales)));
    return older_form(b, node, target->opset == 9 ? OP_Upsample : OP_Resize,
                      VALUES(image, input_of(node, 2)), ATTRS(mode));
}

static Values grid_sample(Builder *b, const Node *node, const Target *target)
{
    Value *image = input_of(node, 0);
    GridSampling how = {.interpolation = interpolation_of(node, "linear")};
    const char *outside = node_string(node, "padding_mode", "zeros");
    how.align_corners = node_int(node, "align_corners", 0);
    if (how.interpolation == CUBIC)
        return NO_VALUES;
    if (!has_operator(target, OP_GridSample) || lacked_use(b, target, node) ||
        (target->opset < 20 && image->rank != 4) ||
        (image->dtype == F64 && !has_kernel(target, OP_GridSample, F64))) {
        if (!same_text(outside, "zeros"))
            how.outside = same_text(outside, "border") ? OUTSIDE_BORDER : OUTSIDE_REFLECTION;
        return one_value(b, sample_by_gathers(b, image, input_of(node, 1), how));
    }
    if (target->opset >= 20 || !same_text(node_string(node, "mode", ""), "linear"))
        return NO_VALUES;
    return older_form(b, node, OP_GridSample, node->inputs,
                      ATTRS(attr_string("mode", "bilinear"), attr_string("padding_mode", outside),
                            attr_int("align_corners", how.align_corners)));
}

const Rewrite resize_rewrites[] = {
    {OP_GridSample, LACKS_OPERATOR | LACKS_USE | LACKS_DTYPE, grid_sample},
    {OP_Resize, LACKS_OPERATOR | LACKS_USE | LACKS_DTYPE, resize},
    {0},
};
