/* What passes over a whole graph are made of. Each takes in the subgraphs too. */
#ifndef P2O_IR_PASSES_H
#define P2O_IR_PASSES_H

#include "ir/words/words.h"

/* Gives the values that replace the node's outputs, or none to keep the node. */
typedef Values (*Rule)(Builder *b, const Node *node, void *data);

/* Offers each node to the rule, in order, and in turn the nodes that the rule emits. A value's
 * `uses` tells whether a rewrite pays; it may be off, so no rewrite may need it to be right. Tells
 * whether anything changed. */
bool rewrite_graph(Builder *b, Graph *graph, Rule rule, void *data);
Values one_value(Builder *b, Value *value); /* none for NULL */
/* A node like `node` but for its inputs, with the types that follow from them. */
Values emit_like(Builder *b, const Node *node, Values inputs);

/* The same node, computing in another dtype between casts. */
Values emit_in_dtype(Builder *b, const Node *node, DType dtype);

/* Puts each value's `replacement`, where it has one, in its place. */
void resolve(Values values);
/* Also sets `uses`. */
void remove_dead_nodes(Builder *b, Graph *graph);

/* Fails unless every value is made before it is read, once, and in a graph that the reader sees. */
void verify_graph(Builder *b, const Graph *graph, const char *after_pass);
const char *graph_text(Builder *b, const Graph *graph);

#endif
