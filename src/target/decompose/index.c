/* Reading, writing and finding elements by index, with Gather and arithmetic. */
#include "target/rewrite.h"

enum { MOST_CONSTANT_ROWS = 1 << 20 };

static int axis_of(Builder *b, const Node *node, int64_t fallback)
{
    return axis_index(b, node_int(node, "axis", fallback), input_of(node, 0)->rank);
}

/* Places in a flattened tensor. `outer` is the place among the axes so far, or NULL. */

static Value *place_within(Builder *b, Value *outer, Value *size, Value *coordinate)
{
    return outer ? add(b, mul(b, outer, size), coordinate) : coordinate;
}

static Value *own_coordinate(Builder *b, Value *indices, int axis, int rank)
{
    return along_axis(b, iota(b, size_of(b, indices, axis)), axis, rank);
}

/* For GatherElements and ScatterElements, among all elements. */
static Value *element_places(Builder *b, Value *x, Value *indices, int indexed_axis)
{
    Value *places = NULL;
    for (int axis = 0; axis < x->rank; axis++) {
        Value *size = size_of(b, x, axis);
        Value *coordinate = axis == indexed_axis ? from_start(b, indices, size)
                                                 : own_coordinate(b, indices, axis, x->rank);
        places = place_within(b, places, size, coordinate);
    }
    return places;
}

/* For GatherND and ScatterND, among the first `depth` axes. */
static Value *row_places(Builder *b, Value *x, Value *indices, int batch_rank, int depth)
{
    Value *places = NULL;
    for (int axis = 0; axis < depth; axis++) {
        Value *size = size_of(b, x, axis);
        Value *coordinate = axis < batch_rank
                                ? own_coordinate(b, indices, axis, indices->rank - 1)
                                : from_start(b, pick(b, indices, -1, axis - batch_rank), size);
        places = place_within(b, places, size, coordinate);
    }
    return places;
}

/* Gathering */

static Values rewrite_gather(Builder *b, const Node *node, const Target *target)
{
    Value *x = input_of(node, 0);
    Value *indices = input_of(node, 1);
    int axis = axis_of(b, node, 0);
    if (target->opset < 11) {
        indices = from_start(b, indices, size_of(b, x, axis));
        REQUIRE(b, !indices->contents || !may_be_below(b, indices, 0), "an index is out of range");
    }
    return one_value(b, gather(b, x, indices, axis));
}

static Values rewrite_gather_elements(Builder *b, const Node *node, const Target *target)
{
    (void)target;
    Value *x = input_of(node, 0);
    Value *places = element_places(b, x, input_of(node, 1), axis_of(b, node, 0));
    return one_value(b, gather(b, as_vector(b, x), places, 0));
}

static Values rewrite_gather_nd(Builder *b, const Node *node, const Target *target)
{
    Value *x = input_of(node, 0);
    Value *indices = input_of(node, 1);
    int batch_rank = (int)node_int(node, "batch_dims", 0);
    (void)target;
    int depth = batch_rank + (int)static_dim(b, indices, -1);
    Value *places = row_places(b, x, indices, batch_rank, depth);
    return one_value(b, gather(b, merge_axes(b, x, 0, depth), places, 0));
}

/* Finding */

/* Takes the first 1 out of a vector of zeros and ones, and tells where it was. */
static Trip take_first_mark(Builder *b, Value *index, Values carried, const void *data)
{
    (void)index;
    Value *const *places = data;
    Value *first = arg_extreme(b, OP_ArgMax, carried.v[0], 0, false);
    Value *is_other = cast(b, sub(b, *places, first), BOOL);
    Value *rest = mul(b, carried.v[0], cast(b, is_other, F32));
    return (Trip){.carried = one_value(b, rest), .scanned = one_value(b, first)};
}

static Values rewrite_nonzero(Builder *b, const Node *node, const Target *target)
{
    (void)target;
    Value *x = input_of(node, 0);
    Value *marks = as_vector(b, cast(b, x, BOOL));
    Value *count = cast(b, reduce(b, OP_ReduceSum, cast(b, marks, I32), INTS(0), false), I64);
    Value *all = iota(b, size_of(b, marks, 0));
    Value *places = loop(b, count, NULL, VALUES(cast(b, marks, F32)), take_first_mark, &all).v[1];
    Values rows = {0};
    for (int axis = 0; axis < x->rank - 1; axis++) {
        Value *stride = size_product(b, x, axis + 1, x->rank);
        PUSH(b->ctx, rows, divide(b, places, stride));
        places = sub(b, places, mul(b, rows.v[axis], stride));
    }
    PUSH(b->ctx, rows, places);
    return one_value(b, stack(b, rows, 0));
}

static Value *true_places(Builder *b, Value *mask)
{
    return squeeze(b, unary(b, OP_NonZero, mask), INTS(0));
}

static Values rewrite_compress(Builder *b, const Node *node, const Target *target)
{
    (void)target;
    Value *x = find_attr(node, "axis") ? input_of(node, 0) : as_vector(b, input_of(node, 0));
    return one_value(b, gather(b, x, true_places(b, input_of(node, 1)), node_int(node, "axis", 0)));
}

static Values rewrite_one_hot(Builder *b, const Node *node, const Target *target)
{
    (void)target;
    Value *ids = cast(b, input_of(node, 0), I64);
    Value *classes = iota(b, as_scalar(b, cast(b, input_of(node, 1), I64)));
    int axis = axis_index(b, node_int(node, "axis", -1), ids->rank + 1);
    Value *offsets =
        sub(b, unsqueeze(b, ids, INTS(axis)), along_axis(b, classes, axis, ids->rank + 1));
    Value *is_hot = logical_not(b, cast(b, offsets, BOOL));
    Value *values = input_of(node, 2);
    if (values->contents && is_all(b, item_of(b, values, 0), 0) &&
        is_all(b, item_of(b, values, 1), 1))
        return one_value(b, cast(b, is_hot, values->dtype));
    return one_value(b, gather(b, values, cast(b, is_hot, I64), 0));
}

/* Turns the order of the numbers around, without overflow for integers. */
static Value *mirrored(Builder *b, Value *x)
{
    return is_float(x->dtype) ? unary(b, OP_Neg, x) : number_minus(b, -1, x);
}

static Values rewrite_top_k(Builder *b, const Node *node, const Target *target)
{
    Value *x = input_of(node, 0);
    Value *k = input_of(node, 1);
    int axis = axis_of(b, node, -1);
    if (!node_int(node, "largest", 1)) {
        Values top = top_k(b, mirrored(b, x), k, axis, true);
        return clone_values(b, VALUES(mirrored(b, top.v[0]), top.v[1]));
    }
    if (target->opset >= 10 || k->contents || !is_known(x->dims[axis]))
        return NO_VALUES;
    Values all = top_k(b, x, size_of(b, x, axis), axis, true);
    Value *first = iota(b, as_scalar(b, k));
    return clone_values(b,
                        VALUES(gather(b, all.v[0], first, axis), gather(b, all.v[1], first, axis)));
}

/* Scattering. Every form comes down to rows, a vector of places, and an update for each place. */

/* For each row, the number of an update that names it, or its `fallback`.
 */
static Value *writers_of(Builder *b, Value *places, Value *fallback, const Target *target)
{
    Value *numbers = iota(b, size_of(b, places, 0));
    if (has_operator(target, OP_ScatterElements))
        return scatter_elements(b, fallback, places, numbers, 0, "none");
    if (target->opset < 11 && has_operator(target, OP_Scatter))
        return emit_typed(b, OP_Scatter, VALUES(fallback, places, numbers), NO_ATTRS, I64,
                          dims_of(fallback));
    /* Compare every row with every place. A last, matching line stands for "no update", and the
     * places go backwards because ArgMax finds the first match, while the last update wins. */
    Value *count = size_of(b, places, 0);
    Value *backwards = sub(b, plus(b, count, -1), numbers);
    Value *column = unsqueeze(b, gather(b, places, backwards, 0), INTS(1));
    Value *differs = cast(b, sub(b, column, iota(b, size_of(b, fallback, 0))), BOOL);
    Value *matches = pad_axis(b, cast(b, logical_not(b, differs), F32), 0, 0, 1, scalar(b, F32, 1));
    Value *last = sub(b, plus(b, count, -1), arg_extreme(b, OP_ArgMax, matches, 0, false));
    return from_start(b, last, plus(b, fallback, 1));
}

static Value *assign_rows(Builder *b, Value *rows, Value *places, Value *updates,
                          const Target *target)
{
    if (has_operator(target, OP_ScatterElements))
        return scatter_slices(b, rows, places, updates, 0, "none");
    Value *unchanged = add(b, iota(b, size_of(b, rows, 0)), size_of(b, places, 0));
    Ints sources;
    Ints targets;
    Value *writers = NULL;
    if (known_ints(b, unchanged, &sources) && known_ints(b, places, &targets)) {
        for (int i = 0; i < targets.n; i++) {
            REQUIRE(b, targets.v[i] >= 0 && targets.v[i] < sources.n, "an index is out of range");
            sources.v[targets.v[i]] = i;
        }
        writers = int_vector(b, sources);
    } else {
        writers = writers_of(b, places, unchanged, target);
    }
    return gather(b, concat(b, VALUES(updates, rows), 0), writers, 0);
}

typedef struct {
    OnnxOp combine; /* a comparison picks the update or what is there, as Paddle does for NaN */
    const Target *target;
} Reduction;

static Value *combine_rows(Builder *b, Value *rows, Value *places, Value *updates,
                           const Reduction *reduction)
{
    Value *present = gather(b, rows, places, 0);
    Value *combined = binary(b, reduction->combine, updates, present);
    if (reduction->combine == OP_Less || reduction->combine == OP_Greater)
        combined = where(b, combined, updates, present);
    return assign_rows(b, rows, places, combined, reduction->target);
}

/* Applies one of the waiting updates of each row, and carries the others to the next trip. */
static Trip reduce_one_round(Builder *b, Value *index, Values carried, const void *data)
{
    (void)index;
    const Reduction *reduction = data;
    Value *rows = carried.v[0];
    Value *places = carried.v[1];
    Value *updates = carried.v[2];
    Value *nobody = full(b, sizes_of(b, rows, 0, 1), int_scalar(b, 0));
    Value *winners = gather(b, writers_of(b, places, nobody, reduction->target), places, 0);
    /* Updates of the same row all write the winner's result, so their order does not matter. */
    rows = combine_rows(b, rows, places, gather(b, updates, winners, 0), reduction);
    Value *waiting = true_places(b, cast(b, sub(b, winners, iota(b, size_of(b, places, 0))), BOOL));
    Values next = VALUES(rows, gather(b, places, waiting, 0), gather(b, updates, waiting, 0));
    return (Trip){.go_on = cast(b, size_of(b, waiting, 0), BOOL), .carried = clone_values(b, next)};
}

static bool are_distinct(Builder *b, Value *places, Dim row_count)
{
    Ints numbers;
    if (!is_known(row_count) || row_count > MOST_CONSTANT_ROWS || !known_ints(b, places, &numbers))
        return false;
    bool *is_named = NEW_ARRAY(b->ctx, bool, row_count);
    for (int i = 0; i < numbers.n; i++) {
        if (numbers.v[i] < 0 || numbers.v[i] >= row_count || is_named[numbers.v[i]])
            return false;
        is_named[numbers.v[i]] = true;
    }
    return true;
}

/* A product with a matrix that marks each update's row. It would spread an infinity, so it is for
 * the runtimes that lose those anyway. NULL where it is not. */
static Value *sums_by_product(Builder *b, Value *rows, Value *places, Value *updates,
                              const Target *target)
{
    int64_t count = element_count(places);
    if (!(target->quirks & NARROW_INTEGERS) || !is_float(rows->dtype) || count <= 0 ||
        element_count(rows) <= 0 || rows->dims[0] > MOST_CONSTANT_ROWS / count)
        return NULL;
    Value *marks = equal(b, unsqueeze(b, iota(b, size_of(b, rows, 0)), INTS(1)), places);
    Value *sums = matmul(b, cast(b, marks, rows->dtype), reshape_to(b, updates, INTS(count, -1)));
    return reshape_to(b, sums, dims_of(rows));
}

static OnnxOp combining_operator(const Node *node)
{
    const char *name = node_string(node, "reduction", "none");
    static const char *const names[] = {"add", "mul", "min", "max"};
    static const OnnxOp operators[] = {OP_Add, OP_Mul, OP_Less, OP_Greater};
    for (int i = 0; i < COUNT_OF(names); i++)
        if (same_text(name, names[i]))
            return operators[i];
    return OP_NONE;
}

static Values rewrite_scatter(Builder *b, const Node *node, const Target *target)
{
    Reduction reduction = {combining_operator(node), target};
    bool is_extreme = reduction.combine == OP_Less || reduction.combine == OP_Greater;
    bool opset_has_it = has_operator(target, node->op) && !lacked_use(b, target, node) &&
                        (reduction.combine == OP_NONE || target->opset >= (is_extreme ? 18 : 16));
    bool by_rows = node->op == OP_ScatterND;
    Value *x = input_of(node, 0);
    bool reduces = reduction.combine != OP_NONE;
    /* ONNX Runtime does not reduce 16-bit floats. Its ScatterND reduces on several threads at once,
     * and loses repeated updates. */
    if (reduces && is_float(x->dtype) && dtype_size(x->dtype) == 2)
        return emit_in_dtype(b, node, F32);
    if (opset_has_it && !(by_rows && reduces))
        return NO_VALUES;
    Value *indices = input_of(node, 1);
    int depth = by_rows ? (int)static_dim(b, indices, -1) : x->rank;
    Value *places = by_rows ? row_places(b, x, indices, 0, depth)
                            : element_places(b, x, indices, axis_of(b, node, 0));
    Value *updates = merge_axes(b, input_of(node, 2), 0, places->rank);
    Value *rows = merge_axes(b, x, 0, depth);
    places = as_vector(b, places);

    Value *sums = opset_has_it || reduction.combine != OP_Add
                      ? NULL
                      : sums_by_product(b, rows, places, updates, target);
    if (sums) {
        rows = add(b, rows, sums);
    } else if (opset_has_it) {
        rows = scatter_slices(b, rows, places, updates, 0, node_string(node, "reduction", NULL));
    } else if (!reduces) {
        rows = assign_rows(b, rows, places, updates, target);
    } else if (are_distinct(b, places, rows->dims[0])) {
        rows = combine_rows(b, rows, places, updates, &reduction);
    } else {
        Value *has_updates = cast(b, size_of(b, places, 0), BOOL);
        Values carried = VALUES(rows, places, updates);
        rows = loop(b, NULL, has_updates, carried, reduce_one_round, &reduction).v[0];
    }
    return one_value(b, depth == 1 ? rows : reshape_exactly(b, rows, shape_of(b, x)));
}

const Rewrite index_rewrites[] = {
    {OP_Compress, LACKS_OPERATOR, rewrite_compress},
    {OP_Gather, LACKS_USE, rewrite_gather},
    {OP_SignedGather, LACKS_OPERATOR, rewrite_gather},
    {OP_GatherElements, LACKS_OPERATOR, rewrite_gather_elements},
    {OP_GatherND, LACKS_OPERATOR | LACKS_USE, rewrite_gather_nd},
    {OP_NonZero, LACKS_OPERATOR, rewrite_nonzero},
    {OP_OneHot, LACKS_OPERATOR, rewrite_one_hot},
    {OP_TopK, LACKS_USE, rewrite_top_k},
    {OP_ScatterElements, LACKS_OPERATOR | LACKS_USE, rewrite_scatter},
    {OP_ScatterND, LACKS_OPERATOR | LACKS_USE, rewrite_scatter},
    {OP_ScatterElements, ORT_KERNELS, rewrite_scatter},
    {OP_ScatterND, ORT_KERNELS, rewrite_scatter},
    {0},
};
