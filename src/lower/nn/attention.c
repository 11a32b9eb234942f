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

/* Which ends of the queries and the keys line up. */
enum { LAST_ONES, FIRST_ONES };

/* A query sees the keys up to its own. One that sees none gives zeros. */
static Value *causal_softmax(Builder *b, Value *scores)
{
    Value *queries = size_of(b, scores, 2);
    Value *keys = size_of(b, scores, 3);
    Value *lead = variant(b).form == LAST_ONES ? sub(b, keys, queries) : int_scalar(b, 0);
    Value *last_seen = unsqueeze(b, add(b, iota(b, queries), lead), INTS(1));
    Value *hidden = greater(b, iota(b, keys), last_seen);
    Value *masked = where(b, hidden, scalar_like(b, scores, -INFINITY), scores);
    Value *weights = softmax(b, OP_Softmax, masked, 3);
    if (variant(b).form == FIRST_ONES || scores->dims[2] == scores->dims[3])
        return weights;
    return where(b, hidden, scalar_like(b, scores, 0), weights);
}

static void lower_attention(Builder *b, const Op *op)
{
    Value *query = of_rank(b, arg(b, op, "q"), 4);
    bool is_test = arg_bool(b, op, "is_test", false);
    if (arg_float(b, op, "dropout", 0) > 0 && !is_test)
        note_training_mode(b);
    if (has_arg(b, op, "cu_seqlens_q"))
        REFUSE(b, "sequences that are packed into one are not supported");
    double scale = arg_float(b, op, "scale", -1);
    Value *root = scale < 0 ? unary(b, OP_Sqrt, cast(b, size_of(b, query, 3), F32))
                            : scalar(b, F32, 1 / scale);
    root = cast(b, root, query->dtype);
    Value *keys = swap_axes(b, arg_heads(b, op, "k", query), 2, 3);
    Value *scores = matmul(b, divide(b, arg_heads(b, op, "q", query), root), keys);
    scores = scale_and_shift(b, scores, NULL, optional_arg(b, op, "attn_mask"), -1);
    Value *weights = arg_bool(b, op, "causal", false) ? causal_softmax(b, scores)
                                                      : softmax(b, OP_Softmax, scores, 3);
    result(b, op, 0, swap_axes(b, matmul(b, weights, arg_heads(b, op, "v", query)), 1, 2));
}

static void lower_causal_softmax(Builder *b, const Op *op)
{
    result(b, op, 0, causal_softmax(b, of_rank(b, arg(b, op, "x"), 4)));
}

static void lower_masked_softmax(Builder *b, const Op *op)
{
    Value *x = of_rank(b, arg(b, op, "x"), 4);
    result(b, op, 0, softmax(b, OP_Softmax, add(b, x, cast(b, arg(b, op, "mask"), x->dtype)), 3));
}

const Lowering attention_lowerings[] = {
    {lower_attention,
     .pir = "memory_efficient_attention(q, k, v, attn_mask, cu_seqlens_q, cu_seqlens_k, "
            "causal_diagonal, seqlen_k, dropout=dropout_p)",
     .legacy = "memory_efficient_attention(q=query, k=key, v=value, attn_mask=bias, "
               "dropout=dropout_p) output",
     .ignore = "max_seqlen_q max_seqlen_k", .variant.form = FIRST_ONES},
    {lower_causal_softmax, "fused_softmax_mask_upper_triangle(x)", .variant.form = FIRST_ONES},
    {lower_masked_softmax, "fused_softmax_mask(x, mask)"},
    {lower_attention, .pir = "flash_attn(q, k, v, fixed_seed_offset, attn_mask)",
     .legacy = "flash_attn() out", .ignore = "fixed_seed_offset return_softmax rng_name"},
    {0},
};
