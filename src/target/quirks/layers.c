/* Layers without the attributes that some runtimes get wrong. */
#include "target/rewrite.h"

static Attrs without_pads(Builder *b, const Node *node)
{
    Ints none = ints_filled(b->ctx, node_ints(node, "pads").n, 0);
    return with_attr(b->ctx, node, attr_ints("pads", none)).attrs;
}

static Values pad_before_pooling(Builder *b, const Node *node, const Target *target)
{
    const char *use = lacked_use(b, target, node);
    bool is_max = node->op == OP_MaxPool;
    if (!use || !has_word("counts-padding oversized uneven", use) ||
        node_int(node, "ceil_mode", 0) || node->outputs.n > 1 ||
        !(is_max || node_int(node, "count_include_pad", 0)))
        return NO_VALUES;
    Value *sides = int_vector(b, node_ints(node, "pads"));
    Value *x = node->inputs.v[0];
    Value *none = VECTOR(b, 0, 0);
    Value *pads = SHAPE(b, none, slice_axis(b, sides, 0, 0, x->rank - 2), none,
                        slice_axis(b, sides, 0, x->rank - 2, INT64_MAX));
    x = pad(b, x, pads, scalar_like(b, x, is_max ? dtype_lowest(x->dtype) : 0));
    return one_value(b, emit(b, node->op, VALUES(x), without_pads(b, node)));
}

static Values spell_out_defaults(Builder *b, const Node *node, const Target *target)
{
    Value *x = node->inputs.v[0];
    if (!same_text(lacked_use(b, target, node), "by-default"))
        return NO_VALUES;
    Value *fill = input_of(node, 2) ? node->inputs.v[2] : scalar_like(b, x, 0);
    return one_value(b, emit(b, OP_Pad, VALUES(x, node->inputs.v[1], fill),
                             ATTRS(attr_string("mode", "constant"))));
}

static Values crop_afterwards(Builder *b, const Node *node, const Target *target)
{
    if (!same_text(lacked_use(b, target, node), "uneven"))
        return NO_VALUES;
    Ints pads = node_ints(node, "pads");
    Value *y = emit(b, node->op, node->inputs, without_pads(b, node));
    for (int i = 0; i < pads.n / 2; i++) {
        int64_t after = pads.v[pads.n / 2 + i];
        y = slice_axis(b, y, 2 + i, pads.v[i], after ? -after : INT64_MAX);
    }
    return one_value(b, y);
}

Values gemm_as_product(Builder *b, const Node *node, const Target *target)
{
    (void)target;
    Value *x = node->inputs.v[0];
    Value *y = node->inputs.v[1];
    y = matmul(b, node_int(node, "transA", 0) ? swap_axes(b, x, 0, 1) : x,
               node_int(node, "transB", 0) ? swap_axes(b, y, 0, 1) : y);
    y = times(b, y, node_float(node, "alpha", 1));
    Value *bias = input_of(node, 2);
    return one_value(b, bias ? add(b, y, times(b, bias, node_float(node, "beta", 1))) : y);
}

const Rewrite layer_quirks[] = {
    {OP_AveragePool, LACKS_OPERATOR, pad_before_pooling},
    {OP_ConvTranspose, LACKS_OPERATOR, crop_afterwards},
    {OP_Gemm, LACKS_OPERATOR, gemm_as_product},
    {OP_MaxPool, LACKS_OPERATOR, pad_before_pooling},
    {OP_Pad, LACKS_OPERATOR, spell_out_defaults},
    {0},
};
