/* Shortens the arithmetic on shapes. Paddle picks a shape apart one int32 at a time and joins the
 * pieces again; here each run of pieces becomes one Gather from the int64 shape. */
#include "optimize/rules.h"

/* The int64 sizes that `value` is a narrowed copy of, or NULL. */
static Value *before_narrowing(const Value *value)
{
    const Node *narrowing = made_by(value, OP_Cast);
    Value *wide = narrowing ? narrowing->inputs.v[0] : NULL;
    return wide && wide->is_size && wide->dtype == I64 && value->dtype == I32 ? wide : NULL;
}

/* Computing in int64 moves the cast to the end, where it meets its inverse. */
static Value *postpone_narrowing(Builder *b, const Node *node)
{
    const Value *out = node->outputs.v[0];
    if (!out->is_size || out->dtype != I32 || node->op == OP_Cast || !can_infer(node->op))
        return NULL;
    Values inputs = clone_values(b, node->inputs);
    bool has_narrowing = false;
    for (int i = 0; i < inputs.n; i++) {
        Value *input = inputs.v[i];
        if (!input || input->dtype != I32)
            continue;
        inputs.v[i] = input->contents ? cast(b, input, I64) : before_narrowing(input);
        if (!inputs.v[i])
            return NULL;
        has_narrowing |= !input->contents;
    }
    return has_narrowing ? cast(b, emit_like(b, node, inputs).v[0], I32) : NULL;
}

/* Some elements of a vector of sizes. */
typedef struct {
    Value *vector;
    Ints positions;
} Picks;

static Picks whole_vector(Builder *b, Value *vector)
{
    return (Picks){vector, ints_range(b->ctx, 0, (int)vector->dims[0])};
}

static bool is_short_vector(const Value *value)
{
    return value->rank == 1 && is_known(value->dims[0]) && value->dims[0] <= 64;
}

/* What a Gather or Slice with constant arguments picks from a vector of sizes. */
static bool picks_of(Builder *b, const Node *node, Picks *picks)
{
    if (!node || (node->op != OP_Gather && node->op != OP_Slice) || !node->outputs.v[0]->is_size ||
        !is_short_vector(node->inputs.v[0]) || node->outputs.v[0]->rank > 1)
        return false;
    Picks all = whole_vector(b, node->inputs.v[0]);
    Values inputs = clone_values(b, node->inputs);
    inputs.v[0] = int_vector(b, all.positions);
    picks->vector = all.vector;
    return has_constant_inputs(&(Node){.inputs = inputs}) &&
           known_ints(b, emit_like(b, node, inputs).v[0], &picks->positions);
}

static Value *picked(Builder *b, Picks picks, int rank)
{
    if (rank && ints_equal(picks.positions, whole_vector(b, picks.vector).positions))
        return picks.vector;
    Ints dims = rank ? INTS(picks.positions.n) : NO_INTS;
    return gather(b, picks.vector, int_tensor(b, I64, dims, picks.positions), 0);
}

/* Picks from the one part of a Concat that has them all. */
static bool pick_from_part(const Node *joined, Picks *picks)
{
    int64_t start = 0;
    for (int i = 0; i < joined->inputs.n; start += joined->inputs.v[i++]->dims[0]) {
        int inside = 0;
        for (int p = 0; p < picks->positions.n; p++)
            inside += picks->positions.v[p] >= start &&
                      picks->positions.v[p] < start + joined->inputs.v[i]->dims[0];
        if (inside == picks->positions.n) {
            picks->vector = joined->inputs.v[i];
            for (int p = 0; p < inside; p++)
                picks->positions.v[p] -= start;
            return true;
        }
    }
    return false;
}

static Value *shorten_picks(Builder *b, const Node *node)
{
    Picks picks;
    Picks earlier;
    if (!picks_of(b, node, &picks))
        return NULL;
    const Node *joined = made_by(picks.vector, OP_Concat);
    const Node *lifted = made_by(picks.vector, OP_Unsqueeze);
    int rank = node->outputs.v[0]->rank;
    if (lifted && !rank)
        return lifted->inputs.v[0];
    if (picks_of(b, picks.vector->producer, &earlier)) {
        picks.vector = earlier.vector;
        for (int i = 0; i < picks.positions.n; i++)
            picks.positions.v[i] = earlier.positions.v[picks.positions.v[i]];
    } else if (!(joined && pick_from_part(joined, &picks)) && node->op == OP_Gather) {
        return NULL;
    }
    return picked(b, picks, rank);
}

/* Picks a scalar or a vector in the first place, instead of making one of the other. */
static Value *reshape_picks(Builder *b, const Node *node)
{
    const Value *x = node->inputs.v[0];
    int rank = node->outputs.v[0]->rank;
    Picks picks;
    if (rank > 1 || !x->is_size)
        return NULL;
    if (picks_of(b, x->producer, &picks))
        return picked(b, picks, rank);
    Value *constant;
    Value *operand = x->uses == 1 ? beside_constant(x->producer, &constant) : NULL;
    if (!operand || operand->uses != 1 || !picks_of(b, operand->producer, &picks) ||
        element_count(x) != 1)
        return NULL;
    return binary(b, x->producer->op, picked(b, picks, rank), as_scalar(b, constant));
}

/* Two neighbours in a Concat as one value, or NULL. */
static Value *joined_pair(Builder *b, Value *first, Value *second)
{
    Picks left;
    Picks right;
    if (first->contents && second->contents) {
        Value *both = concat(b, VALUES(first, second), 0);
        return both->contents ? both : NULL;
    }
    if (!picks_of(b, first->producer, &left) || !picks_of(b, second->producer, &right) ||
        left.vector != right.vector)
        return NULL;
    left.positions = ints_joined(b->ctx, left.positions, right.positions);
    return picked(b, left, 1);
}

static Value *join_neighbours(Builder *b, const Node *node)
{
    if (!is_short_vector(node->outputs.v[0]))
        return NULL;
    Values parts = {0};
    for (int i = 0; i < node->inputs.n; i++) {
        Value *pair = parts.n ? joined_pair(b, parts.v[parts.n - 1], node->inputs.v[i]) : NULL;
        parts.n -= pair != NULL;
        PUSH(b->ctx, parts, pair ? pair : node->inputs.v[i]);
    }
    return parts.n < node->inputs.n ? concat(b, parts, 0) : NULL;
}

/* In a Reshape's shape, 0 stands for a size that stays. */
static Value *spare_sizes(Builder *b, const Node *node)
{
    Value *x = node->inputs.v[0];
    const Value *out = node->outputs.v[0];
    const Node *joined = only_made_by(node->inputs.v[1], OP_Concat);
    if (!joined || node_int(node, "allowzero", 0))
        return NULL;
    Values parts = clone_values(b, joined->inputs);
    bool has_changed = false;
    for (int i = 0, axis = 0; i < parts.n; axis += (int)parts.v[i++]->dims[0]) {
        int end = axis + (int)parts.v[i]->dims[0];
        if (!parts.v[i]->contents && parts.v[i]->uses == 1 && end <= x->rank &&
            ints_equal(ints_part(dims_of(x), axis, end), ints_part(dims_of(out), axis, end))) {
            parts.v[i] = repeated(b, 0, end - axis);
            has_changed = true;
        }
    }
    return has_changed ? reshape(b, x, concat(b, parts, 0)) : NULL;
}

Value *simplify_sizes(Builder *b, const Node *node)
{
    Value *value = postpone_narrowing(b, node);
    if (!value)
        value = shorten_picks(b, node);
    if (!value && only_reshapes(node))
        value = reshape_picks(b, node);
    if (!value && node->op == OP_Concat)
        value = join_neighbours(b, node);
    if (!value && node->op == OP_Reshape)
        value = spare_sizes(b, node);
    return value;
}
