/* pnnx finds its layers by matching patterns of nodes. */
#include "target/rewrite.h"

/* An LSTM with one result, a Transpose and a Reshape, even where a batch of 1 would need less. */
static Values spell_out_lstm_tail(Builder *b, const Node *node, const Target *target)
{
    (void)target;
    const Node *lstm = made_by(node->inputs.v[0], OP_LSTM);
    if (!lstm || lstm->outputs.v[0] != node->inputs.v[0] || node->inputs.v[0]->dims[2] != 1)
        return NO_VALUES;
    Value *y = emit_many(b, OP_LSTM, lstm->inputs, lstm->attrs, 1).v[0];
    y = transpose(b, y, INTS(0, 2, 1, 3));
    if (!made_by(y, OP_Transpose))
        return NO_VALUES;
    y = reshape_to(b, y, INTS(0, 0, -1));
    const Value *wanted = node->outputs.v[0];
    y = same_shape(y, wanted) ? y : swap_axes(b, y, 0, 1);
    return one_value(b, same_shape(y, wanted) ? y : reshape_to(b, y, dims_of(wanted)));
}

const Rewrite ncnn_rewrites[] = {
    {OP_Reshape, MATCHES_LSTM_TAIL, spell_out_lstm_tail},
    {0},
};
