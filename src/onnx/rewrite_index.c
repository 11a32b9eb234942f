#include "onnx/rewrite.h"

const Rewrite index_rewrites[] = {{0}};
