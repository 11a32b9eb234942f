/* Rows that are reduced by a label each: the segments of a tensor, and a graph's messages. */
#include <math.h>

#include "lower/operands.h"

/* `count` rows, each the reduction of those with its label. One that has none is zeros. */
static Value *reduced_by_label(Builder *b, const Op *op, Value *rows, Value *labels, Value *count)
{
    enum { SUM, MEAN, MIN, MAX };
    int kind = arg_choice(b, op, "reduce_op", "SUM|MEAN|MIN|MAX");
    Value *sums = full(b, shape_with(b, rows, 0, count), scalar_like(b, rows, 0));
    /* Any of a label's own rows leaves its minimum or maximum as it is. */
    if (kind == MIN || kind == MAX)
        return scatter_slices(b, scatter_slices(b, sums, labels, rows, 0, "none"), labels, rows, 0,
                              kind == MIN ? "min" : "max");
    sums = scatter_slices(b, sums, labels, rows, 0, "add");
    if (kind == SUM)
        return sums;
    Value *counts = scatter_slices(b, full(b, SHAPE(b, count), int_scalar(b, 0)), labels,
                                   full_like(b, labels, 1), 0, "add");
    counts = cast(b, maximum(b, counts, int_scalar(b, 1)), rows->dtype);
    return divide(b, sums, along_axis(b, counts, 0, rows->rank));
}

static Value *arg_labels(Builder *b, const Op *op, const char *name)
{
    return cast(b, as_vector(b, arg(b, op, name)), I64);
}

/* The labels ascend, so the last tells how many there are. */
static void lower_segment_pool(Builder *b, const Op *op)
{
    Value *labels = arg_labels(b, op, "segment_ids");
    Value *count = plus(b, pick(b, pad_axis(b, labels, 0, 1, 0, int_scalar(b, -1)), 0, -1), 1);
    result(b, op, 0, reduced_by_label(b, op, arg(b, op, "x"), labels, count));
}

/* The first axis counts edges, and the others broadcast. */
static Value *combined(Builder *b, const Op *op, Value *x, Value *y)
{
    int rank = (int)max_int(x->rank, y->rank);
    x = unsqueeze(b, x, ints_range(b->ctx, 1, 1 + rank - x->rank));
    y = unsqueeze(b, y, ints_range(b->ctx, 1, 1 + rank - y->rank));
    return binary(b, arg_choice(b, op, "message_op", "ADD|MUL") ? OP_Mul : OP_Add, x, y);
}

static Value *at_ends(Builder *b, const Op *op, const char *nodes, const char *ends)
{
    return gather(b, arg(b, op, nodes), arg_labels(b, op, ends), 0);
}

static void lower_send_and_receive(Builder *b, const Op *op)
{
    Value *messages = at_ends(b, op, "x", "src_index");
    if (has_arg(b, op, "y"))
        messages = combined(b, op, messages, arg(b, op, "y"));
    Value *count = arg_scalar(b, op, "out_size", I64, 0);
    count = where(b, is_above(b, count, 0), count, size_of(b, arg(b, op, "x"), 0));
    result(b, op, 0, reduced_by_label(b, op, messages, arg_labels(b, op, "dst_index"), count));
}

static void lower_send(Builder *b, const Op *op)
{
    result(b, op, 0,
           combined(b, op, at_ends(b, op, "x", "src_index"), at_ends(b, op, "y", "dst_index")));
}

const Lowering segment_lowerings[] = {
    {lower_segment_pool, "segment_pool(x, segment_ids, reduce_op=pooltype)"},
    {lower_send_and_receive, .pir = "send_u_recv(x, src_index, dst_index, out_size)",
     .legacy = "graph_send_recv(x, reduce_op=reduce_op|pool_type)"},
    {lower_send_and_receive, .pir = "send_ue_recv(x, y, src_index, dst_index, out_size)",
     .legacy = "graph_send_ue_recv(x)"},
    {lower_send, .pir = "send_uv(x, y, src_index, dst_index)", .legacy = "graph_send_uv(x) out"},
    {0},
};
