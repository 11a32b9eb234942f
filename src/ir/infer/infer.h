/* The types of a node's outputs, from its inputs. There is a rule for each family of operators. */
#ifndef P2O_IR_INFER_INFER_H
#define P2O_IR_INFER_INFER_H

#include "ir/constants.h"

void infer(Builder *b, Node *node);
bool can_infer(OnnxOp op);

// NOLINTBEGIN(readability-redundant-declaration): rules are shared
#define OPERATOR(name, since, rule, ...) void infer_##rule(Builder *b, Node *node);
#include "ir/operators.def"
// NOLINTEND(readability-redundant-declaration)

/* What the rules share */

typedef LIST(Element) Elements;

/* What is known of each element of an integer or bool tensor. Empty when it has too many, or an
 * unknown number. */
Elements elements_of(Builder *b, const Value *value);
/* The same for a vector whose length decides a rank, and so must be known. */
Elements sizes_in(Builder *b, const Value *vector);
Element element_of_dim(Dim dim);
/* A new symbol for an element that is not known. Fails for a negative number. */
Dim dim_of_element(Builder *b, Element element);

/* Where a slice starts on an axis of that size, and how many elements it takes. */
typedef struct {
    int64_t start;
    int64_t count;
} Span;
Span slice_span(int64_t size, int64_t start, int64_t end, int64_t step);

Value *needed_input(Builder *b, const Node *node, int index);
void set_output(Builder *b, Node *node, int index, DType dtype, Ints dims);
/* Reads the attribute `axis`, and stores it back non-negative. */
int settle_axis(Builder *b, Node *node, int64_t fallback, int rank);
/* For two sizes that the operator needs to be equal: the one that says more. */
Dim agreed_dim(Builder *b, const Node *node, Dim first, Dim second);
Ints broadcast_dims(Builder *b, const Node *node, Ints first, Ints second);
_Noreturn void reject_operands(Builder *b, const Node *node);

#endif
