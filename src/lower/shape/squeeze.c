/* Paddle squeezes an axis only if its size is 1, so a dynamic size decides a rank. A graph has
 * fixed ranks: inside the model such a squeeze goes the usual way and checks that, but on its way
 * to an output it is put off until the end, where the rank may be open. So it is on its way into a
 * window of a tensor, whose rank is known. */
#include "ir/passes.h"
#include "lower/lowerer.h"
#include "lower/sizes.h"

typedef struct OpenSqueeze {
    Value *result; /* as the rest of the model sees it */
    Value *source; /* with the dynamic axes that may go */
    Ints sizes;    /* at which each of its axes goes: 1, or -1 for never */
    Origin *origin;
} OpenSqueeze;

/* Our size for the axis, or else the one that the file declares. Negative when neither is known. */
static Dim expected_dim(const Var *var, const Value *x, int axis)
{
    bool is_declared = var && var->has_shape && var->dims.n == x->rank;
    return is_known(x->dims[axis]) || !is_declared ? x->dims[axis] : var->dims.v[axis];
}

static void lower_squeeze(Builder *b, const Op *op)
{
    Value *x = arg(b, op, "x");
    const Var *var = arg_var(b, op, "x");
    Ints named = arg_axes(b, op, "axis", x);
    Ints ones = {0};
    Ints open = {0};
    Ints sizes = {0};
    for (int axis = 0; axis < x->rank; axis++) {
        Dim dim = named.n && ints_find(named, axis) < 0 ? 0 : expected_dim(var, x, axis);
        if (dim == 1)
            PUSH(b->ctx, ones, axis);
        else
            PUSH(b->ctx, sizes, is_known(dim) ? -1 : 1);
        if (!is_known(dim))
            PUSH(b->ctx, open, axis);
    }
    if (!open.n) {
        result(b, op, 0, squeeze(b, x, ones));
        return;
    }
    Value *source = squeeze(b, x, ones);
    Value *y = named.n ? squeeze(b, x, ints_joined(b->ctx, ones, open)) : source;
    for (int i = 0; i < open.n && !named.n; i++)
        y = guarded(b, y, logical_not(b, with_number(b, OP_Equal, size_of(b, x, open.v[i]), 1)));
    PUSH(b->ctx, lowerer_of(b)->open_squeezes, ((OpenSqueeze){y, source, sizes, op->origin}));
    result(b, op, 0, y);
}

/* How many of the last axes the node works along, or -1 if other axes matter to it too. */
static int trailing_axes(const Node *node)
{
    const Value *x = input_of(node, 0);
    int count = 0;
    for (int i = 0; i < node->inputs.n; i++)
        if (node->inputs.v[i] && node->inputs.v[i]->contents)
            count = (int)max_int(count, node->inputs.v[i]->rank);
    if (node->op == OP_MatMul) {
        count = !x->contents && count == 2 ? 1 : -1;
    } else if (node->op == OP_Softmax || node->op == OP_ArgMax || node->op == OP_ArgMin) {
        int64_t axis = node_int(node, "axis", 0);
        count = axis == -1 || axis == x->rank - 1 ? 1 : -1;
    } else if (!is_elementwise(node->op) && node->op != OP_Where) {
        return -1;
    }
    return count <= 0 || (node->origin && node->origin->counts_from_last) ? count : -1;
}

/* `value` computed anew without the open squeeze that it comes from. Its `source` is NULL where
 * that takes other operands, an axis that may go, or more nodes than are left in `budget`. */
static OpenSqueeze before_squeeze(Builder *b, Value *value, int *budget)
{
    const Lowerer *lowerer = lowerer_of(b);
    for (int i = 0; i < lowerer->open_squeezes.n; i++)
        if (lowerer->open_squeezes.v[i].result == value)
            return lowerer->open_squeezes.v[i];
    const OpenSqueeze none = {0};
    const Node *node = value->producer;
    int used = node && (*budget)-- > 0 ? trailing_axes(node) : -1;
    if (used < 0)
        return none;
    OpenSqueeze open = none;
    Values inputs = clone_values(b, node->inputs);
    for (int i = 0; i < inputs.n; i++) {
        if (!inputs.v[i] || inputs.v[i]->contents)
            continue;
        OpenSqueeze own = before_squeeze(b, inputs.v[i], budget);
        if (!own.source ||
            (open.source && (own.result != open.result || own.sizes.n != open.sizes.n)))
            return none;
        open = own;
        inputs.v[i] = own.source;
    }
    int count = open.sizes.n;
    if (!open.source || used > count || !ints_all(ints_part(open.sizes, count - used, count), -1))
        return none;
    b->ctx->origin = node->origin;
    if (node->op == OP_Softmax)
        open.source = emit(b, OP_Softmax, inputs, ATTRS(attr_int("axis", -1)));
    else if (node->op == OP_ArgMax || node->op == OP_ArgMin)
        open.source = arg_extreme(b, node->op, open.source, -1, node_int(node, "keepdims", 1));
    else
        open.source = emit(b, node->op, inputs, node->attrs);
    open.sizes.n = open.source->rank;
    return open;
}

static OpenSqueeze open_squeeze_of(Builder *b, Value *value)
{
    int budget = 32;
    Origin *origin = b->ctx->origin;
    OpenSqueeze open =
        lowerer_of(b)->open_squeezes.n ? before_squeeze(b, value, &budget) : (OpenSqueeze){0};
    b->ctx->origin = origin;
    return open;
}

Value *with_broadcast_rank(Builder *b, Value *x, int rank)
{
    OpenSqueeze open = open_squeeze_of(b, x);
    if (!open.source)
        return with_exact_rank(b, x, rank);
    /* Each size that stays enters at the end, and pushes out a leading 1. */
    Value *shape = repeated(b, 1, rank);
    for (int axis = 0; axis < open.sizes.n && rank; axis++) {
        Value *size = size_of(b, open.source, axis);
        Value *pushed = concat(b, VALUES(slice_axis(b, shape, 0, 1, rank), as_vector(b, size)), 0);
        shape = open.sizes.v[axis] < 0 ? pushed
                                       : where(b, with_number(b, OP_Equal, size, 1), shape, pushed);
    }
    return reshape_exactly(b, open.source, shape);
}

void settle_open_squeezes(Builder *b, Graph *graph)
{
    const Lowerer *lowerer = lowerer_of(b);
    for (int i = 0; i < graph->outputs.n; i++) {
        Value *output = graph->outputs.v[i];
        OpenSqueeze found = open_squeeze_of(b, output);
        Value *x = found.source;
        if (!x)
            continue;
        b->ctx->origin = found.origin;
        diagnose(b->ctx, CODE_OUTPUT_RANK_VARIES,
                 "as in Paddle, an output loses a dynamic axis only when its size is 1");
        Value *stays = logical_not(b, equal(b, shape_of(b, x), int_vector(b, found.sizes)));
        Value *shape = emit(b, OP_Compress, VALUES(shape_of(b, x), stays), NO_ATTRS);
        graph->outputs.v[i] =
            emit_typed(b, OP_Reshape, VALUES(x, shape), ATTRS(attr_int("allowzero", 1)), x->dtype,
                       dims_of(output));
    }
    remove_dead_nodes(b, graph);
    for (int i = 0; i < lowerer->open_squeezes.n; i++) {
        const OpenSqueeze *open = &lowerer->open_squeezes.v[i];
        b->ctx->origin = open->origin;
        if (open->result->uses)
            diagnose(
                b->ctx, CODE_SQUEEZE_CHECKED,
                open->result->rank < open->source->rank
                    ? "the file fails where the dynamic axis that it squeezes is not of size 1"
                    : "the file fails where a dynamic axis that it could squeeze is of size 1");
    }
    b->ctx->origin = NULL;
}

const Lowering squeeze_lowerings[] = {
    {lower_squeeze, .pir = "squeeze(x, axis)", .legacy = "squeeze|squeeze2(x, axis=axes)"},
    {0},
};
