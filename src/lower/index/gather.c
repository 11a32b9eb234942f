/* Operators that read elements by index or by mask. */
#include "lower/sizes.h"

enum { IDS, IDS_IN_A_COLUMN };

/* A column of indices counts as a vector. */
static void lower_gather(Builder *b, const Op *op)
{
    Value *x = arg(b, op, "x");
    Value *index = arg(b, op, "index");
    int axis = arg_axis(b, op, "axis", x->rank, 0);
    if (index->rank == 2)
        index = as_vector(b, index);
    result(b, op, 0, gather_signed(b, x, index, axis));
}

static void lower_index_select(Builder *b, const Op *op)
{
    Value *x = arg(b, op, "x");
    Value *index = as_vector(b, arg(b, op, "index"));
    result(b, op, 0, gather_signed(b, x, index, arg_axis(b, op, "axis", x->rank, 0)));
}

static Value *gather_nd(Builder *b, Value *x, Value *index)
{
    int64_t depth = static_dim(b, index, -1);
    if (depth == 0)
        return expand(b, x, SHAPE(b, sizes_of(b, index, 0, index->rank - 1), shape_of(b, x)));
    if (depth == 1)
        return gather_signed(b, x, squeeze(b, index, INTS(-1)), 0);
    return binary(b, OP_GatherND, x, cast(b, index, I64));
}

static void lower_gather_nd(Builder *b, const Op *op)
{
    Value *x = arg(b, op, "x");
    result(b, op, 0, gather_nd(b, x, arg(b, op, "index")));
}

static void lower_take_along_axis(Builder *b, const Op *op)
{
    Value *x = arg(b, op, "x");
    Value *index = arg(b, op, "index");
    result(b, op, 0, gather_elements(b, x, index, arg_axis(b, op, "axis", x->rank, 1)));
}

/* Reads a strided view of the tensor's memory, moved by each index tensor times its stride.
 * `index_dims` has the size of each indexed axis, then -1, the index tensors' shape and strides. */
static void lower_index_elementwise_get(Builder *b, const Op *op)
{
    Value *x = arg(b, op, "x");
    Values indices = arg_list(b, op, "index");
    Value *dims = arg_vector(b, op, "input_dims");
    Value *strides = arg_vector(b, op, "input_strides");
    Value *index_sizes = arg_vector(b, op, "index_dims");
    Value *index_strides = arg_vector(b, op, "index_stride");
    Value *bytes = arg_scalar(b, op, "slice_offset", I64, 0);
    int rank = length_of(b, dims);
    for (int i = 0; i < indices.n; i++) {
        Value *index = from_start(b, of_rank(b, indices.v[i], rank), item_of(b, index_sizes, i));
        bytes = add(b, bytes, mul(b, index, item_of(b, index_strides, i)));
    }
    Value *positions = over(b, bytes, dtype_size(x->dtype));
    for (int axis = 0; axis < rank; axis++) {
        Value *steps = mul(b, iota(b, item_of(b, dims, axis)), item_of(b, strides, axis));
        positions = add(b, positions, along_axis(b, steps, axis, rank));
    }
    result(b, op, 0, gather(b, as_vector(b, x), positions, 0));
}

static void lower_masked_select(Builder *b, const Op *op)
{
    Value *x = arg(b, op, "x");
    Values both = broadcast_all(b, VALUES(x, arg(b, op, "mask")));
    Value *positions = squeeze(b, nonzero(b, as_vector(b, both.v[1])), INTS(0));
    result(b, op, 0, gather(b, as_vector(b, both.v[0]), positions, 0));
}

static void lower_nonzero(Builder *b, const Op *op)
{
    Value *x = arg(b, op, "condition");
    Value *rows = transpose(b, nonzero(b, x), INTS(1, 0));
    result(b, op, 0, x->rank ? rows : slice_axis(b, rows, 1, 0, 0));
}

static Value *ids_of(Builder *b, const Op *op)
{
    Value *ids = arg(b, op, "x");
    return variant(b).form == IDS_IN_A_COLUMN ? squeeze(b, ids, INTS(-1)) : ids;
}

/* The padding id gives zeros, whatever the table holds for it. */
static void lower_embedding(Builder *b, const Op *op)
{
    Value *ids = ids_of(b, op);
    Value *rows = gather(b, of_rank(b, arg(b, op, "weight"), 2), ids, 0);
    int64_t padding = arg_int(b, op, "padding_idx", -1);
    if (padding != -1) {
        Value *is_padding = with_number(b, OP_Equal, ids, (double)padding);
        rows = where(b, unsqueeze(b, is_padding, INTS(-1)), scalar_like(b, rows, 0), rows);
    }
    result(b, op, 0, rows);
}

static void lower_one_hot(Builder *b, const Op *op)
{
    Value *ids = cast(b, ids_of(b, op), I64);
    Value *depth = arg_scalar(b, op, "depth", I64, -1);
    REQUIRE(b, !depth->contents || !may_be_below(b, depth, 0), "the depth is negative");
    Value *hot = equal(b, unsqueeze(b, ids, INTS(-1)), iota(b, depth));
    /* OneHot would count a negative id from the end. */
    if (!arg_bool(b, op, "allow_out_of_range", false) && ids->rank > 0)
        hot = emit_typed(b, OP_OneHot, VALUES(ids, depth, float_vector(b, F32, FLOATS(0, 1))),
                         NO_ATTRS, F32, dims_of(hot));
    result(b, op, 0, cast(b, hot, arg_dtype(b, op, "dtype", F32)));
}

#define TRAINING_TABLE_ARGUMENTS                                                                   \
    "sparse is_sparse is_distributed remote_prefetch entry_config is_test entry table_class "      \
    "table_names trainer_id slot grad_inplace epmap height_sections"

/* Row i comes from the input that index[i] names. */
static void lower_multiplex(Builder *b, const Op *op)
{
    Value *all = stack(b, arg_list(b, op, "inputs"), 0);
    Value *index = cast(b, as_vector(b, arg(b, op, "index")), I64);
    Value *rows = add(b, mul(b, index, size_of(b, all, 1)), iota(b, size_of(b, index, 0)));
    result(b, op, 0, gather(b, merge_axes(b, all, 0, 2), rows, 0));
}

const Lowering gather_lowerings[] = {
    {lower_gather, .pir = "gather(x, index, axis)", .legacy = "gather(x, index, axis=Axis|axis)",
     .ignore = "overwrite"},
    {lower_index_select, .pir = "index_select(x, index)",
     .legacy = "index_select(x, index, axis=dim)"},
    {lower_gather_nd, .both = "gather_nd(x, index)"},
    {lower_take_along_axis, .both = "index_sample(x, index)"},
    {lower_take_along_axis, .pir = "take_along_axis(x, index)",
     .legacy = "take_along_axis(x=Input, index, axis=Axis) Result"},
    {lower_index_elementwise_get, .pir = "index_elementwise_get(x, index)",
     .ignore = "accumulate is_combined"},
    {lower_masked_select, .pir = "masked_select(x, mask)", .legacy = "masked_select(x, mask) Y"},
    {lower_nonzero, .pir = "nonzero(condition)", .legacy = "where_index(condition)"},
    {lower_embedding, .pir = "embedding(x, weight)", .legacy = "lookup_table_v2(x=Ids, weight=W)",
     .ignore = TRAINING_TABLE_ARGUMENTS},
    {lower_embedding, .legacy = "lookup_table(x=Ids, weight=W)", .ignore = TRAINING_TABLE_ARGUMENTS,
     .variant.form = IDS_IN_A_COLUMN},
    {lower_one_hot, .pir = "one_hot(x, depth)",
     .legacy = "one_hot_v2(x, depth=depth_tensor|depth)"},
    {lower_one_hot, .legacy = "one_hot(x, depth=depth_tensor|depth)",
     .variant.form = IDS_IN_A_COLUMN},
    {lower_multiplex, .pir = "multiplex(inputs, index)",
     .legacy = "multiplex(inputs=X, index=Ids)"},
    {0},
};
