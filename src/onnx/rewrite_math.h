/* The rewrites that `math_rewrites` lists from other files. */
#ifndef P2O_ONNX_REWRITE_MATH_H
#define P2O_ONNX_REWRITE_MATH_H

#include "ir/formulas.h"
#include "onnx/rewrite.h"

/* A real function that the opset lacks, or that has no float64 kernel, from simpler ones. */
Values rewrite_function(Builder *b, const Node *node, int opset);

Values rewrite_einsum(Builder *b, const Node *node, int opset);
Values rewrite_dft(Builder *b, const Node *node, int opset);

#endif
