#include "lower/sequence/sequence.h"

void take_one_sequence(Builder *b, const Op *op, const char *name)
{
    const Var *var = arg_var(b, op, name);
    if (var && var->lod_level > 1)
        REFUSE(b, "sequences of sequences need a LoD, and ONNX has none");
    diagnose(b->ctx, CODE_ONE_SEQUENCE, "ONNX has no LoD, so all rows are taken as one sequence");
}

Value *arg_sequence(Builder *b, const Op *op, const char *name)
{
    Value *x = arg(b, op, name);
    REQUIRE(b, x->rank > 0, "a sequence needs an axis");
    take_one_sequence(b, op, name);
    return of_one_sequence(b, op, x);
}

Value *within_lengths(Builder *b, Value *lengths, Value *count)
{
    return less(b, iota(b, count), unsqueeze(b, cast(b, lengths, I64), INTS(-1)));
}

Value *reversed_rows(Builder *b, Value *x)
{
    return slice(b, x, VECTOR(b, -1), VECTOR(b, INT64_MIN), VECTOR(b, 0), VECTOR(b, -1));
}

Value *reorder_gates(Builder *b, Value *weight, Ints order)
{
    Values gates = split_evenly(b, weight, 0, order.n);
    Values ordered = {0};
    for (int i = 0; i < order.n; i++)
        PUSH(b->ctx, ordered, gates.v[order.v[i]]);
    return concat(b, ordered, 0);
}
