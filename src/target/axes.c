/* With fixed sizes, a node on tensors of any rank can work on views of them that have the axes of
 * one picture. The Reshape that gives a result its own axes back goes once its readers have theirs.
 */
#include "target/rewrite.h"

enum { PICTURE_RANK = 4, VIEWED_AXIS = 2 };

typedef struct {
    const Target *target;
    Map patterns; /* the nodes that pnnx is to find as they are */
} Fitting;

/* A Transpose that moves no element is left only where pnnx needs it. */
static bool is_view(const Value *x)
{
    return x->producer && only_reshapes(x->producer) && x->producer->op != OP_Transpose;
}

static Value *view(Builder *b, Value *x, Ints dims)
{
    while (is_view(x))
        x = x->producer->inputs.v[0];
    return reshape_to(b, x, dims);
}

static Value *as_picture(Builder *b, Value *x, Ints dims)
{
    Ints all = ints_filled(b->ctx, (int)max_int(1, PICTURE_RANK - dims.n), 1);
    for (int i = 0; i < dims.n; i++)
        PUSH(b->ctx, all, dims.v[i]);
    return view(b, x, all);
}

static Dim product_of(Builder *b, const Value *x, int from, int to)
{
    return dims_product(b, ints_part(dims_of(x), from, to));
}

/* The axis becomes VIEWED_AXIS. */
static Value *around(Builder *b, Value *x, int axis)
{
    return view(
        b, x,
        INTS(1, product_of(b, x, 0, axis), x->dims[axis], product_of(b, x, axis + 1, x->rank)));
}

static Dim broadcast_size(const Value *x, int from_end)
{
    return x && from_end <= x->rank ? x->dims[x->rank - from_end] : 1;
}

/* Neighbouring axes merge if the same operands broadcast along them. */
static Values elementwise(Builder *b, const Node *node)
{
    const Value *y = node->outputs.v[0];
    Values inputs = clone_values(b, node->inputs);
    Ints *dims = NEW_ARRAY(b->ctx, Ints, inputs.n);
    for (int from_end = y->rank; from_end > 0; from_end--) {
        bool merges = dims[0].n > 0;
        for (int i = 0; i < inputs.n && merges; i++)
            merges =
                (broadcast_size(inputs.v[i], from_end) == 1) == (dims[i].v[dims[i].n - 1] == 1);
        for (int i = 0; i < inputs.n && broadcast_size(y, from_end) > 1; i++)
            if (merges)
                dims[i].v[dims[i].n - 1] *= broadcast_size(inputs.v[i], from_end);
            else
                PUSH(b->ctx, dims[i], broadcast_size(inputs.v[i], from_end));
    }
    for (int i = 0; i < inputs.n; i++)
        if (inputs.v[i] && (inputs.v[i]->rank || !inputs.v[i]->contents))
            inputs.v[i] = as_picture(b, inputs.v[i], dims[i]);
    return dims[0].n > PICTURE_RANK ? NO_VALUES : emit_like(b, node, inputs);
}

/* Axes of size 1 drop out, and neighbours that stay neighbours merge. Too many move one by one. */
static Value *transposed(Builder *b, Value *x, Ints order)
{
    Ints firsts = {0}; /* of each run of axes, in the result's order */
    Ints sizes = {0};
    for (int i = 0, last = 0; i < order.n; i++) {
        int axis = (int)order.v[i];
        if (x->dims[axis] == 1)
            continue;
        if (sizes.n && axis > last && product_of(b, x, last + 1, axis) == 1) {
            sizes.v[sizes.n - 1] *= x->dims[axis];
        } else {
            PUSH(b->ctx, firsts, axis);
            PUSH(b->ctx, sizes, x->dims[axis]);
        }
        last = axis;
    }
    int added = (int)max_int(1, PICTURE_RANK - sizes.n);
    Ints moves = ints_range(b->ctx, 0, added);
    Ints dims = ints_filled(b->ctx, added + sizes.n, 1);
    for (int i = 0; i < sizes.n; i++) {
        int place = added;
        for (int other = 0; other < sizes.n; other++)
            place += firsts.v[other] < firsts.v[i];
        PUSH(b->ctx, moves, place);
        dims.v[place] = sizes.v[i];
    }
    x = view(b, x, dims);
    if (sizes.n <= PICTURE_RANK)
        return sizes.n > 1 ? transpose(b, x, moves) : x;
    for (int i = added; i < moves.n - 1; i++) {
        int from = i;
        for (int later = i + 1; later < moves.n; later++)
            from += moves.v[later] < moves.v[i];
        x = from == i ? x : move_axis(b, x, from, i);
    }
    return x;
}

/* For Slice, Pad and the reductions, which do the same one axis after the other. */
static Value *axis_by_axis(Builder *b, const Node *node)
{
    Value *x = node->inputs.v[0];
    Ints lists[5] = {0};
    for (int i = 1; i < node->inputs.n; i++)
        if (input_of(node, i) && !(node->op == OP_Pad && i == 2 && node->inputs.v[i]->contents) &&
            !known_ints(b, node->inputs.v[i], &lists[i]))
            return NULL;
    Ints axes = lists[node->op == OP_Slice || node->op == OP_Pad ? 3 : 1];
    if (!axes.n)
        axes = ints_range(b->ctx, 0, node->op == OP_Slice ? lists[1].n : x->rank);
    for (int i = 0; i < axes.n; i++) {
        int axis = axis_index(b, axes.v[i], x->rank);
        Value *y = around(b, x, axis);
        if (node->op == OP_Slice)
            y = slice(b, y, VECTOR(b, lists[1].v[i]), VECTOR(b, lists[2].v[i]),
                      VECTOR(b, VIEWED_AXIS), VECTOR(b, lists[4].n ? lists[4].v[i] : 1));
        else if (node->op == OP_Pad)
            y = emit(b, OP_Pad,
                     VALUES(y, VECTOR(b, 0, 0, lists[1].v[i], 0, 0, 0, lists[1].v[axes.n + i], 0),
                            input_of(node, 2)),
                     node->attrs);
        else if (x->dims[axis] > 1)
            y = reduce(b, node->op, y, INTS(VIEWED_AXIS), true);
        x = reshape(b, y, shape_with(b, x, axis, size_of(b, y, VIEWED_AXIS)));
    }
    return x;
}

/* For the operators with the attribute `axis`. The first `count` inputs have that axis. */
static Values along_one_axis(Builder *b, const Node *node, int64_t usual_axis, int count)
{
    Values inputs = clone_values(b, node->inputs);
    int axis = axis_index(b, node_int(node, "axis", usual_axis), inputs.v[0]->rank);
    for (int i = 0; i < count; i++)
        inputs.v[i] = around(b, inputs.v[i], axis);
    Node like = with_attr(b->ctx, node, attr_int("axis", VIEWED_AXIS));
    remove_attr(&like, "keepdims");
    return emit_like(b, &like, inputs);
}

static Value *product(Builder *b, Value *x, Value *y)
{
    if (x->rank < 2 || y->rank < 2) {
        x = x->rank > 1 ? x : reshape_to(b, x, INTS(1, -1));
        return matmul(b, x, y->rank > 1 ? y : reshape_to(b, y, INTS(-1, 1)));
    }
    Dim inner = x->dims[x->rank - 1];
    Dim columns = y->dims[y->rank - 1];
    if (y->contents && element_count(y) == inner * columns)
        return matmul(b, view(b, x, INTS(1, element_count(x) / inner, inner)),
                      view(b, y, INTS(inner, columns)));
    Dim count = product_of(b, y, 0, y->rank - 2);
    if (count > 1 &&
        !ints_equal(ints_part(dims_of(x), 0, x->rank - 2), ints_part(dims_of(y), 0, y->rank - 2)) &&
        product_of(b, x, 0, x->rank - 2) > 1)
        return NULL;
    if (count == 1)
        x = reshape_to(b, x, INTS(-1, inner));
    return matmul(
        b, as_picture(b, x, INTS(product_of(b, x, 0, x->rank - 2), x->dims[x->rank - 2], inner)),
        as_picture(b, y, INTS(count, inner, columns)));
}

static Value *layer_norm(Builder *b, const Node *node)
{
    Values inputs = clone_values(b, node->inputs);
    Value *x = inputs.v[0];
    int axis = axis_index(b, node_int(node, "axis", -1), x->rank);
    Dim size = product_of(b, x, axis, x->rank);
    for (int i = 0; i < inputs.n; i++)
        if (inputs.v[i])
            inputs.v[i] =
                view(b, inputs.v[i], i ? INTS(size) : INTS(1, element_count(x) / size, size));
    return emit(
        b, node->op, inputs,
        ATTRS(attr_int("axis", -1), attr_float("epsilon", node_float(node, "epsilon", 1e-5F))));
}

static Value *gathered(Builder *b, const Node *node)
{
    int axis = axis_index(b, node_int(node, "axis", 0), node->inputs.v[0]->rank);
    return gather(b, around(b, node->inputs.v[0], axis),
                  view(b, node->inputs.v[1], INTS(element_count(node->inputs.v[1]))), VIEWED_AXIS);
}

/* pnnx knows an LSTM by the nodes around it, even where a batch of 1 would need fewer. */
static Value *lstm_in_pattern(Builder *b, const Node *node, Fitting *fitting)
{
    Values inputs = clone_values(b, node->inputs);
    Value *x = inputs.v[0];
    x = view(b, x, INTS(1, x->dims[0], x->dims[2]));
    int first = b->graph->nodes.n;
    inputs.v[0] = swap_axes(b, x, 0, 1);
    Value *y = emit(b, OP_LSTM, inputs, node->attrs);
    y = y->dims[1] == 1 ? squeeze(b, y, INTS(1))
                        : reshape_to(b, transpose(b, y, INTS(0, 2, 1, 3)), INTS(0, 0, -1));
    y = swap_axes(b, y, 0, 1);
    for (int i = first; i < b->graph->nodes.n; i++)
        map_put_at(b->ctx, &fitting->patterns, b->graph->nodes.v[i], fitting);
    return y;
}

static Values on_views(Builder *b, const Node *node, Fitting *fitting)
{
    Value *x = node->inputs.v[0];
    switch (node->op) {
    case OP_Transpose: return one_value(b, transposed(b, x, node_ints(node, "perm")));
    case OP_Pad:
    case OP_ReduceMax:
    case OP_ReduceMean:
    case OP_ReduceMin:
    case OP_ReduceProd:
    case OP_ReduceSum:
    case OP_Slice: return one_value(b, axis_by_axis(b, node));
    case OP_Concat: return along_one_axis(b, node, 0, node->inputs.n);
    case OP_ArgMax:
    case OP_ArgMin:
    case OP_Split: return along_one_axis(b, node, 0, 1);
    case OP_LogSoftmax:
    case OP_Softmax:
    case OP_TopK: return along_one_axis(b, node, -1, 1);
    case OP_MatMul: return one_value(b, product(b, x, node->inputs.v[1]));
    case OP_Gemm: return gemm_as_product(b, node, fitting->target);
    case OP_LayerNormalization: return one_value(b, layer_norm(b, node));
    case OP_Gather:
        return fitting->target->quirks & (NO_VECTORS | ONE_PICTURE)
                   ? NO_VALUES
                   : one_value(b, gathered(b, node));
    case OP_LSTM: {
        if (!(fitting->target->quirks & ONE_PICTURE) || lacks_for(b, fitting->target, node))
            return NO_VALUES;
        Values results = clone_values(b, node->outputs);
        results.v[0] = lstm_in_pattern(b, node, fitting);
        return results;
    }
    default: return is_elementwise(node->op) ? elementwise(b, node) : NO_VALUES;
    }
}

/* OpenCV 4 does not come back from a reduction of every axis, and ncnn normalises no channels. */
static bool has_odd_form(Builder *b, const Node *node)
{
    const Value *x = input_of(node, 0);
    if (node->op == OP_LayerNormalization)
        return axis_index(b, node_int(node, "axis", -1), x->rank) < x->rank - 1;
    return node->op == OP_LSTM ||
           (starts_with(operator_name(node->op), "Reduce") && input_of(node, 1) &&
            element_count(node->inputs.v[1]) == x->rank);
}

static bool needs_views(Builder *b, const Target *target, const Node *node)
{
    const Value *y = node->outputs.v[0];
    bool is_odd =
        has_odd_form(b, node) || (target->quirks & ONE_IN_FIVE_AXES && is_elementwise(node->op) &&
                                  y->rank > PICTURE_RANK && y->dims[0] > 1);
    for (int i = 0; i < node->inputs.n + node->outputs.n; i++) {
        const Value *value =
            i < node->inputs.n ? node->inputs.v[i] : node->outputs.v[i - node->inputs.n];
        if (value && element_count(value) <= 0 && !(only_reshapes(node) && i == 1))
            return false;
        /* Broadcasting would put another axis where ncnn has none. */
        bool is_misaligned = value && !value->contents && is_elementwise(node->op) &&
                             target->quirks & ONE_PICTURE &&
                             value->rank != node->outputs.v[0]->rank;
        is_odd |= has_odd_axes(target, value) || is_misaligned;
    }
    return is_odd;
}

static Values fit_node(Builder *b, const Node *node, void *data)
{
    Fitting *fitting = data;
    const Value *x = input_of(node, 0);
    if (map_get_at(&fitting->patterns, node) || !needs_views(b, fitting->target, node))
        return NO_VALUES;
    if (only_reshapes(node)) {
        bool is_plain = node->op == OP_Reshape && !is_view(x);
        return is_plain ? NO_VALUES
                        : one_value(b, view(b, node->inputs.v[0], dims_of(node->outputs.v[0])));
    }
    Values results = on_views(b, node, fitting);
    for (int i = 0; i < results.n; i++)
        results.v[i] = reshape_to(b, results.v[i], dims_of(node->outputs.v[i]));
    return results;
}

void fit_axes(Builder *b, Graph *graph, const Target *target)
{
    if (target->quirks & STATIC_SHAPES)
        rewrite_graph(b, graph, fit_node, &(Fitting){target});
}
