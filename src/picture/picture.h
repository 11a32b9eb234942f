/* Preprocessing as nodes, so that a model takes a decoded picture: uint8 [N, H, W, 3], RGB. */
#ifndef P2O_PICTURE_PICTURE_H
#define P2O_PICTURE_PICTURE_H

#include "ir/builder.h"
#include "ir/model.h"

/* Puts the steps in front of the graph, and the picture in the place of all its inputs.
 * docs/preprocessing.md lists the steps and their settings. */
void add_preprocessing(Builder *b, Model *model, const P2oPair *steps, size_t count);

#endif
