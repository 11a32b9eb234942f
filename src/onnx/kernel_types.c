/* The dtypes on which an operator is both defined by ONNX and implemented by ONNX Runtime's CPU
 * provider, which runs float16 wherever it has float32. */
#include "onnx/kernel_types.h"

#include "onnx/rewrite.h"

enum {
    SINGLE = 1 << F16 | 1 << F32,
    REAL = SINGLE | 1 << F64,
    WIDE_INTS = 1 << I32 | 1 << I64,
    NUMBERS = REAL | WIDE_INTS,
    BYTES = 1 << I8 | 1 << U8,
    CLASSIC = NUMBERS | BYTES | 1 << I16 | 1 << BOOL,
    ANY = CLASSIC | 1 << BF16,
    FULL = 1 << F32 | 1 << F64,
};

typedef struct {
    uint8_t op;
    uint8_t since;
    uint8_t inputs; /* a bit for each input that has the dtype; 0 for all of them */
    uint32_t dtypes;
} KernelTypes;

/* The last row that an opset reaches holds. An operator with no row takes SINGLE. */
static const KernelTypes rows[] = {
    {OP_Abs, 7, 0, NUMBERS},
    {OP_Add, 7, 0, NUMBERS},
    {OP_ArgMax, 7, 0, NUMBERS},
    {OP_ArgMin, 7, 0, NUMBERS},
    {OP_BatchNormalization, 7, 0, REAL},
    {OP_BitwiseAnd, 7, 0, WIDE_INTS | BYTES | 1 << I16},
    {OP_BitwiseNot, 7, 0, WIDE_INTS | BYTES | 1 << I16},
    {OP_BitwiseOr, 7, 0, WIDE_INTS | BYTES | 1 << I16},
    {OP_BitwiseXor, 7, 0, WIDE_INTS | BYTES | 1 << I16},
    {OP_Ceil, 7, 0, REAL},
    {OP_Celu, 7, 0, 1 << F32},
    {OP_Clip, 12, 0, NUMBERS | BYTES},
    {OP_Compress, 7, 1, CLASSIC},
    {OP_Cos, 7, 0, REAL},
    {OP_CumSum, 7, 1, WIDE_INTS | FULL},
    {OP_CumSum, 14, 1, NUMBERS},
    {OP_DFT, 7, 1, REAL},
    {OP_DeformConv, 7, 0, REAL},
    {OP_DepthToSpace, 7, 0, REAL},
    {OP_Div, 7, 0, NUMBERS},
    {OP_Einsum, 7, 0, NUMBERS},
    {OP_Equal, 7, 0, WIDE_INTS | 1 << BOOL},
    {OP_Equal, 11, 0, NUMBERS | 1 << BOOL},
    {OP_Exp, 7, 0, REAL},
    {OP_Expand, 7, 1, CLASSIC},
    {OP_Flatten, 7, 0, REAL},
    {OP_Flatten, 9, 0, CLASSIC},
    {OP_Floor, 7, 0, REAL},
    {OP_Gemm, 7, 0, REAL},
    {OP_Greater, 7, 0, REAL},
    {OP_Greater, 9, 0, NUMBERS},
    {OP_GreaterOrEqual, 7, 0, NUMBERS},
    {OP_GridSample, 20, 0, REAL},
    {OP_IsInf, 7, 0, FULL},
    {OP_IsNaN, 7, 0, REAL},
    {OP_LayerNormalization, 7, 0, REAL},
    {OP_Less, 7, 0, REAL},
    {OP_Less, 9, 0, NUMBERS},
    {OP_LessOrEqual, 7, 0, NUMBERS},
    {OP_Log, 7, 0, REAL},
    {OP_LogSoftmax, 7, 0, REAL},
    {OP_MatMul, 7, 0, REAL},
    {OP_MatMul, 9, 0, NUMBERS},
    {OP_Max, 8, 0, REAL},
    {OP_Max, 12, 0, NUMBERS},
    {OP_MaxPool, 8, 0, REAL},
    {OP_Min, 8, 0, REAL},
    {OP_Min, 12, 0, NUMBERS},
    {OP_Mod, 7, 0, NUMBERS | BYTES | 1 << I16},
    {OP_Mul, 7, 0, NUMBERS},
    {OP_Neg, 7, 0, NUMBERS},
    {OP_NonMaxSuppression, 7, 0x1B, 1 << F32},
    {OP_NonZero, 7, 0, WIDE_INTS | 1 << F32 | 1 << BOOL | 1 << U8},
    {OP_Pad, 7, 5, REAL},
    {OP_Pad, 11, 5, NUMBERS | BYTES},
    {OP_Pad, 13, 5, NUMBERS | BYTES | 1 << BOOL},
    {OP_Pow, 7, 0, REAL},
    {OP_Pow, 12, 0, NUMBERS},
    {OP_QuantizeLinear, 7, 3, 1 << F32},
    {OP_Range, 7, 0, WIDE_INTS | FULL},
    {OP_Reciprocal, 7, 0, REAL},
    {OP_ReduceL1, 7, 1, NUMBERS},
    {OP_ReduceL2, 7, 1, NUMBERS},
    {OP_ReduceLogSumExp, 7, 1, NUMBERS},
    {OP_ReduceMax, 7, 1, NUMBERS},
    {OP_ReduceMean, 7, 1, NUMBERS},
    {OP_ReduceMin, 7, 1, NUMBERS},
    {OP_ReduceProd, 7, 1, NUMBERS},
    {OP_ReduceSum, 7, 1, NUMBERS},
    {OP_Relu, 7, 0, REAL},
    {OP_Resize, 7, 1, SINGLE | BYTES | 1 << I32},
    {OP_RoiAlign, 7, 3, REAL},
    {OP_Round, 7, 0, REAL},
    {OP_Scatter, 7, 5, CLASSIC},
    {OP_ScatterElements, 7, 5, CLASSIC},
    {OP_ScatterND, 7, 5, CLASSIC},
    {OP_Shrink, 7, 0, NUMBERS},
    {OP_Sigmoid, 7, 0, REAL},
    {OP_Sign, 7, 0, NUMBERS},
    {OP_Sin, 7, 0, REAL},
    {OP_Size, 7, 0, CLASSIC},
    {OP_Softmax, 7, 0, REAL},
    {OP_SpaceToDepth, 7, 0, REAL},
    {OP_Sqrt, 7, 0, REAL},
    {OP_Sub, 7, 0, NUMBERS},
    {OP_Tanh, 7, 0, REAL},
    {OP_Tile, 7, 1, CLASSIC},
    {OP_TopK, 7, 1, REAL},
    {OP_TopK, 11, 1, NUMBERS},
    {OP_Trilu, 7, 1, NUMBERS | 1 << BOOL},
    {OP_Unique, 7, 0, REAL | 1 << I64 | 1 << I8},
    {OP_Upsample, 7, 1, SINGLE | BYTES | 1 << I32},
    {OP_Where, 7, 6, NUMBERS | 1 << U8},
};

/* These only move elements, or have a type of their own that the builder has checked. */
static const uint8_t take_any[] = {
    OP_And,
    OP_Cast,
    OP_Concat,
    OP_ConstantOfShape,
    OP_Custom,
    OP_DequantizeLinear,
    OP_Gather,
    OP_GatherElements,
    OP_GatherND,
    OP_Identity,
    OP_If,
    OP_Loop,
    OP_Not,
    OP_OneHot,
    OP_Or,
    OP_RandomNormal,
    OP_RandomNormalLike,
    OP_RandomUniform,
    OP_RandomUniformLike,
    OP_Reshape,
    OP_Shape,
    OP_Slice,
    OP_Split,
    OP_Squeeze,
    OP_Transpose,
    OP_Unsqueeze,
    OP_Xor,
};

static KernelTypes types_of(OnnxOp op, int opset)
{
    KernelTypes found = {op, 0, 0, IS_AMONG(op, take_any) ? ANY : SINGLE};
    for (int i = 0; i < COUNT_OF(rows); i++)
        if (rows[i].op == op && rows[i].since <= opset)
            found = rows[i];
    return found;
}

bool has_kernel(OnnxOp op, DType dtype, int opset)
{
    return operator_since(op) <= opset && types_of(op, opset).dtypes >> dtype & 1;
}

bool input_has_kernel_type(OnnxOp op, int index)
{
    int inputs = types_of(op, P2O_MAX_OPSET).inputs;
    return !inputs || (index < 8 && inputs >> index & 1);
}

static bool output_has_kernel_type(const Node *node, int index)
{
    switch (node->op) {
    case OP_ArgMax:
    case OP_ArgMin:
    case OP_Equal:
    case OP_Greater:
    case OP_GreaterOrEqual:
    case OP_IsInf:
    case OP_IsNaN:
    case OP_Less:
    case OP_LessOrEqual:
    case OP_Multinomial:
    case OP_NonMaxSuppression:
    case OP_NonZero:
    case OP_QuantizeLinear:
    case OP_Shape:
    case OP_Size: return false;
    case OP_MaxPool:
    case OP_TopK:
    case OP_Unique: return index == 0;
    default: return true;
    }
}

DType kernel_type_of(const Node *node)
{
    const Value *input = input_of(node, node->op == OP_Where);
    return input ? input->dtype : F32;
}

Values emit_in_dtype(Builder *b, const Node *node, DType dtype)
{
    DType own = kernel_type_of(node);
    Values inputs = kept(b, node->inputs);
    for (int i = 0; i < inputs.n; i++)
        if (inputs.v[i] && inputs.v[i]->dtype == own && input_has_kernel_type(node->op, i))
            inputs.v[i] = cast(b, inputs.v[i], dtype);
    Values outputs = kept(b, node->outputs);
    for (int i = 0; i < outputs.n; i++)
        outputs.v[i] = new_value(b, output_has_kernel_type(node, i) ? dtype : outputs.v[i]->dtype,
                                 dims_of(outputs.v[i]));
    emit_given(b, node->op, inputs, node->attrs, outputs);
    for (int i = 0; i < outputs.n; i++)
        outputs.v[i] = cast(b, outputs.v[i], node->outputs.v[i]->dtype);
    return outputs;
}
