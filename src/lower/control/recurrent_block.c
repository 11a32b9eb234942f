/* `recurrent` runs a block for each step of its sequences. Up to Paddle 2.4, StaticRNN and
 * paddle.nn.RNN are exported so. */
#include "lower/control/paths.h"

typedef struct {
    const Region *body;
    Values firsts;
    Value *length;
    bool is_reversed;
} Recurrence;

static Passing passing_of(const Recurrence *r, int index)
{
    return r->body->arguments.v[index]->passing;
}

static Value *step_of(Builder *b, const Recurrence *r, Value *trip)
{
    return r->is_reversed ? sub(b, plus(b, r->length, -1), trip) : trip;
}

static Trip build_step(Builder *b, Value *index, Values carried, const void *data)
{
    const Recurrence *r = data;
    Values arguments = clone_values(b, r->firsts);
    for (int i = 0, next = 0; i < arguments.n; i++) {
        if (passing_of(r, i) == PASSING_CARRIED)
            arguments.v[i] = carried.v[next++];
        else if (passing_of(r, i) == PASSING_STEP)
            arguments.v[i] = gather(b, arguments.v[i], step_of(b, r, index), 0);
    }
    lower_region(b, r->body, arguments);
    Trip trip = {0};
    for (int i = 0; i < arguments.n; i++) {
        Value *next = tensor_value(b, r->body->results.v[1 + i]);
        if (passing_of(r, i) == PASSING_CARRIED)
            PUSH(b->ctx, trip.carried, next);
        else if (passing_of(r, i) == PASSING_STACKED)
            PUSH(b->ctx, trip.scanned, next);
    }
    return trip;
}

static void lower_recurrent(Builder *b, const Op *op)
{
    REQUIRE(b, op->flow == FLOW_LOOP, "it has no block");
    Value *length = size_of(b, tensor_value(b, op->inputs.v[0].vars.v[0]), 0);
    Recurrence r = {&op->regions.v[0], {0}, length, arg_bool(b, op, "reverse", false)};
    accept_all_arguments(b);
    Vars firsts = op->inputs.v[1].vars;
    Values carried = {0};
    for (int i = 0; i < firsts.n; i++) {
        PUSH(b->ctx, r.firsts, tensor_value(b, firsts.v[i]));
        if (passing_of(&r, i) == PASSING_CARRIED)
            PUSH(b->ctx, carried, r.firsts.v[i]);
    }

    Values finals = loop(b, length, NULL, carried, build_step, &r);
    for (int i = 0, next_carried = 0, next_stack = carried.n; i < firsts.n; i++) {
        const Var *out = op->outputs.v[0].vars.v[i];
        if (passing_of(&r, i) == PASSING_CARRIED) {
            bind_var(b, out, finals.v[next_carried++]);
        } else if (passing_of(&r, i) == PASSING_STACKED) {
            Value *steps = finals.v[next_stack++];
            bind_var(b, out,
                     r.is_reversed ? gather(b, steps, step_of(b, &r, iota(b, length)), 0) : steps);
        }
    }
}

static void lower_memory_helper(Builder *b, const Op *op)
{
    result(b, op, 0, arg(b, op, "x"));
}

const Lowering recurrent_block_lowerings[] = {
    {lower_recurrent, .legacy = "recurrent(inputs)"},
    {lower_memory_helper, .legacy = "rnn_memory_helper(x)", .ignore = "dtype"},
    {0},
};
