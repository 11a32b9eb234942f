#include "ir/infer/infer.h"

void infer_given(Builder *b, Node *node)
{
    fail(b->ctx, CODE_INTERNAL_ERROR, "%s needs its result types given", operator_name(node->op));
}

static void (*const rules[])(Builder *, Node *) = {
    infer_given,
#define OPERATOR(name, since, rule, ...) infer_##rule,
#include "ir/operators.def"
};

void infer(Builder *b, Node *node)
{
    rules[node->op](b, node);
}

bool can_infer(OnnxOp op)
{
    return rules[op] != infer_given;
}
