/* Casts around the dtypes on which an operator has no kernel. */
#include "target/rewrite.h"

/* The dtypes that can stand in for one, best first. */
static const DType *stand_ins_for(DType dtype)
{
    static const DType for_floats[] = {F32, F64, NO_DTYPE};
    static const DType for_narrow[] = {I32, I64, F32, F64, NO_DTYPE};
    static const DType for_wide[] = {I64, F64, F32, NO_DTYPE};
    if (is_float(dtype))
        return for_floats;
    return dtype_size(dtype) < 4 ? for_narrow : for_wide;
}

Values cast_around(Builder *b, const Node *node, const Target *target)
{
    DType own = computing_dtype(node);
    if (!has_dtype(target, own)) /* the casts would have it too */
        return NO_VALUES;

    const DType *dtype = stand_ins_for(own);
    while (*dtype && !has_kernel(target, node->op, *dtype))
        dtype++;
    if (!*dtype)
        return NO_VALUES;

    const char *name = operator_name(node->op);
    bool is_told = is_integer(own) && target->quirks & NARROW_INTEGERS;
    if (*dtype == F32 && dtype_size(own) >= 4 && !is_told)
        diagnose(b->ctx, CODE_PRECISION_LOSS,
                 "%s cannot run on %s at this opset, so it would compute in float32", name,
                 dtype_name(own));
    else if (*dtype == F64 && own == I64)
        diagnose(b->ctx, CODE_LARGE_INTEGERS,
                 "%s cannot run on int64 at this opset, so it is exact only up to 2^53", name);
    return emit_in_dtype(b, node, *dtype);
}

bool lacks_exactly(Builder *b, const Target *target, const Node *node)
{
    const char *lacked = lacked_use(b, target, node);
    return (lacked && !dtype_of_name(lacked)) ||
           !has_kernel(target, node->op, computing_dtype(node) == F64 ? F64 : F32);
}
