/* The words for elementwise arithmetic. */

#include "ir/words/words.h"

Value *unary(Builder *b, OnnxOp op, Value *x)
{
    return emit(b, op, VALUES(x), NO_ATTRS);
}

Value *binary(Builder *b, OnnxOp op, Value *x, Value *y)
{
    return emit(b, op, VALUES(x, y), NO_ATTRS);
}

Value *cast(Builder *b, Value *x, DType dtype)
{
    return x->dtype == dtype ? x : emit(b, OP_Cast, VALUES(x), ATTRS(attr_int("to", dtype)));
}

#define BINARY_WORD(word, op)                                                                      \
    Value *word(Builder *b, Value *x, Value *y)                                                    \
    {                                                                                              \
        return binary(b, op, x, y);                                                                \
    }

BINARY_WORD(add, OP_Add)
BINARY_WORD(sub, OP_Sub)
BINARY_WORD(mul, OP_Mul)
BINARY_WORD(divide, OP_Div)
BINARY_WORD(minimum, OP_Min)
BINARY_WORD(maximum, OP_Max)
BINARY_WORD(less, OP_Less)
BINARY_WORD(less_equal, OP_LessOrEqual)
BINARY_WORD(greater, OP_Greater)
BINARY_WORD(greater_equal, OP_GreaterOrEqual)
BINARY_WORD(equal, OP_Equal)
BINARY_WORD(logical_and, OP_And)
BINARY_WORD(logical_or, OP_Or)
BINARY_WORD(matmul, OP_MatMul)

Value *logical_not(Builder *b, Value *x)
{
    return unary(b, OP_Not, x);
}

Value *where(Builder *b, Value *condition, Value *x, Value *y)
{
    return emit(b, OP_Where, VALUES(condition, x, y), NO_ATTRS);
}

Value *clip(Builder *b, Value *x, Value *low, Value *high)
{
    return emit(b, OP_Clip, VALUES(x, low, high), NO_ATTRS);
}

Value *with_number(Builder *b, OnnxOp op, Value *x, double number)
{
    bool adds_nothing = (op == OP_Add || op == OP_Sub) && number == 0;
    bool scales_nothing = (op == OP_Mul || op == OP_Div) && number == 1;
    return adds_nothing || scales_nothing ? x : binary(b, op, x, scalar_like(b, x, number));
}

Value *plus(Builder *b, Value *x, double number)
{
    return with_number(b, OP_Add, x, number);
}

Value *times(Builder *b, Value *x, double number)
{
    return with_number(b, OP_Mul, x, number);
}

Value *over(Builder *b, Value *x, double number)
{
    return with_number(b, OP_Div, x, number);
}

Value *number_minus(Builder *b, double number, Value *x)
{
    return sub(b, scalar_like(b, x, number), x);
}
