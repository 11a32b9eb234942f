/* Paddle's two ways to thin out overlapping boxes.
 * Both take boxes [B, M, 4] and scores [B, C, M], and treat each of the B x C lanes on its own. */
#ifndef P2O_LOWER_DETECTION_SUPPRESS_H
#define P2O_LOWER_DETECTION_SUPPRESS_H

#include "lower/lowering.h"

typedef struct {
    Value *boxes;
    Value *scores;
    int end;       /* as in boxes.h */
    double floor;  /* a candidate's score is above it */
    int64_t limit; /* on the candidates of a lane, the best first; negative for none */
} Candidates;

/* Each lane's candidates, the best first: their scores and their boxes' indices, both [B, C, K].
 * Shorter lanes are filled up with scores of `floor`. */
Values ranked(Builder *b, Candidates candidates);

typedef struct {
    Candidates candidates;
    double threshold;      /* a box that overlaps a kept one by more is dropped */
    double eta;            /* below 1, it scales a threshold above 0.5 after each kept box */
    int64_t survivors;     /* a limit on what a lane keeps; negative for none */
    bool is_cut_per_image; /* the caller keeps only the best `survivors` of each image's lanes */
} Greedy;

/* [S, 3]: the place in `scores` of each survivor, by lane and then by descending score. */
Value *suppress_greedily(Builder *b, const Greedy *greedy);

typedef struct {
    Value *places; /* [S, 3], in the same order */
    Value *scores; /* [S] */
} Selection;

/* Matrix NMS: every candidate, with its score lowered for overlapping better ones. */
Selection decay_scores(Builder *b, Candidates candidates, bool gaussian, double sigma);

/* The same as `suppress_greedily` but by ONNX's rule, under which a flipped box overlaps nothing.
 */
Value *onnx_suppression(Builder *b, Candidates candidates, double threshold, int64_t survivors);
Value *boxes_at(Builder *b, Value *boxes, Value *places);
/* Turns places in the result of `ranked` into places in the scores. */
Value *unranked(Builder *b, Value *places, Value *indices);

#endif
