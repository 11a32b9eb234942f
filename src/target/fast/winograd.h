#ifndef P2O_TARGET_FAST_WINOGRAD_H
#define P2O_TARGET_FAST_WINOGRAD_H

#include "ir/passes.h"

/* The result of a Conv from fewer multiplications, or NULL where that would not pay on a CPU. */
Value *by_winograd(Builder *b, const Node *conv);

#endif
