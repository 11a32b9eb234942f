/* Matrix NMS. The candidates of all lanes form one list, and a Loop compares a block of them at a
 * time with the better ones of their lanes. The whole matrix could take gigabytes. */
#include "ir/words/formulas.h"
#include "lower/detection/boxes.h"
#include "lower/detection/rows.h"
#include "lower/detection/suppress.h"

enum { BLOCK = 64 };

typedef struct {
    Value *planes;      /* [5, T] */
    Value *positions;   /* [T]: 0, 1, ... */
    Value *lane_starts; /* [T]: the position of the best candidate of the same lane */
    int end;
    bool gaussian;
    double sigma;
} Matrix;

/* What the loop carries, for each candidate so far. */
enum { WORST_OVERLAP, DECAY };

static Value *decay_terms(Builder *b, const Matrix *matrix, Value *overlap, Value *worst)
{
    if (!matrix->gaussian)
        return divide(b, number_minus(b, 1, overlap), number_minus(b, 1, worst));
    Value *gap = sub(b, squared(b, worst), squared(b, overlap));
    return unary(b, OP_Exp, times(b, gap, matrix->sigma));
}

/* Appends to `list` the extreme of each row: of `start`, and of the terms that count and pass
 * `beats`. As in Paddle, NaN beats nothing. */
static Value *append_extremes(Builder *b, Value *list, OnnxOp beats, double start, Value *terms,
                              Value *counts)
{
    Value *wins = logical_and(b, counts, with_number(b, beats, terms, start));
    Value *rivals = where(b, wins, terms, scalar_like(b, terms, start));
    OnnxOp extreme = beats == OP_Greater ? OP_ReduceMax : OP_ReduceMin;
    return concat(b, VALUES(list, reduce(b, extreme, rivals, INTS(1), false)), 0);
}

static Trip decay_block(Builder *b, Value *index, Values carried, const void *data)
{
    const Matrix *matrix = data;
    Value *start = times(b, index, BLOCK);
    Value *stop = plus(b, start, BLOCK);
    Value *first_rival = gather(b, matrix->lane_starts, start, 0);
    Value *rows = unsqueeze(b, slice_between(b, matrix->positions, 0, start, stop), INTS(1));
    Value *columns = slice_between(b, matrix->positions, 0, first_rival, stop);
    Value *in_earlier_lane = less(b, columns, gather(b, matrix->lane_starts, rows, 0));
    Value *is_better = binary(b, OP_Xor, less(b, columns, rows), in_earlier_lane);
    Value *overlap =
        overlap_of(b, gather(b, matrix->planes, rows, 1),
                   gather(b, matrix->planes, with_rank(b, columns, 2), 1), matrix->end);

    Value *worst = append_extremes(b, carried.v[WORST_OVERLAP], OP_Greater, 0, overlap, is_better);
    Value *terms = decay_terms(b, matrix, overlap, gather(b, worst, columns, 0));
    Value *decay = append_extremes(b, carried.v[DECAY], OP_Less, 1, terms, is_better);
    return (Trip){.carried = clone_values(b, VALUES(worst, decay))};
}

Selection decay_scores(Builder *b, Candidates candidates, bool gaussian, double sigma)
{
    Values best = ranked(b, candidates);
    Value *ranks = places_of(b, is_above(b, best.v[0], candidates.floor));
    Value *places = unranked(b, ranks, best.v[1]);
    Value *boxes = boxes_at(b, candidates.boxes, places);
    Value *count = size_of(b, places, 0);
    Value *positions = iota(b, count);
    Matrix matrix = {
        .planes = planes_of(b, boxes, candidates.end),
        .positions = positions,
        .lane_starts = sub(b, positions, pick(b, ranks, 1, 2)),
        .end = candidates.end,
        .gaussian = gaussian,
        .sigma = sigma,
    };
    Value *blocks = over(b, plus(b, count, BLOCK - 1), BLOCK);
    Value *none = float_vector(b, boxes->dtype, NO_FLOATS);
    Value *decay = loop(b, blocks, NULL, VALUES(none, none), decay_block, &matrix).v[DECAY];
    return (Selection){places, mul(b, decay, at_places(b, best.v[0], ranks))};
}
