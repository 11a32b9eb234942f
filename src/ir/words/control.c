/* The words for branches and loops. */
#include "ir/words/unroll.h"

/* ONNX has no assertion, but an index out of range is an error. */
Value *guarded(Builder *b, Value *x, Value *condition)
{
    if (is_all(b, condition, 1))
        return x;
    return gather(b, unsqueeze(b, x, INTS(0)), cast(b, logical_not(b, condition), I64), 0);
}

/* The sizes that hold for both. The others are ANY_SIZE. */
static Ints common_dims(Builder *b, const Value *first, const Value *second)
{
    if (first->dtype != second->dtype || first->rank != second->rank)
        REFUSE(b, "a value is %s on one path and %s on another, and ONNX needs one type",
               type_text(b->ctx, first), type_text(b->ctx, second));
    Ints dims = ints_copy(b->ctx, dims_of(first));
    for (int i = 0; i < dims.n; i++)
        if (first->dims[i] != second->dims[i])
            dims.v[i] = ANY_SIZE;
    return dims;
}

Values branch(Builder *b, Value *condition, Branch build, const void *data)
{
    int64_t known;
    condition = as_condition(b, condition);
    if (known_int(b, condition, &known))
        return clone_values(b, build(b, known, data));

    Graph *outer = b->graph;
    Graph *sides = NEW_ARRAY(b->ctx, Graph, 2);
    int unroll_limit = b->unroll_limit;
    b->unroll_limit = 0; /* a target that needs it drops such a branch, or refuses it */
    for (int i = 0; i < 2; i++) {
        b->graph = &sides[i];
        sides[i].outputs = clone_values(b, build(b, i == 0, data));
    }
    b->graph = outer;
    b->unroll_limit = unroll_limit;
    REQUIRE(b, sides[0].outputs.n == sides[1].outputs.n, "the branches differ in their results");

    Values outputs = {0};
    for (int i = 0; i < sides[0].outputs.n; i++) {
        const Value *first = sides[0].outputs.v[i];
        PUSH(b->ctx, outputs,
             new_value(b, first->dtype, common_dims(b, first, sides[1].outputs.v[i])));
    }
    if (outputs.n)
        emit_given(
            b, OP_If, VALUES(condition),
            ATTRS(attr_graph("then_branch", &sides[0]), attr_graph("else_branch", &sides[1])),
            outputs);
    return outputs;
}

/* Builds the body for carried values of these sizes. Where a trip changes one, opens that size and
 * gives NULL, for another try. */
static Graph *try_body(Builder *b, Values carried, Ints *sizes, LoopBody build, const void *data)
{
    Graph *outer = b->graph;
    Graph *body = b->graph = NEW(b->ctx, Graph);
    PUSH(b->ctx, body->inputs, new_value(b, I64, NO_INTS));
    PUSH(b->ctx, body->inputs, new_value(b, BOOL, NO_INTS));
    for (int i = 0; i < carried.n; i++)
        PUSH(b->ctx, body->inputs, new_value(b, carried.v[i]->dtype, sizes[i]));
    Value **arguments = body->inputs.v + 2;

    Trip trip = build(b, body->inputs.v[0], clone_values(b, (Values){arguments, carried.n}), data);
    REQUIRE(b, trip.carried.n == carried.n, "a loop's body gives %d values for %d", trip.carried.n,
            carried.n);
    PUSH(b->ctx, body->outputs, trip.go_on ? as_condition(b, trip.go_on) : body->inputs.v[1]);
    b->graph = outer;

    bool is_stable = true;
    for (int i = 0; i < carried.n; i++) {
        Ints dims = common_dims(b, arguments[i], trip.carried.v[i]);
        for (int d = 0; d < dims.n; d++)
            if (sizes[i].v[d] == ANY_SIZE)
                dims.v[d] = ANY_SIZE;
        is_stable &= ints_equal(dims, sizes[i]);
        sizes[i] = dims;
        PUSH(b->ctx, body->outputs, trip.carried.v[i]);
    }
    for (int i = 0; i < trip.scanned.n; i++)
        PUSH(b->ctx, body->outputs, trip.scanned.v[i]);
    return is_stable ? body : NULL;
}

/* How many trips there are, where only a count limits them. */
static Dim trip_count(Builder *b, const Value *trips, const Graph *body)
{
    int64_t count;
    if (!trips || body->outputs.v[0] != body->inputs.v[1])
        return ANY_SIZE;
    if (known_int(b, trips, &count))
        return max_int(count, 0);
    return trips->elements ? trips->elements[0].value : ANY_SIZE;
}

Values loop(Builder *b, Value *trips, Value *condition, Values carried, LoopBody build,
            const void *data)
{
    trips = trips ? cast(b, as_scalar(b, trips), I64) : NULL;
    condition = condition ? as_condition(b, condition) : NULL;
    Value *starts = condition ? condition : scalar(b, BOOL, true);
    Values flat = b->unroll_limit ? unrolled(b, trips, starts, carried, build, data) : NO_VALUES;
    if (flat.n)
        return flat;

    Ints *sizes = NEW_ARRAY(b->ctx, Ints, carried.n);
    for (int i = 0; i < carried.n; i++)
        sizes[i] = dims_of(carried.v[i]);
    Graph *body = NULL;
    while (!body)
        body = try_body(b, carried, sizes, build, data);

    Values inputs = {0};
    Values outputs = {0};
    PUSH(b->ctx, inputs, trips);
    PUSH(b->ctx, inputs, starts);
    for (int i = 0; i < carried.n; i++) {
        PUSH(b->ctx, inputs, carried.v[i]);
        PUSH(b->ctx, outputs, new_value(b, carried.v[i]->dtype, sizes[i]));
    }
    for (int i = 1 + carried.n; i < body->outputs.n; i++) {
        const Value *item = body->outputs.v[i];
        Ints dims = ints_joined(b->ctx, INTS(condition ? ANY_SIZE : trip_count(b, trips, body)),
                                dims_of(item));
        for (int d = 1; d < dims.n; d++) /* with no trips, a runtime makes unknown sizes 0 */
            dims.v[d] = is_known(dims.v[d]) ? dims.v[d] : ANY_SIZE;
        PUSH(b->ctx, outputs, new_value(b, item->dtype, dims));
    }
    if (outputs.n)
        emit_given(b, OP_Loop, inputs, ATTRS(attr_graph("body", body)), outputs);
    return outputs;
}
