/* The tables of lowerings. A family is a NULL-terminated list of tables that end in a zeroed row.
 */
#ifndef P2O_LOWER_FAMILIES_H
#define P2O_LOWER_FAMILIES_H

#include "lower/lowering.h"

extern const Lowering *const control_family[];
extern const Lowering *const detection_family[];
extern const Lowering *const extra_family[];
extern const Lowering *const math_family[];
extern const Lowering *const nn_family[];
extern const Lowering *const quantized_family[];
extern const Lowering *const sequence_family[];
extern const Lowering *const shape_family[];

/* Lowers an operator that the options keep as a custom node or replace, and tells whether it is
 * one. `replacements` has the program of each of the options' replacements, in order. */
bool lower_as_user_asks(Builder *b, const Op *op, const Program *const *replacements);

#endif
