/* The recurrent layers of Paddle 1.x. Their input has been through a linear layer already, and has
 * a block of columns for each gate. */
#include "ir/passes.h"
#include "lower/sequence/sequence.h"

enum { IDENTITY, SIGMOID, TANH, RELU }; /* as gru_unit numbers them */
static const OnnxOp activations[] = {OP_Identity, OP_Sigmoid, OP_Tanh, OP_Relu};

typedef struct {
    Value *x;         /* [steps, gates * size] */
    Value *bias;      /* [gates * size] */
    Value *weight;    /* [size, gates * size] */
    Value *peepholes; /* LSTM: [3 * size] for the input, forget and output gates; may be NULL */
    int64_t size;
    OnnxOp gate, candidate, cell; /* the activations */
    bool is_lstm;
    bool is_reverse;
    bool update_keeps; /* GRU: the update gate weighs the old state, as in ONNX, not the new one */
} Layer;

static OnnxOp activation_of(Builder *b, const Op *op, const char *name, int fallback)
{
    int64_t number = fallback;
    const Attribute *attribute = arg_attribute(b, op, name);
    if (attribute && attribute->kind == ATTRIBUTE_STRINGS)
        number = arg_choice(b, op, name, "identity|sigmoid|tanh|relu");
    else if (attribute)
        number = arg_int(b, op, name, fallback);
    REQUIRE(b, number >= 0 && number < COUNT_OF(activations), "%s is not an activation", name);
    return activations[number];
}

static Layer layer_of(Builder *b, const Op *op, Value *x, int gates)
{
    Layer layer = {of_rank(b, x, 2), optional_arg(b, op, "bias"),
                   of_rank(b, arg(b, op, "weight"), 2)};
    layer.size = static_dim(b, layer.weight, 0);
    REQUIRE(b, layer.size > 0 && layer.weight->dims[1] == gates * layer.size,
            "the weight does not fit the gates");
    layer.bias = layer.bias ? as_vector(b, layer.bias)
                            : full(b, VECTOR(b, gates * layer.size), scalar_like(b, x, 0));
    layer.gate = activation_of(b, op, "gate_activation", SIGMOID);
    layer.candidate = activation_of(b, op, "activation", TANH);
    layer.is_reverse = arg_bool(b, op, "is_reverse", false);
    return layer;
}

/* In memory, the weight of the two gates comes whole before that of the candidate. */
static Layer gru_of(Builder *b, const Op *op, Value *x)
{
    Layer layer = layer_of(b, op, x, 3);
    int64_t size = layer.size;
    Values parts = split(b, as_vector(b, layer.weight), 0, VECTOR(b, 2 * size * size, size * size));
    layer.weight = concat(b,
                          VALUES(reshape_to(b, parts.v[0], INTS(size, 2 * size)),
                                 reshape_to(b, parts.v[1], INTS(size, size))),
                          1);
    layer.update_keeps = arg_bool(b, op, "origin_mode", false);
    return layer;
}

/* One step */

/* Gives the new state, the reset old one, and the three gates. */
static Values gru_step(Builder *b, const Layer *layer, Value *x, Value *hidden)
{
    Value *widths = VECTOR(b, 2 * layer->size, layer->size);
    Values inputs = split(b, add(b, x, layer->bias), 1, widths);
    Values weights = split(b, layer->weight, 1, widths);
    Value *both = unary(b, layer->gate, add(b, inputs.v[0], matmul(b, hidden, weights.v[0])));
    Values gates = split_evenly(b, both, 1, 2);
    Value *reset = mul(b, gates.v[1], hidden);
    Value *candidate =
        unary(b, layer->candidate, add(b, inputs.v[1], matmul(b, reset, weights.v[1])));
    Value *from = layer->update_keeps ? candidate : hidden;
    Value *to = layer->update_keeps ? hidden : candidate;
    Value *next = add(b, from, mul(b, gates.v[0], sub(b, to, from)));
    return clone_values(b, VALUES(next, reset, concat(b, VALUES(both, candidate), 1)));
}

static Value *lstm_gate(Builder *b, const Layer *layer, Values sums, int gate, Value *cell)
{
    Value *sum = sums.v[1 + gate];
    if (layer->peepholes)
        sum = add(b, sum, mul(b, cell, split_evenly(b, layer->peepholes, 0, 3).v[gate]));
    return unary(b, layer->gate, sum);
}

/* The columns are the candidate, then the input, forget and output gates. */
static Values lstm_step(Builder *b, const Layer *layer, Value *x, Value *hidden, Value *cell)
{
    Value *sum = add(b, add(b, x, layer->bias), matmul(b, hidden, layer->weight));
    Values sums = split_evenly(b, sum, 1, 4);
    Value *taken =
        mul(b, unary(b, layer->candidate, sums.v[0]), lstm_gate(b, layer, sums, 0, cell));
    cell = add(b, taken, mul(b, cell, lstm_gate(b, layer, sums, 1, cell)));
    hidden = mul(b, lstm_gate(b, layer, sums, 2, cell), unary(b, layer->cell, cell));
    return clone_values(b, VALUES(hidden, cell));
}

/* A whole sequence, by a loop: for what ONNX's own layers cannot give */

static Trip take_step(Builder *b, Value *index, Values states, const void *data)
{
    const Layer *layer = data;
    Value *x = gather(b, layer->x, as_vector(b, index), 0);
    Values next = layer->is_lstm ? lstm_step(b, layer, x, states.v[0], states.v[1])
                                 : one_value(b, gru_step(b, layer, x, states.v[0]).v[0]);
    return (Trip){.carried = next, .scanned = next};
}

static void run_by_loop(Builder *b, const Op *op, Layer layer, Values states)
{
    for (int i = 0; i < states.n; i++)
        if (!states.v[i])
            states.v[i] = full(b, VECTOR(b, 1, layer.size), scalar_like(b, layer.x, 0));
    if (layer.is_reverse)
        layer.x = reversed_rows(b, layer.x);
    Values outputs = loop(b, size_of(b, layer.x, 0), NULL, states, take_step, &layer);
    for (int i = 0; i < states.n; i++) {
        Value *rows = reshape_to(b, outputs.v[states.n + i], INTS(-1, layer.size));
        result(b, op, i, layer.is_reverse ? reversed_rows(b, rows) : rows);
    }
}

/* A whole sequence, by one node */

/* From a row for each of Paddle's columns to ONNX's gates, for one direction. */
static Value *onnx_rows(Builder *b, const Layer *layer, Value *rows)
{
    if (layer->is_lstm) {
        rows = reorder_gates(b, rows, INTS(1, 3, 2, 0));
    } else if (!layer->update_keeps) {
        /* 1 - sigmoid(x) is sigmoid(-x). */
        Values parts = split(b, rows, 0, VECTOR(b, layer->size, 2 * layer->size));
        rows = concat(b, VALUES(times(b, parts.v[0], -1), parts.v[1]), 0);
    }
    return unsqueeze(b, rows, INTS(0));
}

/* ONNX wants a weight for the input. Takes over the linear layer before, or gives the identity. */
static Value *take_input_weight(Builder *b, Layer *layer)
{
    Value *width = size_of(b, layer->weight, 1);
    const Node *sum = made_by(layer->x, OP_Add);
    if (sum && input_of(sum, 1)->contents && same_shape(input_of(sum, 1), layer->bias) &&
        same_shape(input_of(sum, 0), layer->x)) {
        layer->bias = add(b, layer->bias, input_of(sum, 1));
        layer->x = input_of(sum, 0);
    }
    const Node *product = made_by(layer->x, OP_MatMul);
    if (product && input_of(product, 1)->contents && input_of(product, 1)->rank == 2) {
        layer->x = input_of(product, 0);
        return swap_axes(b, input_of(product, 1), 0, 1);
    }
    return cast(b, with_number(b, OP_Equal, diagonal_numbers(b, width, width), 0), layer->x->dtype);
}

static Value *run_by_node(Builder *b, Layer layer, Values states)
{
    Value *input_weight = onnx_rows(b, &layer, take_input_weight(b, &layer));
    Value *bias = onnx_rows(b, &layer, layer.bias);
    Values inputs =
        VALUES(unsqueeze(b, layer.x, INTS(1)), input_weight,
               onnx_rows(b, &layer, swap_axes(b, layer.weight, 0, 1)),
               concat(b, VALUES(bias, full_like(b, bias, 0)), 1), NULL, NULL, NULL, NULL);
    for (int i = 0; i < states.n; i++)
        inputs.v[5 + i] = states.v[i] ? reshape_to(b, states.v[i], INTS(1, 1, layer.size)) : NULL;
    if (layer.peepholes)
        inputs.v[7] = with_rank(b, reorder_gates(b, layer.peepholes, INTS(0, 2, 1)), 2);
    const char *names[] = {operator_name(layer.gate), operator_name(layer.candidate),
                           operator_name(layer.cell)};
    Attrs attrs = ATTRS(attr_int("hidden_size", layer.size),
                        attr_string("direction", layer.is_reverse ? "reverse" : "forward"),
                        attr_strings("activations", (Strings){names, 2 + layer.is_lstm}));
    return squeeze(b, emit(b, layer.is_lstm ? OP_LSTM : OP_GRU, inputs, attrs), INTS(1, 2));
}

static void run_layer(Builder *b, const Op *op, Layer layer, Values states)
{
    /* ONNX's LSTM gives the cell of the last step only. */
    bool fits = layer.is_lstm ? layer.cell != OP_Identity && !wants_result(b, op, 1)
                              : layer.update_keeps || layer.gate == OP_Sigmoid;
    if (fits && layer.gate != OP_Identity && layer.candidate != OP_Identity)
        result(b, op, 0, run_by_node(b, layer, states));
    else
        run_by_loop(b, op, layer, states);
}

/* The bias may end in the weights of the peepholes. */
static void lower_lstm(Builder *b, const Op *op)
{
    Layer layer = layer_of(b, op, arg_sequence(b, op, "input"), 4);
    layer.is_lstm = true;
    layer.cell = activation_of(b, op, "cell_activation", TANH);
    if (arg_bool(b, op, "use_peepholes", true)) {
        Values parts = split(b, layer.bias, 0, VECTOR(b, 4 * layer.size, 3 * layer.size));
        layer.bias = parts.v[0];
        layer.peepholes = parts.v[1];
    }
    run_layer(b, op, layer, VALUES(optional_arg(b, op, "h0"), optional_arg(b, op, "c0")));
}

static void lower_gru(Builder *b, const Op *op)
{
    Layer layer = gru_of(b, op, arg_sequence(b, op, "input"));
    layer.cell = OP_Identity;
    run_layer(b, op, layer, VALUES(optional_arg(b, op, "h0")));
}

static void lower_gru_unit(Builder *b, const Op *op)
{
    Layer layer = gru_of(b, op, arg(b, op, "input"));
    Values outputs = gru_step(b, &layer, layer.x, arg(b, op, "hidden_prev"));
    for (int i = 0; i < outputs.n; i++)
        result(b, op, i, outputs.v[i]);
}

const Lowering lod_recurrent_lowerings[] = {
    {lower_lstm,
     .legacy = "lstm(input, weight, bias, activation=candidate_activation) Hidden Cell"},
    {lower_gru, .legacy = "gru(input, weight, bias) Hidden"},
    {lower_gru_unit,
     .legacy = "gru_unit(input, hidden_prev, weight, bias) Hidden ResetHiddenPrev Gate"},
    {0},
};
