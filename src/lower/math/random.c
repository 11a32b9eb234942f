/* Random numbers. They have Paddle's distribution, but the runtime's own generator draws them. */
#include "lower/operands.h"

static Attrs with_seed(Builder *b, const Op *op, Attrs settings)
{
    Attrs attrs = {0};
    for (int i = 0; i < settings.n; i++)
        PUSH(b->ctx, attrs, settings.v[i]);
    int64_t seed = arg_int(b, op, "seed", 0);
    if (seed != 0)
        PUSH(b->ctx, attrs, attr_float("seed", (double)seed));
    diagnose(b->ctx, CODE_RANDOM_OUTPUT, "the random numbers will not be the same as Paddle's");
    return attrs;
}

/* `kind` is RandomNormal or RandomUniform. 16-bit floats are drawn as float32. */
static Value *draw(Builder *b, const Op *op, OnnxOp kind, Value *shape, DType dtype, Attrs settings)
{
    DType drawn = dtype == F64 ? F64 : F32;
    Attrs attrs = with_seed(b, op, settings);
    Ints dims;
    if (known_ints(b, shape, &dims) && dims.n > 0) {
        for (int i = 0; i < dims.n; i++)
            REQUIRE(b, dims.v[i] >= 0, "the shape has a negative size");
        PUSH(b->ctx, attrs, attr_int("dtype", drawn));
        PUSH(b->ctx, attrs, attr_ints("shape", dims));
        return cast(b, emit_typed(b, kind, NO_VALUES, attrs, drawn, dims), dtype);
    }
    OnnxOp like = kind == OP_RandomNormal ? OP_RandomNormalLike : OP_RandomUniformLike;
    return cast(b, emit(b, like, VALUES(full(b, shape, scalar(b, drawn, 0))), attrs), dtype);
}

static void lower_gaussian(Builder *b, const Op *op)
{
    Attrs settings = ATTRS(attr_float("mean", arg_float(b, op, "mean", 0)),
                           attr_float("scale", arg_float(b, op, "std", 1)));
    DType dtype = arg_dtype(b, op, "dtype", F32);
    result(b, op, 0, draw(b, op, OP_RandomNormal, new_shape(b, op), dtype, settings));
}

/* Sets the first `diag_num` of the elements that have `diag_step` others between them. */
static Value *with_diagonal(Builder *b, const Op *op, Value *x)
{
    int64_t count = arg_int(b, op, "diag_num", 0);
    int64_t gap = arg_int(b, op, "diag_step", 0);
    Value *value = arg_scalar(b, op, "diag_val", x->dtype, 1);
    if (count <= 0)
        return x;
    REQUIRE(b, gap >= 0 && gap < INT32_MAX, "diag_step is out of range");
    Value *index = reshape(b, iota(b, size_product(b, x, 0, x->rank)), shape_of(b, x));
    Value *is_on = logical_not(b, cast(b, with_number(b, OP_Mod, index, (double)gap + 1), BOOL));
    Value *is_early = less(b, index, int_scalar(b, checked_product(b->ctx, count, gap + 1)));
    return where(b, logical_and(b, is_on, is_early), value, x);
}

/* Left open: random draws. They have Paddle's distribution, and not its numbers. Why: ONNX leaves
 * the generator to the runtime. */
static void lower_uniform(Builder *b, const Op *op)
{
    DType dtype = arg_dtype(b, op, "dtype", F32);
    Value *low = arg_scalar(b, op, "min", dtype, -1);
    Value *high = arg_scalar(b, op, "max", dtype, 1);
    double from = 0;
    double to = 0;
    bool is_fixed = known_float(b, low, &from) && known_float(b, high, &to);
    Attrs bounds = ATTRS(attr_float("low", from), attr_float("high", to));
    Value *x = draw(b, op, OP_RandomUniform, new_shape(b, op), dtype, is_fixed ? bounds : NO_ATTRS);
    if (!is_fixed)
        x = add(b, mul(b, x, sub(b, high, low)), low);
    result(b, op, 0, with_diagonal(b, op, x));
}

static void lower_randint(Builder *b, const Op *op)
{
    double low = arg_float(b, op, "low", 0);
    double span = arg_float(b, op, "high", 0) - low;
    REQUIRE(b, span > 0, "high is not above low");
    Value *unit = draw(b, op, OP_RandomUniform, new_shape(b, op), F64, NO_ATTRS);
    Value *offset = cast(b, times(b, unit, span), I64);
    result(b, op, 0, cast(b, plus(b, offset, low), arg_dtype(b, op, "dtype", I64)));
}

static Value *sample_with_replacement(Builder *b, const Op *op, Value *weights)
{
    int64_t count = arg_int(b, op, "num_samples", 1);
    REQUIRE(b, count > 0, "num_samples is not positive");
    Value *rows = unary(b, OP_Log, with_rank(b, weights, 2));
    Attrs attrs = with_seed(b, op, ATTRS(attr_int("dtype", I64), attr_int("sample_size", count)));
    Value *samples =
        emit_typed(b, OP_Multinomial, VALUES(rows), attrs, I64, INTS(rows->dims[0], count));
    return weights->rank == 1 ? as_vector(b, samples) : samples;
}

/* Without replacement, the classes race: each takes an exponential time, over its weight. */
static void lower_multinomial(Builder *b, const Op *op)
{
    Value *weights = cast(b, arg(b, op, "x"), F32);
    REQUIRE(b, weights->rank == 1 || weights->rank == 2, "the weights must have one or two axes");
    if (arg_bool(b, op, "replacement", false)) {
        result(b, op, 0, sample_with_replacement(b, op, weights));
        return;
    }
    Value *unit = draw(b, op, OP_RandomUniform, shape_of(b, weights), F32, NO_ATTRS);
    Value *speeds = divide(b, weights, negated(b, unary(b, OP_Log, unit)));
    Value *count = as_vector(b, arg_scalar(b, op, "num_samples", I64, 1));
    result(b, op, 0, top_k(b, speeds, count, -1, true).v[1]);
}

static Value *unit_draws_like(Builder *b, const Op *op, Value *x)
{
    return draw(b, op, OP_RandomUniform, shape_of(b, x), x->dtype, NO_ATTRS);
}

static void lower_bernoulli(Builder *b, const Op *op)
{
    Value *x = arg(b, op, "x");
    result(b, op, 0, cast(b, less(b, unit_draws_like(b, op, x), x), x->dtype));
}

static void lower_randperm(Builder *b, const Op *op)
{
    Value *count = VECTOR(b, arg_int(b, op, "n", 0));
    Value *keys = draw(b, op, OP_RandomUniform, count, F32, NO_ATTRS);
    result(b, op, 0, cast(b, top_k(b, keys, count, 0, true).v[1], arg_dtype(b, op, "dtype", I64)));
}

static void lower_gumbel_softmax(Builder *b, const Op *op)
{
    Value *x = arg(b, op, "x");
    int axis = arg_axis(b, op, "axis", x->rank, -1);
    Value *unit = with_number(b, OP_Max, unit_draws_like(b, op, x), 1e-5);
    Value *noisy = sub(b, x, unary(b, OP_Log, negated(b, unary(b, OP_Log, unit))));
    noisy = over(b, noisy, arg_float(b, op, "temperature", 1));
    Value *out =
        arg_bool(b, op, "hard", false)
            ? equal(b, positions_along(b, x, axis), arg_extreme(b, OP_ArgMax, noisy, axis, true))
            : emit(b, OP_Softmax, VALUES(noisy), ATTRS(attr_int("axis", axis)));
    result(b, op, 0, cast(b, out, x->dtype));
}

const Lowering random_lowerings[] = {
    {lower_gaussian, .pir = "gaussian(shape)", .legacy = "gaussian_random(" SHAPE_SPELLINGS ")"},
    {lower_gaussian, .legacy = "gaussian_random_batch_size_like(input)"},
    {lower_uniform, .pir = "uniform(shape, min, max)",
     .legacy = "uniform_random(" SHAPE_SPELLINGS ")"},
    {lower_uniform, "uniform_random_batch_size_like(input)"},
    {lower_randint, .pir = "randint(shape)", .legacy = "randint(" SHAPE_SPELLINGS ")"},
    {lower_multinomial, "multinomial(x, num_samples)"},
    {lower_bernoulli, "bernoulli(x)"},
    {lower_randperm, "randperm()"},
    {lower_gumbel_softmax, "gumbel_softmax(x)"},
    {0},
};
