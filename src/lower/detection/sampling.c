/* Reading a feature map at places that the data choose. */
#include "lower/detection/boxes.h"
#include "lower/detection/rows.h"

/* The image of `x` that each box is from. */
static Value *images_of_boxes(Builder *b, const Op *op, Value *x, Value *boxes)
{
    Value *counts = arg_counts(b, op, "boxes_num");
    if (counts)
        return images_of_rows(b, counts, boxes);
    take_one_image(b, x);
    /* This is 0, by way of a Reshape that fails for a larger batch. */
    Value *only_image = reshape_to(b, iota(b, size_of(b, x, 0)), INTS(1));
    return expand(b, only_image, sizes_of(b, boxes, 0, 1));
}

static Ints pooled_size(Builder *b, const Op *op)
{
    Ints size = INTS(arg_int(b, op, "pooled_height", 1), arg_int(b, op, "pooled_width", 1));
    REQUIRE(b, size.v[0] > 0 && size.v[1] > 0, "the pooled size must be positive");
    return ints_copy(b->ctx, size);
}

/* Left open: a `roi_align` sample exactly on the map's far edge, and an aligned box without area.
 * The first may be kept or dropped, and the second gives 0. Why: Rounding decides the first, and
 * for the second Paddle's CPU kernel divides 0 by 0. */
static void lower_roi_align(Builder *b, const Op *op)
{
    Value *x = of_rank(b, arg(b, op, "x"), 4);
    Value *boxes = arg_boxes(b, op, "boxes", 2);
    if (!is_float(x->dtype))
        REFUSE(b, "the feature map is %s", dtype_name(x->dtype));
    Ints size = pooled_size(b, op);
    const char *mode = arg_bool(b, op, "aligned", false) ? "half_pixel" : "output_half_pixel";
    Attrs attrs =
        ATTRS(attr_string("coordinate_transformation_mode", mode),
              attr_int("output_height", size.v[0]), attr_int("output_width", size.v[1]),
              attr_int("sampling_ratio", max_int(arg_int(b, op, "sampling_ratio", -1), 0)),
              attr_float("spatial_scale", arg_float(b, op, "spatial_scale", 1)));
    result(b, op, 0,
           emit(b, OP_RoiAlign, VALUES(x, boxes, images_of_boxes(b, op, x, boxes)), attrs));
}

static void lower_roi_pool(Builder *b, const Op *op)
{
    Value *x = of_rank(b, arg(b, op, "x"), 4);
    Value *boxes = arg_boxes(b, op, "boxes", 2);
    if (wants_result(b, op, 1))
        REFUSE(b, "ONNX's MaxRoiPool does not give Argmax");
    Value *images = cast(b, unsqueeze(b, images_of_boxes(b, op, x, boxes), INTS(1)), boxes->dtype);
    Ints size = pooled_size(b, op);
    Attrs attrs = ATTRS(attr_ints("pooled_shape", size),
                        attr_float("spatial_scale", arg_float(b, op, "spatial_scale", 1)));
    Values inputs = VALUES(x, concat(b, VALUES(images, boxes), 1));
    Ints dims = INTS(boxes->dims[0], x->dims[1], size.v[0], size.v[1]);
    result(b, op, 0, emit_typed(b, OP_MaxRoiPool, inputs, attrs, x->dtype, dims));
}

static Ints arg_pair(Builder *b, const Op *op, const char *name, int64_t fallback)
{
    Ints numbers = arg_ints(b, op, name, INTS(fallback, fallback));
    REQUIRE(b, numbers.n == 2, "`%s` needs 2 numbers", name);
    return numbers;
}

static void lower_deformable_conv(Builder *b, const Op *op)
{
    Value *filter = of_rank(b, arg(b, op, "filter"), 4);
    Value *mask = optional_arg(b, op, "mask");
    Values inputs = VALUES(of_rank(b, arg(b, op, "x"), 4), filter,
                           of_rank(b, arg(b, op, "offset"), 4), NULL, mask);
    if (!mask)
        inputs.n = 3;
    Ints pads = arg_pair(b, op, "paddings", 0);
    int64_t offset_groups = arg_int(b, op, "deformable_groups", 1);
    REQUIRE(b, offset_groups > 0, "deformable_groups must be positive");
    Attrs attrs = ATTRS(
        attr_ints("kernel_shape", INTS(static_dim(b, filter, 2), static_dim(b, filter, 3))),
        attr_ints("strides", arg_pair(b, op, "strides", 1)),
        attr_ints("pads", ints_joined(b->ctx, pads, pads)),
        attr_ints("dilations", arg_pair(b, op, "dilations", 1)),
        attr_int("group", arg_int(b, op, "groups", 1)), attr_int("offset_group", offset_groups));
    result(b, op, 0, emit(b, OP_DeformConv, inputs, attrs));
}

const Lowering sampling_lowerings[] = {
    {lower_roi_align, .pir = "roi_align(x, boxes, boxes_num)",
     .legacy = "roi_align(boxes=ROIs, boxes_num=RoisNum)", .needs_float32 = true},
    {lower_roi_pool, .pir = "roi_pool(x, boxes, boxes_num)",
     .legacy = "roi_pool(boxes=ROIs, boxes_num=RoisNum) Out Argmax", .needs_float32 = true},
    {lower_deformable_conv, .pir = "deformable_conv(x, offset, filter, mask)",
     .legacy = "deformable_conv|deformable_conv_v1(x=Input) Output", .ignore = "im2col_step"},
    {0},
};
