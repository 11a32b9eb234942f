/* Paddle squeezes an axis only if its size is 1, so a dynamic size decides a rank. A graph has
 * fixed ranks: inside the model such a squeeze goes the usual way and checks that, but on its way
 * to an output it is put off until the end, where the rank may be open. */
#include "ir/passes.h"
#include "lower/lowerer.h"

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
static int trailing_axes(const Node *node, int *operand)
{
    *operand = node->inputs.n == 2 && node->inputs.v[0]->contents;
    const Value *x = input_of(node, *operand);
    int count = 0;
    for (int i = 0; i < node->inputs.n; i++) {
        const Value *other = node->inputs.v[i];
        if (other && other != x && !other->contents)
            return -1;
        count = other && other != x ? (int)max_int(count, other->rank) : count;
    }
    if (node->op == OP_MatMul)
        return !*operand && count == 2 ? 1 : -1;
    if (node->op == OP_Softmax || node->op == OP_LogSoftmax)
        return node_int(node, "axis", 0) == x->rank - 1 ? 1 : -1;
    return is_elementwise(node->op) && x && count <= x->rank ? count : -1;
}

/* `value` computed anew without the open squeeze that it comes from, or NULL. */
static Value *before_squeeze(Builder *b, Value *value, int used, int depth, OpenSqueeze *found)
{
    enum { LONGEST_TAIL = 32 };
    const Lowerer *lowerer = lowerer_of(b);
    for (int i = 0; i < lowerer->open_squeezes.n; i++) {
        *found = lowerer->open_squeezes.v[i];
        Ints last = ints_part(found->sizes, found->sizes.n - used, found->sizes.n);
        if (found->result == value)
            return last.n == used && ints_all(last, -1) ? found->source : NULL;
    }
    const Node *node = value->producer;
    int operand;
    int own = node && depth < LONGEST_TAIL ? trailing_axes(node, &operand) : -1;
    Value *x = own < 0 ? NULL : node->inputs.v[operand];
    Value *source = x ? before_squeeze(b, x, (int)max_int(used, own), depth + 1, found) : NULL;
    if (!source)
        return NULL;
    Values inputs = clone_values(b, node->inputs);
    for (int i = 0; i < inputs.n; i++)
        inputs.v[i] = inputs.v[i] == x ? source : inputs.v[i];
    b->ctx->origin = node->origin;
    return emit(b, node->op, inputs,
                find_attr(node, "axis") ? ATTRS(attr_int("axis", -1)) : node->attrs);
}

void settle_open_squeezes(Builder *b, Graph *graph)
{
    const Lowerer *lowerer = lowerer_of(b);
    for (int i = 0; i < graph->outputs.n && lowerer->open_squeezes.n; i++) {
        OpenSqueeze found;
        Value *output = graph->outputs.v[i];
        Value *x = before_squeeze(b, output, 0, 0, &found);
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
