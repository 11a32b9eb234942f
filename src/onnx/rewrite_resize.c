#include "onnx/rewrite.h"

const Rewrite resize_rewrites[] = {{0}};
