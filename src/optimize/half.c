/* Half precision, chosen as mixed-precision training does. Layers with weights compute in float16,
 * and the operators that follow stay there while their operands are there. The rest, and whatever
 * is mixed with it, stays float32: sums, exponentials, and coordinates computed from sizes. */
#include <math.h>

#include "ir/contents.h"
#include "ir/fold/kernels.h"
#include "optimize/optimize.h"

static Value *half_of(const Value *value)
{
    const Node *widening = made_by(value, OP_Cast);
    return widening && widening->inputs.v[0]->dtype == F16 ? widening->inputs.v[0] : NULL;
}

typedef struct {
    const Model *model;
    Map precise_nodes;
    Map magnitudes; /* by constant, since one may have many readers */
    float *piece;
} Halving;

static double largest_magnitude_in(Builder *b, Halving *halving, const Value *constant)
{
    enum { PIECE = 1 << 16 };
    const Contents *contents = constant->contents;
    float *largest = map_get_at(&halving->magnitudes, contents);
    if (largest)
        return *largest;
    largest = NEW(b->ctx, float);
    map_put_at(b->ctx, &halving->magnitudes, contents, largest);
    if (!halving->piece)
        halving->piece = NEW_ARRAY(b->ctx, float, PIECE);
    for (int64_t done = 0; done < contents->count && is_readable(contents); done += PIECE) {
        int count = (int)min_int(PIECE, contents->count - done);
        read_contents(b, contents, done, count, halving->piece);
        *largest = fmaxf(*largest, largest_finite_magnitude(halving->piece, count));
    }
    return *largest;
}

/* Under 2^-14, float16 loses digits and an epsilon vanishes. A bias that small does not count. */
static bool fits_half(Builder *b, Halving *halving, const Node *node, int index, bool is_layer)
{
    double largest = largest_magnitude_in(b, halving, node->inputs.v[index]);
    if (largest > dtype_highest(F16) && is_layer)
        diagnose(b->ctx, CODE_FP16_OVERFLOW,
                 "a weight has values beyond float16's 65504, so its layer stays float32");
    bool is_tiny = largest > 0 && largest < 0x1p-14 && !(is_layer && index > 1);
    return largest <= dtype_highest(F16) && !is_tiny;
}

static bool gains_from_half(Builder *b, Halving *halving, const Node *node)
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

        if (made_by(input, OP_DequantizeLinear) && is_layer) /* it would change later roundings */
            return false;
        has_weight |= input->contents != NULL;
        has_half |= half_of(input) != NULL;
        has_single |= !input->contents && !half_of(input);
    }
    bool gains = (is_layer && has_weight) || (has_half && !has_single);
    for (int i = 0; i < node->inputs.n && gains; i++) {
        const Value *input = node->inputs.v[i];
        if (input && input->contents && input->dtype == F32 && is_typed_input(node->op, i))
            gains = fits_half(b, halving, node, i, is_layer);
    }
    return gains;
}

static Values halve(Builder *b, const Node *node, void *data)
{
    Halving *halving = data;
    if (node->op == OP_Cast && node->outputs.v[0]->dtype == F16)
        return one_value(b, half_of(node->inputs.v[0]));
    if (computing_dtype(node) != F32 ||
        map_get_at(&halving->model->precise_origins, node->origin) ||
        map_get_at(&halving->precise_nodes, node) || !gains_from_half(b, halving, node))
        return NO_VALUES;
    return emit_in_dtype(b, node, F16);
}

void use_half_precision(Builder *b, Model *model)
{
    Halving halving = {model, find_precise_nodes(b, &model->graph)};
    rewrite_graph(b, &model->graph, halve, &halving);
}
