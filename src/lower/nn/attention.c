/* Attention. */
#include <math.h>

#include "lower/nn/nn.h"

/* From [batch, length, heads, width] to heads first, each repeated for the queries that share it.
 */
static Value *arg_heads(Builder *b, const Op *op, const char *name, Value *query)
{
    Value *x = swap_axes(b, of_rank(b, arg(b, op, name), 4), 1, 2);
    if (x->dims[1] == query->dims[2])
        return x;
    Value *heads = size_of(b, query, 2);
    return gather(b, x, divide(b, iota(b, heads), divide(b, heads, size_of(b, x, 1))), 1);
}

/* The last query sees every key. One that sees none gives zeros. */
static Value *causal_softmax(Builder *b, Value *scores)
{
    Value *queries = size_of(b, scores, 2);
    Value *keys = size_of(b, scores, 3);
    Value *last_seen = unsqueeze(b, add(b, iota(b, queries), sub(b, keys, queries)), INTS(1));
    Value *hidden = greater(b, iota(b, keys), last_seen);
    Value *masked = where(b, hidden, scalar_like(b, scores, -INFINITY), scores);
    Value *weights = softmax(b, OP_Softmax, masked, 3);
    if (scores->dims[2] == scores->dims[3])
        return weights;
    return where(b, hidden, scalar_like(b, scores, 0), weights);
}

static void lower_flash_attn(Builder *b, const Op *op)
{
    Value *query = of_rank(b, arg(b, op, "q"), 4);
    bool is_test = arg_bool(b, op, "is_test", false);
    if (arg_float(b, op, "dropout", 0) > 0 && !is_test)
        note_training_mode(b);
    Value *root = cast(b, unary(b, OP_Sqrt, cast(b, size_of(b, query, 3), F32)), query->dtype);
    Value *keys = swap_axes(b, arg_heads(b, op, "k", query), 2, 3);
    Value *scores = matmul(b, divide(b, arg_heads(b, op, "q", query), root), keys);
    scores = scale_and_shift(b, scores, NULL, optional_arg(b, op, "attn_mask"), -1);
    Value *weights = arg_bool(b, op, "causal", false) ? causal_softmax(b, scores)
                                                      : softmax(b, OP_Softmax, scores, 3);
    result(b, op, 0, swap_axes(b, matmul(b, weights, arg_heads(b, op, "v", query)), 1, 2));
}

const Lowering attention_lowerings[] = {
    {lower_flash_attn, .pir = "flash_attn(q, k, v, fixed_seed_offset, attn_mask)",
     .legacy = "flash_attn() out", .ignore = "fixed_seed_offset return_softmax rng_name"},
    {0},
};
