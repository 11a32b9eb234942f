#include "picture/step.h"

#include <math.h>
#include <stdlib.h>

#include "base/diagnostics.h"
#include "base/text.h"

enum { LARGEST_SIDE = 1 << 15 };

_Noreturn void reject_step(Step step, const char *key)
{
    reject_option(step.b->ctx, "preprocess", NULL, "the preprocessing step %s has no valid %s",
                  step.pairs[0].value, key);
}

Strings step_texts(Step step, const char *key)
{
    Strings texts = {0};
    for (size_t i = 0; i < step.count; i++)
        if (same_text(step.pairs[i].key, key))
            PUSH(step.b->ctx, texts, step.pairs[i].value);
    return texts;
}

const char *step_text(Step step, const char *key)
{
    Strings texts = step_texts(step, key);
    return texts.n ? texts.v[0] : "";
}

Floats step_numbers(Step step, const char *key)
{
    Strings texts = step_texts(step, key);
    Floats numbers = {0};
    for (int i = 0; i < texts.n; i++) {
        char *end;
        double number = strtod(texts.v[i], &end);
        if (*end || !isfinite(number))
            reject_step(step, key);
        PUSH(step.b->ctx, numbers, number);
    }
    return numbers;
}

double step_number(Step step, const char *key)
{
    Floats numbers = step_numbers(step, key);
    return numbers.n ? numbers.v[0] : 0;
}

int64_t step_size(Step step, const char *key)
{
    double size = step_number(step, key);
    if (size < 1 || size > LARGEST_SIDE)
        reject_step(step, key);
    return (int64_t)size;
}

Value *picture_sizes(Builder *b, Value *pixels)
{
    return cast(b, sizes_of(b, pixels, 2, 4), F64);
}

Value *up_to_multiple(Builder *b, Value *sizes, int64_t multiple)
{
    return times(b, over(b, plus(b, sizes, (double)multiple - 1), (double)multiple),
                 (double)multiple);
}

Value *as_bytes(Builder *b, Value *pixels)
{
    Value *inside = clip(b, pixels, scalar(b, F32, 0), scalar(b, F32, 255));
    return unary(b, OP_Floor, plus(b, inside, 0.5));
}
