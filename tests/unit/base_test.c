#include <math.h>

#include "base/half.h"
#include "expect.h"

static void halves_round_trip_and_round_to_even(Builder *b)
{
    (void)b;
    for (uint32_t bits = 0; bits < 0x7C00; bits++) {
        float number = float_from_float16((uint16_t)bits);
        EXPECT(float16_from_float(number) == bits);
        EXPECT(float16_from_float(-number) == (bits | 0x8000));
        float next = bits == 0x7BFF ? 65536 : float_from_float16((uint16_t)(bits + 1));
        float between = (number + next) / 2;
        EXPECT(float16_from_float(between) == bits + (bits & 1));
        EXPECT(float16_from_float(nextafterf(between, 0)) == bits);
        EXPECT(float16_from_float(nextafterf(between, INFINITY)) == bits + 1);
    }
    EXPECT(float_from_float16(1) == 0x1p-24F);
    EXPECT(float_from_float16(0x7BFF) == 65504);
    EXPECT(isinf(float_from_float16(float16_from_float(1e30F))));
    EXPECT(isnan(float_from_float16(float16_from_float(NAN))));
    EXPECT(float_from_bfloat16(bfloat16_from_float(1 + 0x1p-8F)) == 1);
    EXPECT(float_from_bfloat16(bfloat16_from_float(1 + 0x3p-8F)) == 1 + 0x1p-6F);
}

static void maps_keep_every_key(Builder *b)
{
    Map map = {0};
    int *numbers = NEW_ARRAY(b->ctx, int, 5000);
    for (int i = 0; i < 5000; i++)
        map_put(b->ctx, &map, format_text(b->ctx, "conv2d_%d.w_0", i), &numbers[i]);
    map_put(b->ctx, &map, "", b);
    for (int i = 0; i < 5000; i++)
        EXPECT(map_get(&map, format_text(b->ctx, "conv2d_%d.w_0", i)) == &numbers[i]);
    EXPECT(map_get(&map, "") == b);
    EXPECT(!map_get(&map, "conv2d_5000.w_0"));
}

static void text_is_formatted_as_by_printf(Builder *b)
{
    char expected[32];
    const unsigned numbers[] = {0, 9, 10, UINT32_MAX};
    for (int i = 0; i < COUNT_OF(numbers); i++) {
        snprintf(expected, sizeof expected, "conv2d_%u", numbers[i]);
        EXPECT(same_text(numbered_name(b->ctx, "conv2d", "_", numbers[i]), expected));
    }
    EXPECT(same_text(format_text(b->ctx, "%d%% of %.1f", 5, 0.25), "5% of 0.2"));
}

static void json_is_valid_for_any_bytes(Builder *b)
{
    Text json = {b->ctx};
    json_open(&json, NULL, '{');
    json_string(&json, "a\"", "\x1b[ \\ \xE4\xB8\xAD \xC0\x80 \xED\xA0\x80 \xE4[");
    json_float(&json, "b", -INFINITY);
    json_int(&json, "c", INT64_MIN);
    json_close(&json, '}');
    EXPECT(same_text(json.v, "{\"a\\u0022\":\"\\u001b[ \\u005c \xE4\xB8\xAD ?\? ?\?? ?[\","
                             "\"b\":\"-Infinity\",\"c\":-9223372036854775808}"));
}

static void equal_diagnostics_are_counted_by_operator(Builder *b)
{
    Origin origins[] = {{"gap", .position = 1}, {"gap", .position = 2}};
    for (int i = 0; i < 4; i++) {
        b->ctx->origin = &origins[i % 2];
        diagnose(b->ctx, CODE_UNSUPPORTED_OPERATOR, "no");
    }
    EXPECT(diagnostic_count(b->ctx) == 1 && origins[1].blocked);
    EXPECT(strstr(diagnostics_text(b->ctx), "\"place\":\"operator 1\",\"count\":2"));
    b->ctx->origin = NULL;
    keep_diagnostics(b->ctx, 0);
}

static void allocate_too_much(Builder *b)
{
    allocate(b->ctx, (int64_t)1 << 40, 8);
}

int main(void)
{
    run_test(halves_round_trip_and_round_to_even, NULL);
    run_test(maps_keep_every_key, NULL);
    run_test(text_is_formatted_as_by_printf, NULL);
    run_test(json_is_valid_for_any_bytes, NULL);
    run_test(equal_diagnostics_are_counted_by_operator, NULL);
    run_test(allocate_too_much, "out-of-memory");
    return 0;
}
