/* A graph, with the names that its users see. */
#ifndef P2O_IR_MODEL_H
#define P2O_IR_MODEL_H

#include "base/map.h"
#include "ir/graph.h"

typedef struct {
    Dim dim;
    const char *name;
} NamedDim;

typedef struct {
    Graph graph;
    Strings names; /* of the inputs, then of the outputs; all different */
    LIST(NamedDim) named_dims;
    bool hides_inner_sizes; /* only inputs and outputs name their dynamic sizes */
    Pairs metadata;
    Map precise_origins; /* the Paddle operators whose results half precision would ruin */
    int opset;           /* 0 until it is fitted to a target */
} Model;

#endif
