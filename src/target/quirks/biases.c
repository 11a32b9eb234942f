/* Some runtimes fold any constant after a layer into its bias, whatever its shape. */
#include "target/rewrite.h"

static bool would_fold_wrongly(const Node *node, int side)
{
    const Value *x = node->inputs.v[side];
    const Value *other = node->inputs.v[!side];
    if (made_by(x, OP_MatMul))
        return node->op == OP_Add && other->rank > 2 && !follows_from_data(other);
    if (!other->contents || !(made_by(x, OP_Conv) || made_by(x, OP_ConvTranspose)))
        return false;
    int channels = other->rank - (x->rank - 1);
    bool is_per_channel = element_count(other) == (channels < 0 ? 1 : other->dims[channels]);
    return (!is_per_channel && element_count(other) > 1) || (node->op == OP_Sub && side == 1);
}

/* A node that changes nothing stands between them. */
static Values part_from_layer(Builder *b, const Node *node, const Target *target)
{
    (void)target;
    for (int side = 0; side < 2; side++)
        if (would_fold_wrongly(node, side)) {
            Values inputs = clone_values(b, node->inputs);
            inputs.v[side] = maximum(b, inputs.v[side], inputs.v[side]);
            return emit_like(b, node, inputs);
        }
    return NO_VALUES;
}

const Rewrite bias_rewrites[] = {
    {OP_Add, GUESSES_BIASES, part_from_layer},
    {OP_Mul, GUESSES_BIASES, part_from_layer},
    {OP_Sub, GUESSES_BIASES, part_from_layer},
    {0},
};
