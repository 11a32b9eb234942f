#ifndef P2O_TARGET_FINAL_SQUEEZE_H
#define P2O_TARGET_FINAL_SQUEEZE_H

#include "ir/words/words.h"

/* Paddle's squeeze keeps a named axis whose size is not 1, where ONNX's fails. A Graph has fixed
 * ranks, so only an output can follow Paddle, once no pass is left to rely on its rank. Such
 * outputs end networks that slide over an image of any size. */
void loosen_final_squeezes(Builder *b, Graph *graph, int opset);

#endif
