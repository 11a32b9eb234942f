/* Passes that make a Graph smaller or faster, whatever the target. */
#ifndef P2O_OPTIMIZE_OPTIMIZE_H
#define P2O_OPTIMIZE_OPTIMIZE_H

#include "ir/model.h"
#include "ir/passes.h"

void simplify(Builder *b, Graph *graph);
/* The part of simplifying that needs no operator or dtype that was not there. */
void canonicalize(Builder *b, Graph *graph);
void use_half_precision(Builder *b, Model *model);
/* For a graph in its final form: it adds only Cast and Mul. */
void use_int8_weights(Builder *b, Graph *graph);
/* The nodes whose results float16 would ruin, although their operators can compute in it. */
Map find_precise_nodes(Builder *b, const Graph *graph);

#endif
