/* The ONNX operators that a Graph can hold. Nodes have the form of the newest opset: axes, pads,
 * bounds and sizes are inputs, and Softmax works on one axis. */
#ifndef P2O_IR_OPERATORS_H
#define P2O_IR_OPERATORS_H

/* Name, the first opset that has it, and the rule that infers its results. */
// clang-format off
#define ONNX_OPERATORS(X) \
    X(Abs, 7, same) X(Acos, 7, same) X(Acosh, 9, same) X(Add, 7, broadcast) X(And, 7, broadcast) \
    X(ArgMax, 7, arg_extreme) X(ArgMin, 7, arg_extreme) X(Asin, 7, same) X(Asinh, 9, same) \
    X(Atan, 7, same) X(Atanh, 9, same) X(AveragePool, 7, pool) X(BatchNormalization, 7, same) \
    X(BitwiseAnd, 18, broadcast) X(BitwiseNot, 18, same) X(BitwiseOr, 18, broadcast) \
    X(BitwiseXor, 18, broadcast) X(Cast, 7, cast) X(Ceil, 7, same) X(Celu, 12, same) \
    X(Clip, 7, same) X(Col2Im, 18, given) X(Compress, 9, compress) X(Concat, 7, concat) \
    X(ConstantOfShape, 9, constant_of_shape) X(Conv, 7, conv) X(ConvTranspose, 7, conv_transpose) \
    X(Cos, 7, same) X(Cosh, 9, same) X(CumSum, 11, same) X(DFT, 17, given) X(DeformConv, 19, conv) \
    X(DepthToSpace, 7, depth_to_space) X(DequantizeLinear, 10, dequantize) X(Div, 7, broadcast) \
    X(Einsum, 12, given) X(Elu, 7, same) X(Equal, 7, compare) X(Erf, 9, same) X(Exp, 7, same) \
    X(Expand, 8, expand) X(Flatten, 7, flatten) X(Floor, 7, same) X(GRU, 7, recurrent) \
    X(Gather, 7, gather) X(GatherElements, 11, gather_elements) X(GatherND, 11, gather_nd) \
    X(Gelu, 20, same) X(Gemm, 7, gemm) X(GlobalAveragePool, 7, global_pool) \
    X(GlobalMaxPool, 7, global_pool) X(Greater, 7, compare) X(GreaterOrEqual, 12, compare) \
    X(GridSample, 16, grid_sample) X(HardSigmoid, 7, same) X(HardSwish, 14, same) \
    X(Identity, 7, same) X(If, 7, given) X(InstanceNormalization, 7, same) X(IsInf, 10, predicate) \
    X(IsNaN, 9, predicate) X(LRN, 7, same) X(LSTM, 7, recurrent) X(LayerNormalization, 17, same) \
    X(LeakyRelu, 7, same) X(Less, 7, compare) X(LessOrEqual, 12, compare) X(Log, 7, same) \
    X(LogSoftmax, 7, same) X(Loop, 7, given) X(MatMul, 7, matmul) X(Max, 7, broadcast) \
    X(MaxPool, 7, pool) X(MaxRoiPool, 7, given) X(Min, 7, broadcast) X(Mish, 18, same) \
    X(Mod, 10, broadcast) X(Mul, 7, broadcast) X(Multinomial, 7, given) X(Neg, 7, same) \
    X(NonMaxSuppression, 10, nms) X(NonZero, 9, nonzero) X(Not, 7, same) X(OneHot, 9, given) \
    X(Or, 7, broadcast) X(PRelu, 7, same) X(Pad, 7, pad) X(Pow, 7, broadcast) \
    X(QuantizeLinear, 10, quantize) X(RNN, 7, recurrent) X(RandomNormal, 7, given) \
    X(RandomNormalLike, 7, same) X(RandomUniform, 7, given) X(RandomUniformLike, 7, same) \
    X(Range, 11, range) X(Reciprocal, 7, same) X(ReduceL1, 7, reduce) X(ReduceL2, 7, reduce) \
    X(ReduceLogSumExp, 7, reduce) X(ReduceMax, 7, reduce) X(ReduceMean, 7, reduce) \
    X(ReduceMin, 7, reduce) X(ReduceProd, 7, reduce) X(ReduceSum, 7, reduce) X(Relu, 7, same) \
    X(Reshape, 7, reshape) X(Resize, 10, resize) X(RoiAlign, 10, roi_align) X(Round, 11, same) \
    X(ScatterElements, 11, same) X(ScatterND, 11, same) X(Selu, 7, same) X(Shape, 7, shape) \
    X(Shrink, 9, same) X(Sigmoid, 7, same) X(Sign, 9, same) X(Sin, 7, same) X(Sinh, 9, same) \
    X(Size, 7, size) X(Slice, 7, slice) X(Softmax, 7, same) X(Softplus, 7, same) \
    X(Softsign, 7, same) X(SpaceToDepth, 7, space_to_depth) X(Split, 7, split) X(Sqrt, 7, same) \
    X(Squeeze, 7, squeeze) X(Sub, 7, broadcast) X(Tan, 7, same) X(Tanh, 7, same) \
    X(ThresholdedRelu, 10, same) X(Tile, 7, tile) X(TopK, 7, top_k) X(Transpose, 7, transpose) \
    X(Trilu, 14, same) X(Unique, 11, given) X(Unsqueeze, 7, unsqueeze) X(Where, 9, where) \
    X(Xor, 7, broadcast) \
    /* Only legalizing makes these. */ \
    X(Scatter, 9, given) X(Upsample, 7, given) \
    /* A node of the domain "Paddle", named by its `custom_type`. */ \
    X(Custom, 7, given)
// clang-format on

#define AS_ENUMERATOR(name, since, rule) OP_##name,
typedef enum { OP_NONE, ONNX_OPERATORS(AS_ENUMERATOR) OP_COUNT } OnnxOp;
#undef AS_ENUMERATOR

const char *operator_name(OnnxOp op);
int operator_since(OnnxOp op);

#endif
