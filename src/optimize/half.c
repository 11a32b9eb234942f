/* Half precision, chosen as mixed-precision training does. Layers with weights compute in float16,
 * and the operators that follow stay there while their operands are there. The rest, and whatever
 * is mixed with it, stays float32: sums, exponentials, and coordinates computed from sizes. */
#include <math.h>

#include "ir/contents.h"

#include "optimize/optimize.h"

static Value *half_of(const Value *value)
{
    const Node *widening = made_by(value, OP_Cast);
    return widening && widening->inputs.v[0]->dtype == F16 ? widening->inputs.v[0] : NULL;
}

/* A large weight is looked at only as it is written. */
static bool fits_half(Builder *b, const Value *constant, bool is_of_layer)
{
    int64_t count = element_count(constant);
    const float *numbers = count <= SMALL_TENSOR ? bytes_of(b, constant) : NULL;
    for (int i = 0; numbers && i < count; i++) {
        double size = fabsf(numbers[i]);
        if (count == 1 && size > 0 && size < 0x1p-14) /* an epsilon would vanish */
            return false;
        if (size > dtype_highest(F16) && isfinite(size)) {
            if (is_of_layer)
                diagnose(b->ctx, CODE_FP16_OVERFLOW,
                         "a weight has values beyond float16's 65504, so its layer stays float32");
            return false;
        }
    }
    return true;
}

static bool gains_from_half(Builder *b, const Node *node)
{
    HalfPolicy policy = operator_of(node->op)->half;
    bool is_layer = policy == HALF_LEADS ||
                    (node->op == OP_Gather && element_count(node->inputs.v[0]) > SMALL_TENSOR &&
                     node->inputs.v[0]->contents);
    if (!is_layer && policy != HALF_FOLLOWS)
        return false;
    if (node->op == OP_Mul &&
        node->inputs.v[0] == node->inputs.v[1]) /* a square overflows from 256 */
        return false;
    bool has_weight = false;
    bool has_half = false;
    bool has_single = false;
    for (int i = 0; i < node->inputs.n; i++) {
        const Value *input = node->inputs.v[i];
        if (!input || input->dtype != F32 || !is_typed_input(node->op, i))
            continue;
        if (input->contents && !fits_half(b, input, is_layer))
            return false;
        has_weight |= input->contents != NULL;
        has_half |= half_of(input) != NULL;
        has_single |= !input->contents && !half_of(input);
    }
    return (is_layer && has_weight) || (has_half && !has_single);
}

static Values halve(Builder *b, const Node *node, void *data)
{
    const Model *model = data;
    if (node->op == OP_Cast && node->outputs.v[0]->dtype == F16)
        return one_value(b, half_of(node->inputs.v[0]));
    if (computing_dtype(node) != F32 || map_get_at(&model->precise_origins, node->origin) ||
        !gains_from_half(b, node))
        return NO_VALUES;
    return emit_in_dtype(b, node, F16);
}

void use_half_precision(Builder *b, Model *model)
{
    rewrite_graph(b, &model->graph, halve, model);
}
