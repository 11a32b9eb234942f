/* Weights stay in their file through folding, and come out right wherever a read starts. */
#include "base/half.h"
#include "expect.h"
#include "write/segments.h"

static const uint64_t far_offset = ((uint64_t)5 << 30) + 3;
static const P2oFile file = {"weights", (uint64_t)16 << 30, 7};

static float weight_at(int64_t index)
{
    return (float)(index % 1021) / 8;
}

static bool read_weights(void *user, int id, uint64_t offset, void *buffer, size_t size)
{
    *(uint64_t *)user += size;
    for (size_t i = 0; i < size / sizeof(float); i++) {
        float number = weight_at((int64_t)((offset - far_offset) / sizeof(float) + i));
        memcpy((char *)buffer + i * sizeof(float), &number, sizeof number);
    }
    return id == file.id;
}

static Value *weight(Builder *b, Ints dims)
{
    b->ctx->host = (P2oHost){read_weights, NULL, NEW(b->ctx, uint64_t)};
    return constant_in_file(b, F32, dims, &file, far_offset);
}

static void a_huge_weight_is_scaled_and_halved_as_it_is_read(Builder *b)
{
    const int64_t row = (int64_t)1 << 29;
    Value *scale = float_tensor(b, F32, INTS(3, 1), FLOATS(2, -1, 0.5));
    Value *half = cast(b, mul(b, weight(b, INTS(3, row)), scale), F16);
    EXPECT(half->contents && !b->graph->nodes.n && !*(uint64_t *)b->ctx->host.user);

    Output output = {0};
    output_bytes(b->ctx, &output, "abc", 3);
    output_contents(b->ctx, &output, half->contents);
    EXPECT(output.size == 3 + 6 * (uint64_t)row && output.segments.n == 1);

    enum { COUNT = 50000 };
    int64_t first = 2 * row - COUNT / 2;
    uint16_t *halves = NEW_ARRAY(b->ctx, uint16_t, COUNT);
    read_output(b, &output, 3 + 2 * first, (char *)halves, 5);
    read_output(b, &output, 3 + 2 * first + 5, (char *)halves + 5, 2 * COUNT - 5);
    for (int64_t i = first; i < first + COUNT; i++)
        EXPECT(halves[i - first] == float16_from_float(weight_at(i) * (i < 2 * row ? -1 : 0.5F)));
    EXPECT(b->ctx->arena.total < 2 << 20);
}

static void rows_are_reordered_without_reading(Builder *b)
{
    Value *whole = weight(b, INTS(4, 5000));
    Values gates = split_evenly(b, whole, 0, 4);
    Value *swapped = concat(b, VALUES(gates.v[3], gates.v[0]), 0);
    EXPECT(gates.v[3]->contents->kind == IN_FILE && !*(uint64_t *)b->ctx->host.user);
    float pair[2];
    read_contents(b, swapped->contents, 4999, 2, pair);
    EXPECT(pair[0] == weight_at(19999) && pair[1] == weight_at(0));
    EXPECT(cast(b, whole, F16) == cast(b, whole, F16));
}

static void weights_that_are_not_at_hand_do_not_fold(Builder *b)
{
    Value *linked = constant_in_file(b, F32, INTS(2, 3), NULL, 24);
    EXPECT(reshape_to(b, linked, INTS(6))->contents == linked->contents);
    EXPECT(!times(b, linked, 2)->contents && !swap_axes(b, linked, 0, 1)->contents);
}

int main(void)
{
    run_test(a_huge_weight_is_scaled_and_halved_as_it_is_read, NULL);
    run_test(rows_are_reordered_without_reading, NULL);
    run_test(weights_that_are_not_at_hand_do_not_fold, NULL);
    return 0;
}
