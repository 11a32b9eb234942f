/* Running a node in another dtype than its own. */
#ifndef P2O_ONNX_KERNEL_TYPES_H
#define P2O_ONNX_KERNEL_TYPES_H

#include "ir/words.h"

/* The dtype that picks the node's kernel. */
DType kernel_type_of(const Node *node);
bool input_has_kernel_type(OnnxOp op, int index);
/* The node with casts around it, so that its kernel is that of `dtype`. */
Values emit_in_dtype(Builder *b, const Node *node, DType dtype);

#endif
