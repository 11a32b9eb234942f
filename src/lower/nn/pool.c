/* Pools. */
#include "lower/nn/nn.h"

enum { MAX_SPATIAL_AXES = 3 };

typedef struct {
    Value *image;
    bool is_max;
    bool is_exclusive; /* an average leaves the padding out of its divisor */
    bool is_sum;       /* an average has no divisor */
    bool wants_positions;
    Value *positions; /* of each maximum within its channel */
} Pool;

static Value *pool_by_windows(Builder *b, Pool *pool, const Windows *windows)
{
    if (!pool->is_max)
        return average_of_windows(b, pool->image, windows);
    if (!pool->wants_positions)
        return max_of_windows(b, pool->image, windows, NULL);
    pool->positions = positions_in(b, pool->image, 2);
    return max_of_windows(b, pool->image, windows, &pool->positions);
}

static Value *pool_by_node(Builder *b, Pool *pool, const Sliding *sliding)
{
    Value *image = pool->image;
    Attrs attrs = sliding_attrs(b, sliding);
    if (!pool->is_max && !pool->is_exclusive)
        PUSH(b->ctx, attrs, attr_int("count_include_pad", 1));
    if (!pool->wants_positions)
        return emit(b, pool->is_max ? OP_MaxPool : OP_AveragePool, VALUES(image), attrs);
    Values pooled = emit_many(b, OP_MaxPool, VALUES(image), attrs, 2);
    pool->positions = binary(b, OP_Mod, pooled.v[1], size_product(b, image, 2, image->rank));
    return pooled.v[0];
}

/* Window i of n spans floor(i * size / n) to ceil((i + 1) * size / n). */
static Windows adaptive_windows(Builder *b, Value *size, Value *count)
{
    Value *offsets = mul(b, iota(b, count), size);
    Value *reach = add(b, size, plus(b, count, -1));
    return (Windows){
        .starts = divide(b, offsets, count),
        .ends = divide(b, add(b, offsets, reach), count),
        .longest = divide(b, add(b, reach, plus(b, count, -1)), count),
    };
}

/* Whether the adaptive windows have one length and one stride. If so, gives them. */
static bool slides_evenly(Builder *b, const Value *image, Ints counts, Sliding *sliding)
{
    *sliding = (Sliding){.before = ints_filled(b->ctx, counts.n, 0)};
    sliding->after = sliding->before;
    for (int i = 0; i < counts.n; i++) {
        Dim size = image->dims[2 + i];
        REQUIRE(b, counts.v[i] > 0, "the output size must be positive");
        if (size < counts.v[i] || size % counts.v[i] > 1)
            return false;
        PUSH(b->ctx, sliding->strides, size / counts.v[i]);
        PUSH(b->ctx, sliding->kernel, size / counts.v[i] + size % counts.v[i]);
    }
    return true;
}

static Value *adaptive_pool(Builder *b, Pool *pool, Value *counts)
{
    Value *image = pool->image;
    REQUIRE(b, element_count(counts) == image->rank - 2, "the output size has the wrong length");
    if (is_all(b, counts, 1) && !pool->wants_positions)
        return unary(b, pool->is_max ? OP_GlobalMaxPool : OP_GlobalAveragePool, image);
    Ints known;
    Sliding sliding;
    pool->is_exclusive = true;
    if (known_ints(b, counts, &known) && slides_evenly(b, image, known, &sliding))
        return pool_by_node(b, pool, &sliding);
    Windows windows[MAX_SPATIAL_AXES];
    for (int i = 0; i < image->rank - 2; i++)
        windows[i] = adaptive_windows(b, size_of(b, image, 2 + i), item_of(b, counts, i));
    return pool_by_windows(b, pool, windows);
}

/* Restates the padding after each axis so that ONNX's rounding down gives Paddle's number of
 * windows, and tells whether one node then computes what Paddle does. */
static bool fit_to_node(Pool *pool, Sliding *sliding, bool ceil_mode)
{
    if (sliding->has_run_time_pads)
        return fits_attrs(sliding) && (pool->is_max || pool->is_exclusive);
    bool fits = true;
    bool overhangs = false;
    for (int i = 0; i < sliding->kernel.n; i++) {
        Dim size = pool->image->dims[2 + i];
        int64_t length = sliding->kernel.v[i];
        int64_t stride = sliding->strides.v[i];
        int64_t before = sliding->before.v[i];
        int64_t *after = &sliding->after.v[i];
        int64_t slack = ceil_mode ? stride - 1 : 0;
        if (is_known(size)) {
            /* Paddle's division truncates, so a window a little longer than the axis still fits. */
            int64_t travel = size + before - length;
            *after = max_int(*after, (travel + *after + slack) / stride * stride - travel);
        } else {
            *after += slack;
        }
        fits &= before < length && *after < length;
        overhangs |= *after > before;
    }
    /* Paddle counts as much padding after an axis as there is before it, and no more. */
    pool->is_exclusive |= fits && ints_all(sliding->before, 0);
    return fits && (pool->is_max || pool->is_exclusive || !overhangs);
}

/* `counts` is NULL for as many windows as fit. */
static Value *pool_along_axes(Builder *b, Pool *pool, const Sliding *sliding, bool ceil_mode,
                              Value *counts)
{
    Windows windows[MAX_SPATIAL_AXES];
    for (int i = 0; i < sliding->kernel.n; i++) {
        int64_t length = sliding->kernel.v[i];
        int64_t stride = sliding->strides.v[i];
        Value *size = size_of(b, pool->image, 2 + i);
        Values pads = pads_along(b, sliding, pool->image, i);
        Value *travel = plus(b, add(b, size, add(b, pads.v[0], pads.v[1])),
                             (double)((ceil_mode ? stride - 1 : 0) - length));
        Value *count = counts ? item_of(b, counts, i) : plus(b, over(b, travel, (double)stride), 1);
        windows[i] = sliding_windows(b, size, count, length, stride, pads.v[0]);
        windows[i].may_be_empty = true;
        if (pool->is_exclusive || pool->is_sum)
            windows[i].divisors = pool->is_sum ? VECTOR(b, 1) : NULL;
    }
    return pool_by_windows(b, pool, windows);
}

static Value *sliding_pool(Builder *b, const Op *op, Pool *pool, bool is_adaptive)
{
    Ints kernel = arg_per_axis(b, op, "kernel_size", variant(b).axes, 1);
    bool ceil_mode = arg_bool(b, op, "ceil_mode", false);
    Sliding sliding = arg_sliding(b, op, pool->image, kernel);
    if (is_adaptive) {
        Ints none = ints_filled(b->ctx, kernel.n, 0);
        sliding = (Sliding){kernel, sliding.strides, none, none};
        return pool_along_axes(b, pool, &sliding, false, int_vector(b, kernel));
    }
    Sliding fitted = sliding;
    fitted.after = ints_copy(b->ctx, sliding.after);
    return !pool->is_sum && fit_to_node(pool, &fitted, ceil_mode)
               ? pool_by_node(b, pool, &fitted)
               : pool_along_axes(b, pool, &sliding, ceil_mode, NULL);
}

static Value *any_pool(Builder *b, const Op *op, Pool *pool, bool can_adapt)
{
    bool is_adaptive = arg_bool(b, op, "adaptive", false);
    if (arg_bool(b, op, "global_pooling", false))
        return adaptive_pool(b, pool, repeated(b, 1, variant(b).axes));
    if (is_adaptive && can_adapt)
        return adaptive_pool(b, pool, arg_vector(b, op, "kernel_size"));
    return sliding_pool(b, op, pool, is_adaptive);
}

/* An adaptive maximum here only has the adaptive size: Paddle still slides a kernel of that size.
 * Its layers use the operators with an index instead. */
static void lower_pool(Builder *b, const Op *op)
{
    Pool pool = {.image = arg_image(b, op, 2 + variant(b).axes)};
    pool.is_max = arg_choice(b, op, "pooling_type", "avg|max");
    pool.is_exclusive = arg_bool(b, op, "exclusive", true);
    result_image(b, op, any_pool(b, op, &pool, !pool.is_max));
}

/* Paddle takes no absolute value before the power. */
static void lower_lp_pool(Builder *b, const Op *op)
{
    double power = arg_float(b, op, "norm_type", 2);
    REQUIRE(b, power != 0, "norm_type is 0");
    if (arg_bool(b, op, "adaptive", false) || arg_bool(b, op, "global_pooling", false))
        REFUSE(b, "only sliding windows are supported");
    Pool pool = {.image = with_number(b, OP_Pow, arg_image(b, op, 4), power), .is_sum = true};
    result_image(b, op, with_number(b, OP_Pow, sliding_pool(b, op, &pool, false), 1 / power));
}

static void lower_max_pool_with_index(Builder *b, const Op *op)
{
    Pool pool = {.image = arg_image(b, op, 2 + variant(b).axes), .is_max = true};
    pool.wants_positions = wants_result(b, op, 1);
    result(b, op, 0, any_pool(b, op, &pool, true));
    if (pool.wants_positions)
        result(b, op, 1, cast(b, pool.positions, I32));
}

/* Windows start where a sequence with a fractional step truncates to. Without a `length`, each ends
 * where the next starts (FractionalStartIndex in phi/kernels/funcs/pooling.h). */
static Windows fractional_windows(Builder *b, Value *size, int64_t count, int64_t length, double u)
{
    Value *step = over(b, cast(b, plus(b, size, (double)-length), F32), (double)(count - !!length));
    Value *phase = scalar(b, F32, u);
    if (!length) {
        Value *base = over(b, size, (double)count);
        Value *first = plus(b, divide(b, cast(b, plus(b, base, 2), F32), step), -1);
        Value *last = divide(b, cast(b, plus(b, sub(b, size, base), 1), F32), step);
        phase = mul(b, phase, minimum(b, first, plus(b, last, (double)(1 - count))));
    }
    Value *places = add(b, cast(b, iota(b, int_scalar(b, count + 1)), F32), phase);
    Value *bounds = sub(b, cast(b, mul(b, places, step), I64), cast(b, mul(b, phase, step), I64));
    Value *starts = slice_axis(b, bounds, 0, 0, count);
    Value *ends = length ? plus(b, starts, (double)length) : slice_axis(b, bounds, 0, 1, count + 1);
    ends = minimum(b, ends, size);
    return (Windows){starts, ends, reduce(b, OP_ReduceMax, sub(b, ends, starts), INTS(0), false)};
}

static void lower_fractional_pool(Builder *b, const Op *op)
{
    int axes = variant(b).axes;
    Pool pool = {.image = arg_image(b, op, 2 + axes), .is_max = true};
    pool.wants_positions = wants_result(b, op, 1);
    Ints counts = arg_per_axis(b, op, "output_size", axes, 1);
    Ints lengths = arg_per_axis(b, op, "kernel_size", axes, 0);
    double u = arg_float(b, op, "random_u", 0);
    if (u == 0)
        REFUSE(b, "it draws its windows at random; give it a random_u");
    Windows windows[MAX_SPATIAL_AXES];
    for (int i = 0; i < axes; i++) {
        if (lengths.v[i] && counts.v[i] == 1)
            REFUSE(b, "Paddle divides by zero for one window of a given size");
        windows[i] =
            fractional_windows(b, size_of(b, pool.image, 2 + i), counts.v[i], lengths.v[i], u);
    }
    result(b, op, 0, pool_by_windows(b, &pool, windows));
    if (pool.wants_positions)
        result(b, op, 1, cast(b, pool.positions, I32));
}

static Value *unpooled_sizes(Builder *b, const Op *op, Value *x)
{
    int count = variant(b).axes;
    Value *sizes = arg_vector(b, op, "output_size");
    if (element_count(sizes) != 0 && !is_all(b, sizes, 0))
        return slice_axis(b, sizes, 0, -count, INT64_MAX);
    Sliding sliding = arg_sliding(b, op, x, arg_per_axis(b, op, "ksize", count, 1));
    Value *travel = mul(b, plus(b, sizes_of(b, x, 2, x->rank), -1), int_vector(b, sliding.strides));
    Value *padding = times(b, int_vector(b, sliding.before), 2);
    return add(b, travel, sub(b, int_vector(b, sliding.kernel), padding));
}

static void lower_unpool(Builder *b, const Op *op)
{
    Value *x = of_rank(b, arg(b, op, "x"), 2 + variant(b).axes);
    Value *sizes = unpooled_sizes(b, op, x);
    Value *shape = SHAPE(b, sizes_of(b, x, 0, 2), sizes);
    Ints by_channel = INTS(0, 0, -1);
    Value *zeros = reshape_to(b, full(b, shape, scalar_like(b, x, 0)), by_channel);
    Value *indices = reshape_to(b, arg(b, op, "indices"), by_channel);
    Value *filled =
        emit(b, OP_ScatterElements, VALUES(zeros, indices, reshape_to(b, x, by_channel)),
             ATTRS(attr_int("axis", 2)));
    result(b, op, 0, reshape(b, filled, shape));
}

/* Global and adaptive pools have no use for these, and the others read them. */
static const char sliding_only[] = "ksize kernel_size strides paddings padding_algorithm ceil_mode";
/* Paddle's kernel takes the channels to be first whatever the layout says. */
static const char unpool_unused[] = "unpooling_type ksize strides paddings padding data_format";

const Lowering pool_lowerings[] = {
    {lower_pool, .pir = "pool2d(x, kernel_size)", .legacy = "pool2d(kernel_size=ksize)",
     .ignore = sliding_only, .variant.axes = 2, .sizes = SIZES_AS_WINDOW},
    {lower_pool, .pir = "pool3d(x)", .legacy = "pool3d(kernel_size=ksize)", .ignore = sliding_only,
     .variant.axes = 3, .sizes = SIZES_AS_WINDOW},
    {lower_lp_pool, .pir = "lp_pool2d(x, kernel_size)", .ignore = "pooling_type exclusive",
     .variant.axes = 2},
    {lower_max_pool_with_index, .pir = "max_pool2d_with_index(x)",
     .legacy = "max_pool2d_with_index(kernel_size=ksize) Out Mask", .ignore = sliding_only,
     .variant.axes = 2},
    {lower_max_pool_with_index, .pir = "max_pool3d_with_index(x)",
     .legacy = "max_pool3d_with_index(kernel_size=ksize) Out Mask", .ignore = sliding_only,
     .variant.axes = 3},
    {lower_fractional_pool, .pir = "fractional_max_pool2d(x)", .ignore = "return_mask",
     .variant.axes = 2},
    {lower_fractional_pool, .pir = "fractional_max_pool3d(x)", .ignore = "return_mask",
     .variant.axes = 3},
    {lower_unpool, .pir = "unpool(x, indices, output_size, paddings=padding)", .legacy = "unpool()",
     .ignore = unpool_unused, .variant.axes = 2},
    {lower_unpool, .both = "unpool3d(x, indices)", .ignore = unpool_unused, .variant.axes = 3},
    {0},
};
