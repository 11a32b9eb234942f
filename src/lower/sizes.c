#include "lower/sizes.h"

#include "base/limits.h"

int length_of(Builder *b, Value *vector)
{
    int64_t length = static_dim(b, vector, 0);
    REQUIRE(b, length <= 2 * (int64_t)MAX_RANK, "a list of sizes is too long");
    return (int)length;
}

Value *or_else(Builder *b, Value *sizes, Value *fallback)
{
    if (!may_be_below(b, sizes, 0))
        return sizes;
    /* One by one, so that what is known of each stays known. */
    Values items = {0};
    for (int i = 0; i < length_of(b, sizes); i++) {
        Value *item = item_of(b, sizes, i);
        if (may_be_below(b, item, 0)) {
            Value *other = fallback->rank ? item_of(b, fallback, i) : fallback;
            item = item->contents ? other : from_start(b, item, plus(b, other, 1));
        }
        PUSH(b->ctx, items, item);
    }
    return join_sizes(b, items);
}

Values broadcast_all(Builder *b, Values values)
{
    REQUIRE(b, values.n > 0, "the list of tensors is empty");
    Value *widest = values.v[0];
    for (int i = 1; i < values.n; i++)
        if (!same_shape(widest, values.v[i]))
            widest = expand(b, widest, shape_of(b, values.v[i]));
    Values expanded = {0};
    PUSH(b->ctx, expanded, widest);
    for (int i = 1; i < values.n; i++) {
        Value *x = values.v[i];
        PUSH(b->ctx, expanded, same_shape(x, widest) ? x : expand(b, x, shape_of(b, widest)));
    }
    return expanded;
}

Value *with_exact_rank(Builder *b, Value *x, int rank)
{
    if (x->rank > rank)
        return squeeze(b, x, ints_range(b->ctx, 0, x->rank - rank));
    return with_rank(b, x, rank);
}

Value *nonzero(Builder *b, Value *x)
{
    return unary(b, OP_NonZero, cast(b, x->rank ? x : as_vector(b, x), BOOL));
}

Value *count_before(Builder *b, Value *sorted, Value *values, bool counts_equal)
{
    Value *row = sorted->rank > 1 ? unsqueeze(b, sorted, INTS(-2)) : sorted;
    Value *column = unsqueeze(b, values, INTS(-1));
    Value *before = counts_equal ? less_equal(b, row, column) : less(b, row, column);
    return reduce(b, OP_ReduceSum, cast(b, before, I32), INTS(-1), false);
}
