/* Softmax. */

#include "lower/nn/nn.h"

Value *softmax(Builder *b, OnnxOp op, Value *x, int axis)
{
    if (x->rank == 0)
        return scalar_like(b, x, op == OP_Softmax);
    return emit(b, op, VALUES(x), ATTRS(attr_int("axis", axis)));
}

/* Paddle raises each logit to within 64 of the largest, which only a logarithm makes visible
 * (phi/kernels/cpu/log_softmax_kernel.cc). */
Value *log_softmax(Builder *b, Value *x, int axis)
{
    if (x->rank > 0)
        x = maximum(b, x, plus(b, reduce(b, OP_ReduceMax, x, INTS(axis), true), -64));
    return softmax(b, OP_LogSoftmax, x, axis);
}

static void lower_softmax(Builder *b, const Op *op)
{
    Value *x = arg(b, op, "x");
    int axis = arg_axis(b, op, "axis", x->rank, -1);
    op->origin->counts_from_last = arg_int(b, op, "axis", -1) < 0;
    result(b, op, 0,
           variant(b).op == OP_Softmax ? softmax(b, OP_Softmax, x, axis) : log_softmax(b, x, axis));
}

const Lowering softmax_lowerings[] = {
    {lower_softmax, .both = "softmax(x)", .ignore = "data_format", .variant.op = OP_Softmax},
    {lower_softmax, .both = "log_softmax(x)", .variant.op = OP_LogSoftmax},
    {0},
};
