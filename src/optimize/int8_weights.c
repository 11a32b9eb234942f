/* Stores the weights of layers as int8, with a step for each output channel. The layers still
 * compute in floats. */
#include <float.h>
#include <math.h>

#include "ir/contents.h"
#include "ir/levels.h"
#include "optimize/optimize.h"
#include "optimize/rules.h"

/* Smaller weights, and shorter channels, save little more than their steps and nodes take. */
enum { FEWEST_ELEMENTS = 512, SHORTEST_CHANNEL = 16, NO_WEIGHT = -1 };

static int channel_axis(const Node *node, int index)
{
    int rank = node->inputs.v[index]->rank;
    switch (node->op) {
    case OP_Conv:
    case OP_DeformConv: return index == 1 ? 0 : NO_WEIGHT;
    case OP_ConvTranspose: return index == 1 ? 1 : NO_WEIGHT;
    case OP_Gemm: return index == 1 ? !node_int(node, "transB", 0) : NO_WEIGHT;
    case OP_MatMul: return rank - 2 + index;
    case OP_GRU:
    case OP_LSTM:
    case OP_RNN: return index == 1 || index == 2 ? 1 : NO_WEIGHT;
    case OP_Gather: /* an embedding, and a weight that is too large to be transposed here */
    case OP_Transpose: return rank == 2 ? 0 : NO_WEIGHT;
    default: return NO_WEIGHT;
    }
}

/* Only what comes from the weights file has a name. Tables that lowerings make stay exact. */
static bool is_weight(const Value *value)
{
    return value && value->contents && value->name && is_float(value->dtype) && value->rank > 1 &&
           is_readable(value->contents) && element_count(value) >= FEWEST_ELEMENTS;
}

typedef struct {
    Value *levels; /* NULL for a weight that has to stay as it is */
    Value *step;
    int axis;
} Rounded;

static Rounded rounded_weight(Builder *b, Value *weight, int axis)
{
    weight = cast(b, weight, F32);
    if (!weight->contents)
        return (Rounded){0};
    int64_t channels = weight->dims[axis];
    const float *largest = bytes_of(b, channel_magnitudes(b, weight, axis));
    float *steps = NEW_ARRAY(b->ctx, float, channels);
    for (int64_t i = 0; i < channels; i++) {
        if (!isfinite(largest[i]))
            return (Rounded){0};
        steps[i] = largest[i] / INT8_MAX > FLT_MIN ? largest[i] / INT8_MAX : FLT_MIN;
    }
    Value *step = constant_of_bytes(b, F32, INTS(channels), steps);
    Value *quotients = divide(b, weight, along_axis(b, step, axis, weight->rank));
    Value *levels = cast(b, unary(b, OP_Round, quotients), I8);
    return (Rounded){levels->contents ? levels : NULL, step, axis};
}

static Values round_weights(Builder *b, const Node *node, void *data)
{
    Map *by_weight = data; /* so that a weight with two readers is stored once */
    Values inputs = NO_VALUES;
    for (int i = 0; i < node->inputs.n; i++) {
        Value *weight = node->inputs.v[i];
        int axis = is_weight(weight) ? channel_axis(node, i) : NO_WEIGHT;
        if (axis == NO_WEIGHT || element_count(weight) / weight->dims[axis] < SHORTEST_CHANNEL)
            continue;
        Rounded *rounded = map_get_at(by_weight, weight);
        if (!rounded) {
            rounded = NEW(b->ctx, Rounded);
            *rounded = rounded_weight(b, weight, axis);
            map_put_at(b->ctx, by_weight, weight, rounded);
        }
        if (!rounded->levels)
            continue;
        inputs = inputs.n ? inputs : clone_values(b, node->inputs);
        inputs.v[i] = cast(b, unpacked_at_load(b, rounded->levels, rounded->step, rounded->axis),
                           weight->dtype);
    }
    if (!inputs.n)
        return NO_VALUES;
    /* The node has its opset's form by now, so its types are copied and not inferred. */
    Values outputs = clone_values(b, node->outputs);
    for (int i = 0; i < outputs.n; i++)
        outputs.v[i] = new_value_like(b, outputs.v[i]);
    emit_given(b, node->op, inputs, node->attrs, outputs);
    return outputs;
}

void use_int8_weights(Builder *b, Graph *graph)
{
    rewrite_graph(b, graph, round_weights, &(Map){0});
    share_duplicates(b, graph);
}
