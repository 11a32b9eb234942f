/* From a Program to a Graph. */
#ifndef P2O_LOWER_LOWER_H
#define P2O_LOWER_LOWER_H

#include "ir/builder.h"
#include "ir/model.h"
#include "paddle/program.h"

/* Lists every operator that cannot be lowered before it fails. `replacements` has the program of
 * each of the options' replacements, in order. */
Model *lower_program(Builder *b, const Program *program, const Program *const *replacements,
                     const P2oOptions *options);

#endif
