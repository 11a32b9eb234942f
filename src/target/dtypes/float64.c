/* Layers in plain operators, where a kernel would narrow float64 to float32. */
#include "target/rewrite.h"

static Ints ints_or(Builder *b, const Node *node, const char *name, int64_t usual, int count)
{
    return find_attr(node, name) ? node_ints(node, name) : ints_filled(b->ctx, count, usual);
}

/* A matrix product for each tap of the kernel, on the part of the image that the tap sees. */
static Values convolution(Builder *b, const Node *node, const Target *target)
{
    Value *x = input_of(node, 0);
    Value *filter = input_of(node, 1);
    if (!lacks_exactly(b, target, node) || find_attr(node, "auto_pad") || !has_static_shape(filter))
        return NO_VALUES;
    Ints kernel = ints_part(dims_of(filter), 2, filter->rank);
    Ints pads = ints_or(b, node, "pads", 0, 2 * kernel.n);
    Ints dilations = ints_or(b, node, "dilations", 1, kernel.n);
    Ints strides = ints_or(b, node, "strides", 1, kernel.n);
    Value *none = VECTOR(b, 0, 0);
    x = pad(b, x,
            SHAPE(b, none, int_vector(b, ints_part(pads, 0, kernel.n)), none,
                  int_vector(b, ints_part(pads, kernel.n, pads.n))),
            NULL);
    Value *groups = int_scalar(b, node_int(node, "group", 1));
    Value *inner = size_of(b, filter, 1);
    Value *taps = reshape(
        b, filter,
        SHAPE(b, groups, int_scalar(b, -1), inner, size_product(b, filter, 2, filter->rank)));
    Value *sum = NULL;
    Value *seen = NULL;
    for (int64_t tap = 0; tap < taps->dims[3]; tap++) {
        seen = x;
        for (int64_t axis = kernel.n - 1, rest = tap; axis >= 0; rest /= kernel.v[axis--]) {
            int64_t dilation = dilations.v[axis];
            int64_t start = rest % kernel.v[axis] * dilation;
            int64_t end = start - (kernel.v[axis] - 1) * dilation;
            seen = slice(b, seen, VECTOR(b, start), VECTOR(b, end ? end : INT64_MAX),
                         VECTOR(b, 2 + axis), VECTOR(b, strides.v[axis]));
        }
        Value *columns = reshape(
            b, seen,
            SHAPE(b, int_scalar(b, 0), groups, inner, size_product(b, seen, 2, seen->rank)));
        Value *product = matmul(b, pick(b, taps, 3, tap), columns);
        sum = sum ? add(b, sum, product) : product;
    }
    if (!sum)
        return NO_VALUES;
    sum = reshape(b, sum, shape_with(b, seen, 1, size_of(b, filter, 0)));
    return one_value(b, scale_and_shift(b, sum, NULL, input_of(node, 2), 1));
}

static Values prelu(Builder *b, const Node *node, const Target *target)
{
    if (!lacks_exactly(b, target, node))
        return NO_VALUES;
    Value *x = input_of(node, 0);
    return one_value(b, where(b, is_below(b, x, 0), mul(b, x, input_of(node, 1)), x));
}

static Values global_pool(Builder *b, const Node *node, const Target *target)
{
    if (!lacks_exactly(b, target, node))
        return NO_VALUES;
    Value *x = input_of(node, 0);
    OnnxOp op = node->op == OP_GlobalMaxPool ? OP_ReduceMax : OP_ReduceMean;
    return one_value(b, reduce(b, op, x, ints_range(b->ctx, 2, x->rank), true));
}

const Rewrite float64_rewrites[] = {
    {OP_GlobalAveragePool, LACKS_OPERATOR | LACKS_DTYPE, global_pool},
    {OP_GlobalMaxPool, LACKS_OPERATOR | LACKS_DTYPE, global_pool},
    {OP_PRelu, LACKS_OPERATOR | LACKS_DTYPE, prelu},
    {OP_Conv, LACKS_DTYPE, convolution},
    {0},
};
