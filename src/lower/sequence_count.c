/* ONNX has no LoD, Paddle's table of which rows belong to which sequence or image. Where an
 * operator makes one from a batch, this follows the batch's size to those that would need it. */
#include "lower/lowerer.h"

static void set_count(Builder *b, const Op *op, Value *count)
{
    Map *counts = &lowerer_of(b)->sequence_counts;
    for (int s = 0; s < op->outputs.n; s++)
        for (int i = 0; i < op->outputs.v[s].vars.n; i++)
            map_put_at(b->ctx, counts, op->outputs.v[s].vars.v[i], count);
}

static Value *count_among(Builder *b, Slots slots)
{
    const Map *counts = &lowerer_of(b)->sequence_counts;
    Value *count = NULL;
    for (int s = 0; s < slots.n && counts->count; s++)
        for (int i = 0; i < slots.v[s].vars.n && !count; i++)
            count = map_get_at(counts, slots.v[s].vars.v[i]);
    return count;
}

void makes_sequences_of(Builder *b, const Op *op, Value *batch)
{
    set_count(b, op, size_of(b, batch, 0));
}

void pass_on_sequence_count(Builder *b, const Op *op)
{
    Value *count = count_among(b, op->inputs);
    if (count && !count_among(b, op->outputs))
        set_count(b, op, count);
}

Value *of_one_sequence(Builder *b, const Op *op, Value *x)
{
    Value *count = count_among(b, op->inputs);
    if (!count)
        return x;
    Value *is_one = with_number(b, OP_Less, count, 2);
    if (is_all(b, is_one, 0))
        fail_advising(
            b->ctx, CODE_UNSUPPORTED_ARGUMENT,
            "Export the model with a batch size of 1, or set one with --input-shape.",
            "only a LoD tells which rows are of which item of the batch, and ONNX has none");
    /* What follows has passed this check. */
    set_count(b, op, int_scalar(b, 1));
    return guarded(b, x, is_one);
}
