/* Products of vectors and matrices. */
#include "lower/operands.h"

static Value *transposed_if(Builder *b, Value *x, bool is_asked)
{
    return is_asked && x->rank > 1 ? swap_axes(b, x, -2, -1) : x;
}

/* ONNX Runtime's optimiser gets it wrong when it merges a Transpose into a product with a vector,
 * and it brings one there from afar. So that vector becomes a matrix. */
static Value *product_of(Builder *b, Value *x, Value *y)
{
    if (y->rank == 1 && x->rank > 1 && x->producer)
        return squeeze(b, matmul(b, x, unsqueeze(b, y, INTS(1))), INTS(-1));
    return matmul(b, x, y);
}

static void lower_matmul(Builder *b, const Op *op)
{
    Operands pair = operands(b, op);
    Value *x = transposed_if(b, pair.x, arg_bool(b, op, "transpose_x", false));
    Value *y = transposed_if(b, pair.y, arg_bool(b, op, "transpose_y", false));
    result(b, op, 0, product_of(b, x, y));
}

/* The first matmul scales its result, and transposing makes a matrix of a vector. */
static void lower_legacy_matmul(Builder *b, const Op *op)
{
    Operands pair = operands(b, op);
    bool turns_x = arg_bool(b, op, "transpose_x", false);
    bool turns_y = arg_bool(b, op, "transpose_y", false);
    if (arg_int(b, op, "head_number", 1) != 1)
        REFUSE(b, "head_number is not 1");
    Value *x = turns_x && pair.x->rank == 1 ? unsqueeze(b, pair.x, INTS(0)) : pair.x;
    Value *y = turns_y && pair.y->rank == 1 ? unsqueeze(b, pair.y, INTS(1)) : pair.y;
    Value *product = product_of(b, transposed_if(b, x, turns_x), transposed_if(b, y, turns_y));
    result(b, op, 0, times(b, product, arg_float(b, op, "alpha", 1)));
}

static int leading_axes(Builder *b, const Op *op, const char *name, const Value *x)
{
    int64_t count = arg_int(b, op, name, 1);
    REQUIRE(b, count > 0 && count < x->rank, "%s is out of range", name);
    return (int)count;
}

/* Multiplies by a matrix whose rows meet all but the `leading` axes of `x`. */
static Value *flattened_product(Builder *b, Value *x, int leading, Value *matrix)
{
    if (leading + 1 < x->rank)
        x = reshape(b, x, SHAPE(b, repeated(b, 0, leading), size_of(b, matrix, 0)));
    return matmul(b, x, matrix);
}

static void lower_mul(Builder *b, const Op *op)
{
    Operands pair = operands(b, op);
    int x_leading = leading_axes(b, op, "x_num_col_dims", pair.x);
    int y_leading = leading_axes(b, op, "y_num_col_dims", pair.y);
    Value *matrix = pair.y;
    if (matrix->rank > 2)
        matrix = emit(b, OP_Flatten, VALUES(matrix), ATTRS(attr_int("axis", y_leading)));
    Value *product = flattened_product(b, pair.x, x_leading, matrix);
    if (y_leading + 1 < pair.y->rank) {
        Value *columns = sizes_of(b, pair.y, y_leading, pair.y->rank);
        product = reshape(b, product, SHAPE(b, repeated(b, 0, x_leading), columns));
    }
    result(b, op, 0, product);
}

static Value *with_bias(Builder *b, const Op *op, Value *x)
{
    Value *bias = optional_arg(b, op, "bias");
    return bias ? add(b, x, as_vector(b, bias)) : x;
}

static void lower_fc(Builder *b, const Op *op)
{
    enum { PADDING = 4 };
    Value *x = arg(b, op, "input");
    Value *weight = of_rank(b, arg(b, op, "w"), 2);
    if (arg_bool(b, op, "padding_weights", false))
        weight =
            slice(b, weight, repeated(b, 0, 2), repeated(b, -PADDING, 2), VECTOR(b, 0, 1), NULL);
    x = with_bias(b, op,
                  flattened_product(b, x, leading_axes(b, op, "in_num_col_dims", x), weight));
    bool is_rectified = arg_choice(b, op, "activation_type", "identity|relu");
    result(b, op, 0, is_rectified ? unary(b, OP_Relu, x) : x);
}

static void lower_linear(Builder *b, const Op *op)
{
    op->origin->counts_from_last = true;
    bool is_transposed = arg_bool(b, op, "transpose_weight", false);
    Value *weight = transposed_if(b, arg(b, op, "weight"), is_transposed);
    result(b, op, 0, with_bias(b, op, matmul(b, arg(b, op, "input"), weight)));
}

static void lower_addmm(Builder *b, const Op *op)
{
    Values inputs =
        VALUES(of_rank(b, arg(b, op, "x"), 2), of_rank(b, arg(b, op, "y"), 2), arg(b, op, "input"));
    Attrs scales = ATTRS(attr_float("alpha", arg_float(b, op, "alpha", 1)),
                         attr_float("beta", arg_float(b, op, "beta", 1)));
    result(b, op, 0, emit(b, OP_Gemm, inputs, scales));
}

/* Up to Paddle 2.4, the summed axis stays. */
static void lower_dot(Builder *b, const Op *op)
{
    Operands pair = operands(b, op);
    bool keep_dims = declared_rank(b, op) == pair.x->rank;
    result(b, op, 0, reduce(b, OP_ReduceSum, mul(b, pair.x, pair.y), INTS(-1), keep_dims));
}

static void lower_kron(Builder *b, const Op *op)
{
    Operands pair = operands(b, op);
    int rank = (int)max_int(pair.x->rank, pair.y->rank);
    Value *x = with_rank(b, pair.x, rank);
    Value *y = with_rank(b, pair.y, rank);
    Ints even = {0};
    Ints odd = {0};
    for (int64_t axis = 0; axis < rank; axis++) {
        PUSH(b->ctx, even, 2 * axis);
        PUSH(b->ctx, odd, 2 * axis + 1);
    }
    Value *products = mul(b, unsqueeze(b, x, odd), unsqueeze(b, y, even));
    result(b, op, 0, reshape_exactly(b, products, mul(b, shape_of(b, x), shape_of(b, y))));
}

static void lower_cross(Builder *b, const Op *op)
{
    enum { FIRST_OF_LENGTH_3 = 9 };
    Value *x = arg(b, op, "x");
    Value *y = arg(b, op, "y");
    int64_t axis = arg_int(b, op, "axis", FIRST_OF_LENGTH_3);
    if (axis == FIRST_OF_LENGTH_3)
        for (axis = 0; static_dim(b, x, axis) != 3;)
            axis++;
    Value *next = VECTOR(b, 1, 2, 0);
    Value *turned =
        sub(b, mul(b, x, gather(b, y, next, axis)), mul(b, gather(b, x, next, axis), y));
    result(b, op, 0, gather(b, turned, next, axis));
}

static void lower_trace(Builder *b, const Op *op)
{
    Value *x = arg(b, op, "x");
    int rows = axis_index(b, arg_int(b, op, "axis1", 0), x->rank);
    int columns = axis_index(b, arg_int(b, op, "axis2", 1), x->rank);
    REQUIRE(b, rows != columns, "axis1 and axis2 are the same");
    Value *offset = arg_scalar(b, op, "offset", I64, 0);

    if (rows > columns && !follows(b, TRACE_KEEPS_AXIS_ORDER))
        offset = negated(b, offset);
    Value *wanted = add(b, positions_along(b, x, rows), offset);
    Value *diagonal =
        where(b, equal(b, wanted, positions_along(b, x, columns)), x, scalar_like(b, x, 0));
    result(b, op, 0, reduce(b, OP_ReduceSum, diagonal, INTS(rows, columns), false));
}

static void lower_baddbmm(Builder *b, const Op *op)
{
    Value *product = matmul(b, arg(b, op, "x"), arg(b, op, "y"));
    Value *start = times(b, arg(b, op, "input"), arg_float(b, op, "beta", 1));
    result(b, op, 0, add(b, times(b, product, arg_float(b, op, "alpha", 1)), start));
}

static void lower_multi_dot(Builder *b, const Op *op)
{
    Values factors = arg_list(b, op, "x");
    REQUIRE(b, factors.n, "it has no operands");
    Value *product = factors.v[0];
    for (int i = 1; i < factors.n; i++)
        product = matmul(b, product, factors.v[i]);
    result(b, op, 0, product);
}

const Lowering product_lowerings[] = {
    {lower_matmul, .pir = "matmul(x, y)",
     .legacy = "matmul_v2(transpose_x=trans_x, transpose_y=trans_y)"},
    {lower_matmul, "bmm(x, y)"},
    {lower_matmul, .pir = "mv(x, y)", .legacy = "mv(y=Vec)"},
    {lower_legacy_matmul, .pir = "legacy_matmul(x, y)",
     .legacy = "matmul(transpose_x=transpose_X, transpose_y=transpose_Y)"},
    {lower_mul, .pir = "matmul_with_flatten(x, y)", .legacy = "mul(x, y)"},
    {lower_fc, "fc(input, w, bias)"},
    {lower_linear, .pir = "linear_v2(input, weight, bias)"},
    {lower_addmm, "addmm(input, x, y, alpha=Alpha|alpha, beta=Beta|beta)"},
    {lower_dot, "dot(x, y)"},
    {lower_kron, "kron(x, y)"},
    {lower_cross, "cross(x, y, axis=axis|dim)"},
    {lower_trace, .pir = "trace(x)",
     .legacy = "trace(x=Input, axis1=axis1|dim1, axis2=axis2|dim2)"},
    {lower_baddbmm, .pir = "baddbmm(input, x, y)"},
    {lower_multi_dot, "multi_dot(x)"},
    {0},
};
