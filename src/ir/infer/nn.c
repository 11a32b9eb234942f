/* The rules for operators on images and sequences. */
#include <math.h>

#include "base/text.h"
#include "ir/infer/infer.h"

static const Value *image_input(Builder *b, const Node *node)
{
    const Value *x = needed_input(b, node, 0);
    if (x->rank < 3)
        reject_operands(b, node);
    return x;
}

/* An item of a list attribute that has `count` of them. */
static int64_t setting(Builder *b, const Node *node, const char *name, int count, int index,
                       int64_t lowest)
{
    Ints items = node_ints(node, name);
    if (!items.n)
        return lowest;
    REQUIRE(b, items.n == count && items.v[index] >= lowest && items.v[index] < INT32_MAX,
            "%s cannot be %s", name, ints_text(b->ctx, items));
    return items.v[index];
}

/* How a window moves along one spatial axis. */
typedef struct {
    int64_t stride;
    int64_t reach; /* of the dilated kernel */
    int64_t pad_before;
    int64_t padding;
    bool is_same;
} Window;

static Window window_of(Builder *b, const Node *node, int axis, int64_t kernel)
{
    int count = node->inputs.v[0]->rank - 2;
    int64_t dilation = setting(b, node, "dilations", count, axis, 1);
    int64_t before = setting(b, node, "pads", 2 * count, axis, 0);
    return (Window){
        .stride = setting(b, node, "strides", count, axis, 1),
        .reach = checked_product(b->ctx, kernel - 1, dilation) + 1,
        .pad_before = before,
        .padding = before + setting(b, node, "pads", 2 * count, count + axis, 0),
        .is_same = starts_with(node_string(node, "auto_pad", ""), "SAME"),
    };
}

static Dim positions(Builder *b, Dim size, Window window, bool rounds_up)
{
    if (window.is_same)
        return dim_scaled(b, size, 1, window.stride - 1, window.stride);
    int64_t offset = window.padding - window.reach + window.stride;
    if (rounds_up && window.stride > 1) /* but no window starts in the trailing padding */
        offset = min_int(offset, window.pad_before) + window.stride - 1;
    Dim count = dim_scaled(b, size, 1, offset, window.stride);
    REQUIRE(b, count || !size, "an axis of size %lld is too small for a window of %lld",
            (long long)size, (long long)window.reach);
    return count;
}

static const Value *filter_input(Builder *b, const Node *node)
{
    const Value *filter = needed_input(b, node, 1);
    int64_t group = node_int(node, "group", 1);
    if (filter->rank != image_input(b, node)->rank || filter->dtype != node->inputs.v[0]->dtype ||
        group < 1 || (filter->dims[0] > 0 && filter->dims[0] % group))
        reject_operands(b, node);
    return filter;
}

static Dim kernel_size(Builder *b, const Node *node, int axis)
{
    const Value *filter = node->inputs.v[1];
    return find_attr(node, "kernel_shape")
               ? setting(b, node, "kernel_shape", filter->rank - 2, axis, 1)
               : filter->dims[axis + 2];
}

void infer_conv(Builder *b, Node *node)
{
    const Value *filter = filter_input(b, node);
    const Value *x = node->inputs.v[0];
    agreed_dim(b, node, x->dims[1], dim_product(b, filter->dims[1], node_int(node, "group", 1)));
    Ints dims = ints_filled(b->ctx, x->rank, ANY_SIZE);
    dims.v[0] = x->dims[0];
    dims.v[1] = filter->dims[0];
    for (int i = 0; i < x->rank - 2; i++) {
        Dim kernel = kernel_size(b, node, i);
        if (is_known(kernel))
            dims.v[i + 2] = positions(b, x->dims[i + 2], window_of(b, node, i, kernel), false);
    }
    set_output(b, node, 0, x->dtype, dims);
}

void infer_conv_transpose(Builder *b, Node *node)
{
    const Value *filter = filter_input(b, node);
    const Value *x = node->inputs.v[0];
    int count = x->rank - 2;
    agreed_dim(b, node, x->dims[1], filter->dims[0]);
    Ints dims = ints_filled(b->ctx, x->rank, ANY_SIZE);
    dims.v[0] = x->dims[0];
    dims.v[1] = dim_product(b, filter->dims[1], node_int(node, "group", 1));
    for (int i = 0; i < count; i++) {
        Dim kernel = kernel_size(b, node, i);
        if (find_attr(node, "output_shape")) {
            dims.v[i + 2] = setting(b, node, "output_shape", count, i, 0);
        } else if (is_known(kernel)) {
            Window window = window_of(b, node, i, kernel);
            int64_t extra = setting(b, node, "output_padding", count, i, 0) + window.reach -
                            window.stride - window.padding;
            dims.v[i + 2] =
                dim_scaled(b, x->dims[i + 2], window.stride, window.is_same ? 0 : extra, 1);
        }
    }
    set_output(b, node, 0, x->dtype, dims);
}

void infer_pool(Builder *b, Node *node)
{
    const Value *x = image_input(b, node);
    Ints dims = ints_copy(b->ctx, dims_of(x));
    for (int i = 0; i < x->rank - 2; i++) {
        Window window = window_of(b, node, i, setting(b, node, "kernel_shape", x->rank - 2, i, 1));
        dims.v[i + 2] = positions(b, x->dims[i + 2], window, node_int(node, "ceil_mode", 0));
    }
    set_output(b, node, 0, x->dtype, dims);
    set_output(b, node, 1, I64, dims);
}

void infer_global_pool(Builder *b, Node *node)
{
    const Value *x = image_input(b, node);
    Ints ones = ints_filled(b->ctx, x->rank - 2, 1);
    set_output(b, node, 0, x->dtype, ints_joined(b->ctx, ints_part(dims_of(x), 0, 2), ones));
}

static Dim resized_dim(Builder *b, Dim size, double scale)
{
    REQUIRE(b, scale > 0 && scale < 0x1p31, "the scale cannot be %g", scale);
    if (is_known(size))
        return checked_product(b->ctx, truncated((float)size * (float)scale), 1);
    if (scale == floor(scale))
        return dim_product(b, size, (int64_t)scale);
    return derived_dim(b, "resized", INTS(size), INTS(truncated(scale * 0x1p40)));
}

void infer_resize(Builder *b, Node *node)
{
    const Value *x = needed_input(b, node, 0);
    Ints dims = ints_filled(b->ctx, x->rank, ANY_SIZE);
    Floats scales;
    if (input_of(node, 3)) {
        Elements sizes = sizes_in(b, node->inputs.v[3]);
        if (sizes.n != x->rank)
            reject_operands(b, node);
        for (int i = 0; i < x->rank; i++)
            dims.v[i] = dim_of_element(b, sizes.v[i]);
    } else if (known_floats(b, needed_input(b, node, 2), &scales)) {
        if (scales.n != x->rank)
            reject_operands(b, node);
        for (int i = 0; i < x->rank; i++)
            dims.v[i] = resized_dim(b, x->dims[i], scales.v[i]);
    }
    set_output(b, node, 0, x->dtype, dims);
}

static int64_t block_size(Builder *b, const Node *node)
{
    int64_t block = node_int(node, "blocksize", 0);
    if (block < 1 || needed_input(b, node, 0)->rank != 4)
        reject_operands(b, node);
    return block;
}

static Dim divided_dim(Builder *b, const Node *node, Dim size, int64_t divisor)
{
    if (is_known(size) && size % divisor)
        reject_operands(b, node);
    return dim_quotient(b, size, divisor);
}

void infer_depth_to_space(Builder *b, Node *node)
{
    int64_t block = block_size(b, node);
    const Value *x = node->inputs.v[0];
    set_output(b, node, 0, x->dtype,
               INTS(x->dims[0], divided_dim(b, node, x->dims[1], dim_product(b, block, block)),
                    dim_product(b, x->dims[2], block), dim_product(b, x->dims[3], block)));
}

void infer_space_to_depth(Builder *b, Node *node)
{
    int64_t block = block_size(b, node);
    const Value *x = node->inputs.v[0];
    set_output(b, node, 0, x->dtype,
               INTS(x->dims[0], dims_product(b, INTS(x->dims[1], block, block)),
                    divided_dim(b, node, x->dims[2], block),
                    divided_dim(b, node, x->dims[3], block)));
}

void infer_grid_sample(Builder *b, Node *node)
{
    const Value *x = image_input(b, node);
    const Value *grid = of_rank(b, needed_input(b, node, 1), x->rank);
    agreed_dim(b, node, dim_at(b, grid, -1), x->rank - 2);
    set_output(b, node, 0, x->dtype,
               ints_joined(b->ctx, INTS(agreed_dim(b, node, x->dims[0], grid->dims[0]), x->dims[1]),
                           ints_part(dims_of(grid), 1, x->rank - 1)));
}

void infer_roi_align(Builder *b, Node *node)
{
    const Value *x = of_rank(b, needed_input(b, node, 0), 4);
    const Value *boxes = of_rank(b, needed_input(b, node, 1), 2);
    set_output(b, node, 0, x->dtype,
               INTS(boxes->dims[0], x->dims[1],
                    checked_product(b->ctx, node_int(node, "output_height", 1), 1),
                    checked_product(b->ctx, node_int(node, "output_width", 1), 1)));
}

void infer_nms(Builder *b, Node *node)
{
    of_rank(b, needed_input(b, node, 0), 3);
    of_rank(b, needed_input(b, node, 1), 3);
    set_output(b, node, 0, I64, INTS(ANY_SIZE, 3));
}

void infer_recurrent(Builder *b, Node *node)
{
    const Value *x = of_rank(b, needed_input(b, node, 0), 3);
    const Value *weights = of_rank(b, needed_input(b, node, 1), 3);
    Dim hidden = of_rank(b, needed_input(b, node, 2), 3)->dims[2];
    agreed_dim(b, node, x->dims[2], weights->dims[2]);
    set_output(b, node, 0, x->dtype, INTS(x->dims[0], weights->dims[0], x->dims[1], hidden));
    for (int i = 1; i < node->outputs.n; i++)
        set_output(b, node, i, x->dtype, INTS(weights->dims[0], x->dims[1], hidden));
}
