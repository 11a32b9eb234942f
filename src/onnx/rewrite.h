/* Rewrites of the ONNX operators, and uses of them, that an opset lacks. */
#ifndef P2O_ONNX_REWRITE_H
#define P2O_ONNX_REWRITE_H

#include "base/text.h"
#include "ir/passes.h"

/* Legalizing offers each node to every row for its operator, until one gives values for its
 * outputs. The nodes that a rewrite emits are offered in turn, so it may use any operator, and must
 * not give back the use it was called for. A row that has nothing to do, or cannot help, gives no
 * values.
 *
 * Afterwards legalizing itself casts around dtypes that have no kernel, turns constant inputs into
 * attributes, makes axes non-negative and drops attributes that have their default value. A node
 * that the opset still lacks is reported with the lowest opset that would do. */
typedef struct {
    OnnxOp op;
    int below; /* the row applies to opsets under this one */
    Values (*rewrite)(Builder *b, const Node *node, int opset);
} Rewrite;

enum { EVERY_OPSET = P2O_MAX_OPSET + 1 };

/* Whether ONNX defines, and ONNX Runtime has a kernel for, the operator on that dtype. */
bool has_kernel(OnnxOp op, DType dtype, int opset);

/* Each ends in a zeroed row. */
extern const Rewrite math_rewrites[];
extern const Rewrite shape_rewrites[];
extern const Rewrite index_rewrites[];
extern const Rewrite nn_rewrites[];
extern const Rewrite resize_rewrites[];
extern const Rewrite detection_rewrites[];
extern const Rewrite quantized_rewrites[];

#endif
