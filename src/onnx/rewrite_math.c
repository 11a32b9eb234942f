#include "onnx/rewrite.h"

const Rewrite math_rewrites[] = {{0}};
