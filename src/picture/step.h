/* One step's settings, and the picture that it works on. */
#ifndef P2O_PICTURE_STEP_H
#define P2O_PICTURE_STEP_H

#include "ir/words/words.h"

/* The pairs from one whose key is "step" up to the next. A list repeats its key. */
typedef struct {
    Builder *b;
    const P2oPair *pairs;
    size_t count;
} Step;

/* Sizes are vectors of a height and a width. They are float64, since the toolkits compute theirs in
 * Python's floats, whose rounding decides between two sizes. */
typedef struct {
    Value *pixels;   /* float32 [N, C, H, W] */
    Value *original; /* as it was given */
    Value *resized;  /* after the last resizing */
    Value *factors;  /* of all resizing */
} Picture;

_Noreturn void reject_step(Step step, const char *key);
Strings step_texts(Step step, const char *key);
const char *step_text(Step step, const char *key); /* "" when absent */
Floats step_numbers(Step step, const char *key);
double step_number(Step step, const char *key); /* 0 when absent */
int64_t step_size(Step step, const char *key);  /* fails when absent */

Value *picture_sizes(Builder *b, Value *pixels);
Value *up_to_multiple(Builder *b, Value *sizes, int64_t multiple); /* of int64 sizes */
/* Rounds to the nearest of the levels 0 to 255. */
Value *as_bytes(Builder *b, Value *pixels);

void resize_to_size(Step step, Picture *picture);
void resize_by_scale(Step step, Picture *picture);
void resize_line(Step step, Picture *picture);

#endif
