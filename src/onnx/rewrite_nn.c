#include "onnx/rewrite.h"

const Rewrite nn_rewrites[] = {{0}};
