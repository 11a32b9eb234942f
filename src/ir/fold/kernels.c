#include "ir/fold/kernels.h"

#include <math.h>

/* Each takes the operands x and y, and gives false for an operator that it lacks. */

static bool compute_float(OnnxOp op, double x, double y, double *out)
{
    switch (op) {
    case OP_Add: *out = x + y; break;
    case OP_Sub: *out = x - y; break;
    case OP_Mul: *out = x * y; break;
    case OP_Div: *out = x / y; break;
    case OP_Min: *out = isnan(x) || x < y ? x : y; break;
    case OP_Max: *out = isnan(x) || x > y ? x : y; break;
    case OP_Pow: *out = pow(x, y); break;
    case OP_Equal: *out = x == y; break;
    case OP_Less: *out = x < y; break;
    case OP_LessOrEqual: *out = x <= y; break;
    case OP_Greater: *out = x > y; break;
    case OP_GreaterOrEqual: *out = x >= y; break;
    case OP_Cast: *out = x; break;
    case OP_Neg: *out = -x; break;
    case OP_Abs: *out = fabs(x); break;
    case OP_Relu: *out = x < 0 ? 0 : x; break;
    case OP_Floor: *out = floor(x); break;
    case OP_Ceil: *out = ceil(x); break;
    case OP_Round: *out = rint(x); break;
    case OP_Sqrt: *out = sqrt(x); break;
    case OP_Reciprocal: *out = 1 / x; break;
    case OP_Exp: *out = exp(x); break;
    case OP_Log: *out = log(x); break;
    case OP_Sin: *out = sin(x); break;
    case OP_Cos: *out = cos(x); break;
    case OP_Sigmoid: *out = 1 / (1 + exp(-x)); break;
    case OP_IsNaN: *out = isnan(x) != 0; break;
    default: return false;
    }
    return true;
}

static int64_t negated(int64_t x)
{
    return (int64_t)(0 - (uint64_t)x);
}

/* With the divisor's sign, as ONNX's Mod has it by default. */
static int64_t modulo(int64_t x, int64_t y)
{
    int64_t rest = y == 0 || y == -1 ? 0 : x % y;
    return rest && (rest < 0) != (y < 0) ? rest + y : rest;
}

static int64_t quotient(int64_t x, int64_t y)
{
    if (y == -1)
        return negated(x);
    return y ? x / y : 0;
}

static bool compute_int(OnnxOp op, int64_t x, int64_t y, int64_t *out)
{
    switch (op) {
    case OP_Add: *out = (int64_t)((uint64_t)x + (uint64_t)y); break;
    case OP_Sub: *out = (int64_t)((uint64_t)x - (uint64_t)y); break;
    case OP_Mul: *out = (int64_t)((uint64_t)x * (uint64_t)y); break;
    case OP_Div: *out = quotient(x, y); break;
    case OP_Mod: *out = modulo(x, y); break;
    case OP_Min: *out = x < y ? x : y; break;
    case OP_Max: *out = x > y ? x : y; break;
    case OP_Equal: *out = x == y; break;
    case OP_Less: *out = x < y; break;
    case OP_LessOrEqual: *out = x <= y; break;
    case OP_Greater: *out = x > y; break;
    case OP_GreaterOrEqual: *out = x >= y; break;
    case OP_And: *out = x && y; break;
    case OP_Or: *out = x || y; break;
    case OP_Xor: *out = !x != !y; break;
    case OP_Not: *out = !x; break;
    case OP_Cast: *out = x; break;
    case OP_Neg: *out = negated(x); break;
    case OP_Abs: *out = x < 0 ? negated(x) : x; break;
    case OP_Relu: *out = x < 0 ? 0 : x; break;
    case OP_Sign: *out = (x > 0) - (x < 0); break;
    default: return false;
    }
    return true;
}

bool can_compute(OnnxOp op, DType dtype)
{
    double real;
    int64_t whole;
    return op == OP_Where ||
           (is_float(dtype) ? compute_float(op, 1, 1, &real) : compute_int(op, 1, 1, &whole));
}

void run_kernel(OnnxOp op, const Items operands[MOST_OPERANDS], int count, DType dtype, void *out)
{
    if (run_bulk_kernel(op, operands, count, dtype, out))
        return;
    OnnxOp step = op == OP_Where ? OP_Cast : op;
    for (int i = 0; i < count; i++) {
        Items x = operands[0];
        Items y = operands[1];
        if (op == OP_Where)
            x = operands[load_int(x.dtype, x.v, i) ? 1 : 2];
        if (is_float(x.dtype)) {
            double real = 0;
            compute_float(step, load_float(x.dtype, x.v, i), y.v ? load_float(y.dtype, y.v, i) : 0,
                          &real);
            store_float(dtype, out, i, real);
        } else {
            int64_t whole = 0;
            compute_int(step, load_int(x.dtype, x.v, i), y.v ? load_int(y.dtype, y.v, i) : 0,
                        &whole);
            store_int(dtype, out, i, whole);
        }
    }
}
