#include "onnx/rewrite.h"

const Rewrite shape_rewrites[] = {{0}};
