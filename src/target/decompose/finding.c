/* Finding and fetching elements, for a runtime that has little more than layers. */
#include "target/rewrite.h"

/* Each best element scores its distance from the end, so the first of them wins. */
static Values arg_by_reducing(Builder *b, const Node *node, const Target *target)
{
    (void)target;
    Value *x = node->op == OP_ArgMax ? node->inputs.v[0] : negated(b, node->inputs.v[0]);
    if (x->dtype != F32 || node_int(node, "select_last_index", 0))
        return NO_VALUES;
    int axis = axis_index(b, node_int(node, "axis", 0), x->rank);
    Value *is_best = greater_equal(b, x, reduce(b, OP_ReduceMax, x, INTS(axis), true));
    Value *size = size_of(b, x, axis);
    Value *scores = mul(b, cast(b, is_best, I64), sub(b, size, positions_along(b, x, axis)));
    Value *best = reduce(b, OP_ReduceMax, scores, INTS(axis), node_int(node, "keepdims", 1));
    return one_value(b, sub(b, size, best));
}

/* Takes the best element `k` times. One that is taken sinks below the floor of the others. */
static Values top_k_by_rounds(Builder *b, const Node *node, const Target *target)
{
    enum { MOST_ROUNDS = 512 };
    (void)target;
    Value *x = node->inputs.v[0];
    int axis = axis_index(b, node_int(node, "axis", -1), x->rank);
    int64_t k;
    if (x->dtype != F32 || !known_int(b, node->inputs.v[1], &k) || k < 1 || k > MOST_ROUNDS)
        return NO_VALUES;
    Value *left = node_int(node, "largest", 1) ? x : negated(b, x);
    left = with_number(b, OP_Max, left, dtype_lowest(F32) / 2);
    Value *positions = positions_along(b, x, axis);
    Values found = {0};
    while (found.n < k) {
        Value *best = arg_extreme(b, OP_ArgMax, left, axis, true);
        PUSH(b->ctx, found, best);
        left = where(b, equal(b, positions, best), scalar(b, F32, dtype_lowest(F32)), left);
    }
    Value *places = concat(b, found, axis);
    return clone_values(b, VALUES(gather_elements(b, x, places, axis), places));
}

/* The axis becomes a row of pixels, and each index the centre of one. */
static Values gather_by_sampling(Builder *b, const Node *node, const Target *target)
{
    enum { LONGEST_ROW = 1 << 20 }; /* float32 still tells its pixels apart */
    (void)target;
    Value *x = node->inputs.v[0];
    int axis = axis_index(b, node_int(node, "axis", 0), x->rank);
    Dim size = x->dims[axis];
    if (x->dtype != F32 || element_count(x) <= 0 || size > LONGEST_ROW ||
        element_count(node->outputs.v[0]) <= 0)
        return NO_VALUES;
    Value *places = from_start(b, node->inputs.v[1], int_scalar(b, size));
    places = reshape_to(b, cast(b, places, F32), INTS(1, 1, -1, 1));
    Value *grid =
        add(b, mul(b, places, float_tensor(b, F32, INTS(1, 1, 1, 2), FLOATS(2 / (double)size, 0))),
            float_tensor(b, F32, INTS(1, 1, 1, 2), FLOATS(1 / (double)size - 1, 0)));
    Value *row = reshape_to(b, move_axis(b, x, axis, -1), INTS(1, -1, 1, size));
    Value *taken = emit(b, OP_GridSample, VALUES(row, grid),
                        ATTRS(attr_string("mode", "nearest"), attr_int("at_centers", 1)));
    Dim outer = dims_product(b, ints_part(dims_of(x), 0, axis));
    taken = swap_axes(b, reshape_to(b, taken, INTS(1, outer, -1, taken->dims[3])), 2, 3);
    return one_value(b, reshape_to(b, taken, dims_of(node->outputs.v[0])));
}

/* OpenCV 4 gathers only the rows of a matrix right. */
static Values gather_rows(Builder *b, const Node *node, const Target *target)
{
    (void)target;
    Value *x = node->inputs.v[0];
    Value *places = node->inputs.v[1];
    int axis = axis_index(b, node_int(node, "axis", 0), x->rank);
    if ((x->rank == 2 && !axis && places->rank == 2) || element_count(x) <= 0 ||
        element_count(places) <= 0)
        return NO_VALUES;
    places = reshape_to(b, from_start(b, places, size_of(b, x, axis)), INTS(1, -1));
    Value *rows = reshape_to(b, move_axis(b, x, axis, 0), INTS(x->dims[axis], -1));
    Dim outer = dims_product(b, ints_part(dims_of(x), 0, axis));
    rows = reshape_to(b, gather(b, rows, places, 0), INTS(1, places->dims[1], outer, -1));
    return one_value(b, reshape_to(b, swap_axes(b, rows, 1, 2), dims_of(node->outputs.v[0])));
}

static Values sum_by_products(Builder *b, const Node *node, const Target *target)
{
    (void)target;
    Value *x = node->inputs.v[0];
    Ints axes;
    if (x->dtype != F32 || !known_ints(b, input_of(node, 1), &axes))
        return NO_VALUES;
    for (int i = 0; i < axes.n; i++) {
        if (dim_at(b, x, axes.v[i]) == 1) /* pnnx would take the matrix for a number */
            continue;
        Value *ones = full(b, SHAPE(b, size_of(b, x, axes.v[i]), VECTOR(b, 1)), scalar(b, F32, 1));
        x = move_axis(b, matmul(b, move_axis(b, x, axes.v[i], -1), ones), -1, axes.v[i]);
    }
    return one_value(b, node_int(node, "keepdims", 1) ? x : squeeze(b, x, axes));
}

static Values tile_by_products(Builder *b, const Node *node, const Target *target)
{
    (void)target;
    Value *x = node->inputs.v[0];
    const Value *y = node->outputs.v[0];
    if (x->dtype != F32 || element_count(x) <= 0 || element_count(y) <= 0)
        return NO_VALUES;
    Ints sizes = dims_of(x);
    for (int axis = y->rank - 1; axis >= 0; axis--) {
        int64_t count = y->dims[axis] / sizes.v[axis];
        if (count > 1)
            x = mul(b, reshape_to(b, x, INTS(1, dims_product(b, ints_part(sizes, 0, axis)), 1, -1)),
                    full(b, VECTOR(b, 1, 1, count, 1), scalar(b, F32, 1)));
    }
    return one_value(b, reshape_to(b, x, dims_of(y)));
}

const Rewrite finding_rewrites[] = {
    {OP_ArgMax, LACKS_OPERATOR, arg_by_reducing},
    {OP_ArgMin, LACKS_OPERATOR, arg_by_reducing},
    {OP_Gather, SAMPLES_TO_GATHER, gather_by_sampling},
    {OP_Gather, NO_VECTORS, gather_rows},
    {OP_ReduceSum, LACKS_OPERATOR, sum_by_products},
    {OP_Tile, LACKS_OPERATOR, tile_by_products},
    {OP_TopK, LACKS_OPERATOR, top_k_by_rounds},
    {0},
};
