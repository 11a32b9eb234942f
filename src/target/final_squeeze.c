#include "target/final_squeeze.h"

#include "base/text.h"
#include "ir/passes.h"
#include "target/target.h"

/* The size at which each axis goes: 1, or -1 for never. Empty when every size that goes is known.
 */
static Ints vanishing_sizes(Builder *b, const Node *node)
{
    Ints axes;
    if (!node || !node->origin || !has_word("squeeze squeeze_ squeeze2", node->origin->type) ||
        !known_ints(b, input_of(node, 1), &axes))
        return NO_INTS;
    const Value *x = input_of(node, 0);
    Ints sizes = ints_filled(b->ctx, x->rank, -1);
    bool is_open = false;
    for (int i = 0; i < axes.n; i++) {
        sizes.v[axis_index(b, axes.v[i], x->rank)] = 1;
        is_open |= !is_known(dim_at(b, x, axes.v[i]));
    }
    return is_open ? sizes : NO_INTS;
}

void loosen_final_squeezes(Builder *b, Graph *graph, int opset)
{
    bool has_changed = false;
    b->graph = graph;
    for (int i = 0; i < graph->outputs.n; i++) {
        Value *output = graph->outputs.v[i];
        const Node *widening = made_by(output, OP_Cast); /* of a float16 model */
        const Node *node = made_by(widening ? input_of(widening, 0) : output, OP_Squeeze);
        Ints sizes = vanishing_sizes(b, node);
        if (!sizes.n)
            continue;
        b->ctx->origin = node->origin;
        diagnose(
            b->ctx, CODE_RUN_TIME_LIMIT,
            "as in Paddle, the output keeps an axis that is not of size 1; --input-shape fixes "
            "its rank");
        Value *x = cast(b, input_of(node, 0), output->dtype);
        Value *shape = shape_of(b, x);
        Value *stays = logical_not(b, equal(b, shape, int_vector(b, sizes)));
        /* Before `allowzero`, a 0 copies the axis that was in its place, so it becomes -1. */
        if (opset < 14)
            shape = sub(b, shape, cast(b, logical_not(b, cast(b, shape, BOOL)), I64));
        Value *left = emit(b, OP_Compress, VALUES(shape, stays), NO_ATTRS);
        Attrs attrs = opset < 14 ? NO_ATTRS : ATTRS(attr_int("allowzero", 1));
        graph->outputs.v[i] =
            emit_typed(b, OP_Reshape, VALUES(x, left), attrs, x->dtype, dims_of(output));
        has_changed = true;
    }
    b->ctx->origin = NULL;
    if (has_changed) {
        Target target = default_target(opset);
        decompose(b, graph, &target);
    }
}
