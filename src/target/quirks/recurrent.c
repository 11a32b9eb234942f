/* Recurrent layers in the forms that every runtime has. */
#include "target/rewrite.h"

static Values start_from_zeros(Builder *b, const Node *node, const Target *target)
{
    if (!same_text(lacked_use(b, target, node), "stateless"))
        return NO_VALUES;
    Value *x = node->inputs.v[0];
    Value *recurrence = node->inputs.v[2];
    Value *shape = SHAPE(b, size_of(b, recurrence, 0), size_of(b, x, 1), size_of(b, recurrence, 2));
    Values inputs = clone_values(b, node->inputs);
    for (int i = 3; i < (node->op == OP_LSTM ? 7 : 6); i++) {
        if (i == inputs.n)
            PUSH(b->ctx, inputs, NULL);
        if (i >= 5 && !inputs.v[i])
            inputs.v[i] = full(b, shape, scalar_like(b, x, 0));
    }
    Values all = emit_many(b, node->op, inputs, node->attrs, node->op == OP_LSTM ? 3 : 2);
    return (Values){all.v, node->outputs.n};
}

static Value *backwards(Builder *b, Value *steps)
{
    Value *count = size_of(b, steps, 0);
    return gather(b, steps, sub(b, plus(b, count, -1), iota(b, count)), 0);
}

static Values run_forwards(Builder *b, const Node *node, const Target *target)
{
    if (!same_text(lacked_use(b, target, node), "reverse") || input_of(node, 4))
        return NO_VALUES;
    Values inputs = clone_values(b, node->inputs);
    inputs.v[0] = backwards(b, inputs.v[0]);
    Attrs attrs = {0};
    for (int i = 0; i < node->attrs.n; i++)
        if (!same_text(node->attrs.v[i].name, "direction"))
            PUSH(b->ctx, attrs, node->attrs.v[i]);
    Values outputs = emit_many(b, node->op, inputs, attrs, node->outputs.n);
    outputs.v[0] = backwards(b, outputs.v[0]);
    return outputs;
}

const Rewrite recurrent_rewrites[] = {
    {OP_GRU, LACKS_OPERATOR, run_forwards},
    {OP_LSTM, LACKS_OPERATOR, run_forwards},
    {OP_RNN, LACKS_OPERATOR, run_forwards},
    {OP_LSTM, LACKS_OPERATOR, start_from_zeros},
    {0},
};
