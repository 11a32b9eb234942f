/* Layouts, strides and padding, as convolutions and pools read them. */
#include "lower/nn/nn.h"

Value *arg_image(Builder *b, const Op *op, int rank)
{
    Value *x = arg(b, op, "x");
    of_rank(b, x, rank ? rank : (int)max_int(x->rank, 2));
    return is_channels_last(b, op) ? move_axis(b, x, -1, 1) : x;
}

void result_image(Builder *b, const Op *op, Value *image)
{
    result(b, op, 0, is_channels_last(b, op) ? move_axis(b, image, 1, -1) : image);
}

/* Paddle's kernels hold these numbers in an int, and the bound keeps our sums from overflowing. */
static int64_t in_range(Builder *b, const char *name, int64_t value, int64_t least)
{
    REQUIRE(b, value >= least && value <= INT32_MAX, "%s cannot be %lld", name, (long long)value);
    return value;
}

Ints arg_per_axis(Builder *b, const Op *op, const char *name, int count, int64_t least)
{
    Ints values = arg_ints(b, op, name, NO_INTS);
    if (values.n == 0)
        return ints_filled(b->ctx, count, least);
    REQUIRE(b, values.n == count, "%s has %d values instead of %d", name, values.n, count);
    for (int i = 0; i < count; i++)
        in_range(b, name, values.v[i], least);
    return values;
}

int64_t arg_positive(Builder *b, const Op *op, const char *name, int64_t fallback)
{
    return in_range(b, name, arg_int(b, op, name, fallback), 1);
}

Sliding arg_sliding(Builder *b, const Op *op, const Value *image, Ints kernel)
{
    enum { EXPLICIT, SAME, VALID };
    int count = kernel.n;
    int algorithm = arg_choice(b, op, "padding_algorithm", "EXPLICIT|SAME|VALID");
    bool in_pairs = arg_ints(b, op, "paddings", NO_INTS).n == 2 * count;
    Sliding sliding = {
        .kernel = kernel,
        .strides = arg_per_axis(b, op, "strides", count, 1),
        .before = ints_filled(b->ctx, count, 0),
        .after = ints_filled(b->ctx, count, 0),
        .is_same = algorithm == SAME,
    };
    for (int i = 0; i < count; i++) {
        Dim size = image->dims[2 + i];
        int64_t stride = sliding.strides.v[i];
        if (algorithm == EXPLICIT) {
            Ints paddings = arg_per_axis(b, op, "paddings", in_pairs ? 2 * count : count, 0);
            sliding.before.v[i] = paddings.v[in_pairs ? 2 * i : i];
            sliding.after.v[i] = paddings.v[in_pairs ? 2 * i + 1 : i];
        } else if (algorithm == SAME) {
            int64_t overhang = is_known(size) ? (size + stride - 1) % stride : 0;
            int64_t total = max_int(kernel.v[i] - 1 - overhang, 0);
            sliding.before.v[i] = total / 2;
            sliding.after.v[i] = total - total / 2;
            sliding.has_run_time_pads |= !is_known(size) && stride > 1 && total > 0;
        }
    }
    return sliding;
}

Values pads_along(Builder *b, const Sliding *sliding, Value *image, int index)
{
    if (!sliding->has_run_time_pads)
        return clone_values(b, VALUES(int_scalar(b, sliding->before.v[index]),
                                      int_scalar(b, sliding->after.v[index])));
    Value *last = plus(b, size_of(b, image, 2 + index), -1);
    Value *overhang = binary(b, OP_Mod, last, int_scalar(b, sliding->strides.v[index]));
    Value *total = sub(b, int_scalar(b, sliding->kernel.v[index] - 1), overhang);
    total = maximum(b, total, int_scalar(b, 0));
    Value *before = over(b, total, 2);
    return clone_values(b, VALUES(before, sub(b, total, before)));
}

/* Where a kernel is shorter than its stride, runtimes take auto_pad to mean a negative padding. */
bool fits_attrs(const Sliding *sliding)
{
    for (int i = 0; i < sliding->kernel.n; i++)
        if (sliding->has_run_time_pads && sliding->kernel.v[i] < sliding->strides.v[i])
            return false;
    return true;
}

Attrs sliding_attrs(Builder *b, const Sliding *sliding)
{
    Attrs attrs = {0};
    PUSH(b->ctx, attrs, attr_ints("kernel_shape", sliding->kernel));
    PUSH(b->ctx, attrs, attr_ints("strides", sliding->strides));
    PUSH(b->ctx, attrs,
         sliding->has_run_time_pads
             ? attr_string("auto_pad", "SAME_UPPER")
             : attr_ints("pads", ints_joined(b->ctx, sliding->before, sliding->after)));
    return attrs;
}
