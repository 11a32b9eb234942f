#include "onnx/onnx.h"
void simplify(Builder *b, Graph *graph)
{
    (void)b;
    (void)graph;
}
void tidy(Builder *b, Graph *graph)
{
    (void)b;
    (void)graph;
}
void use_half_precision(Builder *b, Graph *graph)
{
    (void)b;
    (void)graph;
}
