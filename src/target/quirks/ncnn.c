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

/* ncnn has no batch axis, so none may take its place, as that of query, key and value does. The
 * part is picked first, and transposed then. */
static Values pick_before_transposing(Builder *b, const Node *node, const Target *target)
{
    (void)target;
    const Node *cut = made_by(node->inputs.v[0], OP_Slice);
    const Node *moved = cut ? made_by(cut->inputs.v[0], OP_Transpose) : NULL;
    Ints order = moved ? node_ints(moved, "perm") : NO_INTS;
    if (order.n < 2 || !order.v[0] || order.v[1] || !is_all(b, input_of(node, 1), 0) ||
        !is_all(b, input_of(cut, 3), 0) || !is_all(b, input_of(cut, 4), 1))
        return NO_VALUES;
    Value *part =
        slice_between(b, moved->inputs.v[0], order.v[0], cut->inputs.v[1], cut->inputs.v[2]);
    Ints rest = {0};
    for (int i = 1; i < order.n; i++)
        PUSH(b->ctx, rest, order.v[i] - (order.v[i] > order.v[0]));
    return one_value(b, transpose(b, squeeze(b, part, INTS(order.v[0])), rest));
}

/* Known places along a picture's side, as a product with a matrix that marks them. */
static Values gather_by_product(Builder *b, const Node *node, const Target *target)
{
    enum { FEWEST_PLACES = 9 }; /* fewer are sliced */
    (void)target;
    Value *x = node->inputs.v[0];
    Value *places = node->inputs.v[1];
    int axis = axis_index(b, node_int(node, "axis", 0), x->rank);
    if (x->dtype != F32 || x->rank != 4 || axis < 2 || places->rank != 1 || !places->contents ||
        places->dims[0] < FEWEST_PLACES)
        return NO_VALUES;
    Value *size = size_of(b, x, axis);
    Value *marks = equal(b, unsqueeze(b, iota(b, size), INTS(1)), from_start(b, places, size));
    Value *product = matmul(b, swap_axes(b, x, axis, 3), cast(b, marks, F32));
    return one_value(b, marks->contents ? swap_axes(b, product, axis, 3) : NULL);
}

const Rewrite ncnn_rewrites[] = {
    {OP_Gather, PNNX_PATTERNS, gather_by_product},
    {OP_Squeeze, PNNX_PATTERNS, pick_before_transposing},
    {OP_Reshape, PNNX_PATTERNS, spell_out_lstm_tail},
    {0},
};
