/* while. The type of a carried value may show only once the body is lowered: an empty array gets
 * items, or a placeholder a value. Then the first value takes on that type, and we start again. */
#include "lower/control/paths.h"

typedef struct {
    const Var *first_var;
    Value *first;
    ItemType items;  /* of an array, once known */
    bool is_coerced; /* `first` has taken on another type */
} Carried;

typedef struct {
    const Region *body;
    Carried *carried;
    int count;
    Graph *outer;
    bool *must_retry;
} Loop;

/* Until its type is known a value is not carried, and the body sees the first one. */
static int tensor_count(Builder *b, const Carried *carried)
{
    if (as_array(carried->first))
        return carried->items.dtype ? 2 : 0;
    return carried->is_coerced || !is_placeholder(b, carried->first);
}

static void push_tensors(Builder *b, Values *tensors, const Carried *carried, Value *value)
{
    int count = tensor_count(b, carried);
    if (count == 1)
        PUSH(b->ctx, *tensors, value);
    if (count == 2) {
        const Array *array = packed(b, as_array(value), carried->items);
        int64_t columns = 1 + carried->items.dims.n;
        PUSH(b->ctx, *tensors, with_relaxed_shape(b, array->elements, INTS(ANY_SIZE)));
        PUSH(b->ctx, *tensors, with_relaxed_shape(b, array->table, INTS(ANY_SIZE, columns)));
    }
}

static Values from_tensors(Builder *b, const Loop *state, Values tensors)
{
    Values values = {0};
    for (int i = 0, next = 0; i < state->count; i++) {
        const Carried *carried = &state->carried[i];
        int count = tensor_count(b, carried);
        Value *value = count ? tensors.v[next] : carried->first;
        if (count == 2)
            value = &array_of_parts(b, carried->items, value, tensors.v[next + 1])->handle;
        PUSH(b->ctx, values, value);
        next += count;
    }
    return values;
}

static bool widen_array(Builder *b, Carried *carried, Value *next)
{
    bool was_placeholder = is_placeholder(b, carried->first);
    if (was_placeholder)
        carried->first = &array_of_list(b, NO_VALUES)->handle;
    if (!as_array(carried->first) || !as_array(next))
        REFUSE(b, "a value is an array on one trip and a tensor on another");
    ItemType before = carried->items;
    carried->items = common_item_type(b, before, item_type(b, as_array(next)));
    return was_placeholder || before.dtype != carried->items.dtype ||
           !ints_equal(before.dims, carried->items.dims);
}

/* Fits the first value to what a trip gives, and tells whether that changed anything. */
static bool widen(Builder *b, Carried *carried, Value *next)
{
    if (as_array(carried->first) || as_array(next))
        return widen_array(b, carried, next);
    if (carried->is_coerced || is_placeholder(b, next))
        return false;
    bool differs = is_placeholder(b, carried->first) || !have_one_type(carried->first, next);
    if (!differs || !can_coerce(b, carried->first, next))
        return false;
    carried->first = coerce(b, carried->first_var, carried->first, next);
    return carried->is_coerced = true;
}

static Trip build_trip(Builder *b, Value *index, Values tensors, const void *data)
{
    (void)index;
    const Loop *state = data;
    Values results = lower_path(b, state->body, from_tensors(b, state, tensors));
    REQUIRE(b, !as_array(results.v[0]), "its condition is not a tensor");
    Value **next = results.v + 1;

    Graph *body = b->graph;
    b->graph = state->outer;
    for (int i = 0; i < state->count; i++)
        *state->must_retry |= widen(b, &state->carried[i], next[i]);
    b->graph = body;
    if (*state->must_retry)
        return (Trip){scalar(b, BOOL, false), tensors};

    Trip trip = {results.v[0]};
    for (int i = 0; i < state->count; i++) {
        const Carried *carried = &state->carried[i];
        if (tensor_count(b, carried) == 1 && !have_one_type(next[i], carried->first) &&
            can_coerce(b, next[i], carried->first))
            next[i] = coerce(b, state->body->results.v[1 + i], next[i], carried->first);
        push_tensors(b, &trip.carried, carried, next[i]);
    }
    return trip;
}

static Values lower_trips(Builder *b, const Op *op, Value *condition)
{
    Vars firsts = op->inputs.v[1].vars;
    bool must_retry;
    Loop state = {&op->regions.v[0], NEW_ARRAY(b->ctx, Carried, firsts.n), firsts.n, b->graph,
                  &must_retry};
    for (int i = 0; i < firsts.n; i++) {
        Value *first = passed_value(b, firsts.v[i]);
        if (!state.body->arguments.v[i]->is_read && is_stand_in(b, firsts.v[i], first))
            first = or_unwritten(b, firsts.v[i], NULL);
        state.carried[i] = (Carried){firsts.v[i], first};
        if (as_array(first))
            state.carried[i].items = item_type(b, as_array(first));
    }
    Values tensors;
    do {
        must_retry = false;
        tensors = NO_VALUES;
        for (int i = 0; i < state.count; i++)
            push_tensors(b, &tensors, &state.carried[i], state.carried[i].first);
        tensors = loop(b, NULL, condition, tensors, build_trip, &state);
    } while (must_retry);
    return from_tensors(b, &state, tensors);
}

/* Left open: a variable that is unset or the number 0 before a loop which makes no trip, or a
 * branch that is not taken. It is zeros, of the rank that it would have got. Why: Paddle gives an
 * unset tensor or a marker, and Paddle 2 saves the 0 as it saves that marker. */
static void lower_while(Builder *b, const Op *op)
{
    REQUIRE(b, op->flow == FLOW_LOOP, "it has no block");
    accept_all_arguments(b);
    Value *condition = tensor_value(b, op->inputs.v[0].vars.v[0]);
    Vars outputs = op->outputs.v[0].vars;
    int64_t runs = true;
    known_int(b, condition, &runs);
    Values finals = runs ? lower_trips(b, op, condition) : NO_VALUES;
    for (int i = 0; i < outputs.n; i++)
        bind_var(b, outputs.v[i], runs ? finals.v[i] : passed_value(b, op->inputs.v[1].vars.v[i]));
}

const Lowering loop_lowerings[] = {
    {lower_while, .pir = "while(cond)", .legacy = "while(condition)"},
    {0},
};
