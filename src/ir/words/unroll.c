#include "ir/words/unroll.h"

Value *as_condition(Builder *b, Value *value)
{
    return cast(b, as_scalar(b, value), BOOL);
}

bool any_is_sized_by_data(const Builder *b, Values values)
{
    for (int i = 0; i < values.n; i++)
        for (int axis = 0; values.v[i] && axis < values.v[i]->rank; axis++)
            if (!follows_from_inputs(b, values.v[i]->dims[axis]))
                return true;
    return false;
}

/* A decoder goes on while `i < limit and not finished`, of which only the first part folds. */
static bool is_false(Builder *b, const Value *condition, int depth)
{
    enum { DEEPEST = 8 };
    const Node *node = condition->producer;
    if (!node || depth > DEEPEST)
        return is_all(b, condition, 0);
    if (node->op == OP_And && is_false(b, node->inputs.v[1], depth + 1))
        return true;
    return (node->op == OP_And || node->op == OP_Cast || only_reshapes(node)) &&
           is_false(b, node->inputs.v[0], depth + 1);
}

/* Where the data ends the loop, the later trips are still computed, and their results ignored. */
static bool keep_if_running(Builder *b, Value *is_running, Values next, Values kept)
{
    for (int i = 0; i < kept.n; i++) {
        bool is_sure = is_running->contents || next.v[i] == kept.v[i];
        if (!is_sure && (next.v[i]->dtype != kept.v[i]->dtype || !same_shape(next.v[i], kept.v[i])))
            return false;
        kept.v[i] = is_sure ? next.v[i] : where(b, is_running, next.v[i], kept.v[i]);
    }
    return true;
}

static Values all_trips(Builder *b, int64_t count, Value *is_running, Values carried,
                        LoopBody build, const void *data)
{
    Values kept = clone_values(b, carried);
    Values *scans = NULL;
    int scan_count = 0;
    for (int64_t index = 0; index < count && !is_false(b, is_running, 0); index++) {
        if (max_int(index, b->graph->nodes.n) >= b->unroll_limit)
            return NO_VALUES;
        Trip trip = build(b, int_scalar(b, index), clone_values(b, carried), data);
        if (trip.carried.n != kept.n || (trip.scanned.n && !is_running->contents) ||
            !keep_if_running(b, is_running, trip.carried, kept))
            return NO_VALUES;
        scan_count = trip.scanned.n;
        scans = scans ? scans : NEW_ARRAY(b->ctx, Values, scan_count);
        for (int i = 0; i < scan_count; i++)
            PUSH(b->ctx, scans[i], trip.scanned.v[i]);
        carried = trip.carried;
        Value *go_on = trip.go_on ? as_condition(b, trip.go_on) : scalar(b, BOOL, true);
        if (is_running->contents || is_false(b, go_on, 0))
            is_running = go_on;
        else if (!go_on->contents)
            is_running = logical_and(b, is_running, go_on);
    }
    for (int i = 0; i < scan_count; i++)
        PUSH(b->ctx, kept, stack(b, scans[i], 0));
    return kept;
}

Values unrolled(Builder *b, Value *trips, Value *condition, Values carried, LoopBody build,
                const void *data)
{
    int64_t count = INT64_MAX;
    /* Without a trip, nothing tells what the loop would have scanned. */
    if ((trips && !known_int(b, trips, &count)) || count < 1 || is_false(b, condition, 0) ||
        any_is_sized_by_data(b, carried))
        return NO_VALUES;
    Graph *outer = b->graph;
    Graph flat = {0};
    b->graph = &flat;
    Values results = all_trips(b, count, condition, carried, build, data);
    b->graph = outer;
    for (int i = 0; results.n && i < flat.nodes.n; i++)
        PUSH(b->ctx, outer->nodes, flat.nodes.v[i]);
    /* Each further try could cost as much, and one inside another loop on each of its trips. */
    if (!results.n && flat.nodes.n >= b->unroll_limit)
        b->unroll_limit = 0;
    return results;
}
