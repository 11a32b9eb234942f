/* Operators that few inference models have. */
#ifndef P2O_LOWER_EXTRA_H
#define P2O_LOWER_EXTRA_H

#include "ir/formulas.h"
#include "ir/indexing.h"
#include "lower/lowering.h"

extern const Lowering counting_lowerings[];
extern const Lowering layer_lowerings[];
extern const Lowering loss_lowerings[];
extern const Lowering scan_lowerings[];

#endif
