/* The recurrent layers of Paddle 2 and 3: an ONNX node for each layer. */
#include "lower/sequence/sequence.h"

#define MODES "RNN_TANH|RNN_RELU|LSTM|GRU"
enum { TANH, RELU, LSTM, GRU };

typedef struct {
    int mode;
    int directions;
    int cell_count; /* layers times directions */
    /* An input and a hidden weight for each cell; then, unless there are none, two biases for each.
     */
    Values weights;
    Value *lengths; /* may be NULL */
} Network;

/* Paddle's gates are input, forget, cell, output; or reset, update, candidate. */
static Value *onnx_gates(Builder *b, const Network *net, int index)
{
    Value *weight = net->weights.v[index];
    if (net->mode == LSTM)
        return reorder_gates(b, weight, INTS(0, 3, 1, 2));
    return net->mode == GRU ? reorder_gates(b, weight, INTS(1, 0, 2)) : weight;
}

/* Joins `count` weights from `first` on, and stacks those of the other direction on them. */
static Value *layer_weight(Builder *b, const Network *net, int first, int count)
{
    Values directions = {0};
    for (int direction = 0; direction < net->directions; direction++) {
        Values parts = {0};
        for (int i = 0; i < count; i++)
            PUSH(b->ctx, parts, onnx_gates(b, net, first + 2 * direction + i));
        PUSH(b->ctx, directions, concat(b, parts, 0));
    }
    return stack(b, directions, 0);
}

static bool is_zeros(Builder *b, const Value *x)
{
    if (made_by(x, OP_Cast) || made_by(x, OP_Expand))
        return is_zeros(b, input_of(x->producer, 0));
    if (!made_by(x, OP_ConstantOfShape))
        return is_all(b, x, 0);
    const Attr *fill = find_attr(x->producer, "value");
    return !fill || is_all(b, fill->tensor, 0);
}

/* Gives the layer's output, then its last states. */
static Values run_layer(Builder *b, const Network *net, int first_cell, Value *x, Values states)
{
    int first = 2 * first_cell;
    bool has_biases = net->weights.n == 4 * net->cell_count;
    Values inputs = {0};
    PUSH(b->ctx, inputs, x);
    PUSH(b->ctx, inputs, layer_weight(b, net, first, 1));
    PUSH(b->ctx, inputs, of_rank(b, layer_weight(b, net, first + 1, 1), 3));
    PUSH(b->ctx, inputs, has_biases ? layer_weight(b, net, 2 * net->cell_count + first, 2) : NULL);
    PUSH(b->ctx, inputs, net->lengths);
    for (int i = 0; i < states.n; i++) {
        Value *own = slice_axis(b, states.v[i], 0, first_cell, first_cell + net->directions);
        PUSH(b->ctx, inputs, is_zeros(b, states.v[i]) ? NULL : own);
    }

    Attrs attrs = {0};
    const char *relu[] = {"Relu", "Relu"};
    PUSH(b->ctx, attrs, attr_int("hidden_size", static_dim(b, inputs.v[2], 2)));
    if (net->directions == 2)
        PUSH(b->ctx, attrs, attr_string("direction", "bidirectional"));
    if (net->mode == GRU)
        PUSH(b->ctx, attrs, attr_int("linear_before_reset", 1));
    if (net->mode == RELU)
        PUSH(b->ctx, attrs, attr_strings("activations", (Strings){relu, net->directions}));
    OnnxOp op = net->mode == LSTM ? OP_LSTM : net->mode == GRU ? OP_GRU : OP_RNN;
    Values outputs = emit_many(b, op, inputs, attrs, 1 + states.n);

    /* ONNX has the directions before the batch; Paddle joins them on the last axis. */
    Value *y = outputs.v[0];
    outputs.v[0] =
        net->directions == 1 ? squeeze(b, y, INTS(1)) : merge_axes(b, swap_axes(b, y, 1, 2), 2, 4);
    return outputs;
}

/* An empty sequence keeps its first state, where ONNX Runtime gives zeros. */
static Value *last_state(Builder *b, const Network *net, Values layers, Value *first)
{
    Value *state = concat(b, layers, 0);
    if (!net->lengths || is_zeros(b, first))
        return state;
    return where(b, unsqueeze(b, cast(b, net->lengths, BOOL), INTS(1)), state, first);
}

static void lower_rnn(Builder *b, const Op *op)
{
    Value *x = of_rank(b, arg(b, op, "x"), 3);
    Values states = arg_list(b, op, "pre_state");
    Value *lengths = optional_arg(b, op, "sequence_length");
    Network net = {.mode = arg_choice(b, op, "mode", MODES)};
    net.directions = 1 + arg_bool(b, op, "is_bidirec", false);
    net.weights = arg_list(b, op, "weight_list");
    net.lengths = lengths ? cast(b, as_vector(b, lengths), I32) : NULL;
    net.cell_count =
        (int)max_int(0, min_int(arg_int(b, op, "num_layers", 1), net.weights.n)) * net.directions;
    REQUIRE(b,
            net.cell_count &&
                (net.weights.n == 2 * net.cell_count || net.weights.n == 4 * net.cell_count) &&
                states.n == 1 + (net.mode == LSTM),
            "the weights or the states do not fit the layers");

    Values layers[2] = {{0}};
    for (int cell = 0; cell < net.cell_count; cell += net.directions) {
        Values outputs = run_layer(b, &net, cell, x, states);
        x = outputs.v[0];
        for (int i = 0; i < states.n; i++)
            PUSH(b->ctx, layers[i], outputs.v[1 + i]);
    }
    Values last = {0};
    for (int i = 0; i < states.n; i++)
        PUSH(b->ctx, last, last_state(b, &net, layers[i], states.v[i]));
    result(b, op, 0, x);
    result_list(b, op, 2, last);
}

const Lowering rnn_lowerings[] = {
    {lower_rnn, .pir = "rnn(x, pre_state, weight_list, sequence_length, dropout_state_in)",
     .legacy = "rnn(x=Input, pre_state, weight_list, sequence_length) Out _ State",
     .ignore = "dropout_state_in dropout_prob seed input_size hidden_size"},
    {0},
};
