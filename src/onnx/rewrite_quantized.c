#include "onnx/rewrite.h"

const Rewrite quantized_rewrites[] = {{0}};
