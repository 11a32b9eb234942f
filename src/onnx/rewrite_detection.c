#include "onnx/rewrite.h"

const Rewrite detection_rewrites[] = {{0}};
