/* From scores and beams to sequences of labels. */
#include "ir/passes.h"
#include "lower/sequence/sequence.h"

static Trip follow_pointer(Builder *b, Value *index, Values carried, const void *data)
{
    Value *const *pointers = data;
    Value *earlier = gather_elements(b, gather(b, *pointers, index, 0), carried.v[0], 1);
    return (Trip){.carried = one_value(b, earlier), .scanned = carried};
}

/* `pointers` is [steps, batch, choices], and tells for each choice the one at the step before.
 * Gives the choices at every step that lead to `last`, which is [batch, paths]. */
static Value *trace_back(Builder *b, Value *pointers, Value *last)
{
    Value *backwards = reversed_rows(b, cast(b, pointers, I64));
    Values outputs =
        loop(b, size_of(b, pointers, 0), NULL, VALUES(last), follow_pointer, &backwards);
    return reversed_rows(b, outputs.v[1]);
}

static void lower_gather_tree(Builder *b, const Op *op)
{
    Value *ids = of_rank(b, arg(b, op, "ids"), 3);
    Value *beams = expand(b, iota(b, size_of(b, ids, 2)), sizes_of(b, ids, 1, 3));
    result(b, op, 0, gather_elements(b, ids, trace_back(b, arg(b, op, "parents"), beams), 2));
}

typedef struct {
    Value *emissions;   /* [batch, steps, tags] */
    Value *lengths;     /* [batch] */
    Value *transitions; /* [from, to] */
    Value *start;       /* scores for the first tag and for the last; both may be NULL */
    Value *stop;
} Chain;

/* At the first step, and past the end of a sequence, scores stay and tags point at themselves. */
static Trip extend_paths(Builder *b, Value *step, Values carried, const void *data)
{
    const Chain *chain = data;
    Value *scores = carried.v[0];
    Value *options = add(b, unsqueeze(b, scores, INTS(2)), chain->transitions);
    Value *best = add(b, reduce(b, OP_ReduceMax, options, INTS(1), false),
                      gather(b, chain->emissions, step, 1));
    Value *moves =
        logical_and(b, cast(b, step, BOOL), less(b, step, unsqueeze(b, chain->lengths, INTS(1))));
    Value *pointers = where(b, moves, arg_extreme(b, OP_ArgMax, options, 1, false),
                            iota(b, size_of(b, scores, 1)));
    return (Trip){.carried = one_value(b, where(b, moves, best, scores)),
                  .scanned = one_value(b, pointers)};
}

/* Viterbi's algorithm. Gives the best scores, then their tags, with zeros past each length. */
static Values best_paths(Builder *b, const Chain *chain, Value *steps)
{
    Value *scores = pick(b, of_rank(b, chain->emissions, 3), 1, 0);
    if (chain->start)
        scores = add(b, scores, chain->start);
    Values forward = loop(b, steps, NULL, VALUES(scores), extend_paths, chain);
    scores = forward.v[0];
    if (chain->stop)
        scores = where(b, unsqueeze(b, cast(b, chain->lengths, BOOL), INTS(1)),
                       add(b, scores, chain->stop), scores);
    Value *tags = trace_back(b, forward.v[1], arg_extreme(b, OP_ArgMax, scores, 1, true));
    tags = swap_axes(b, squeeze(b, tags, INTS(2)), 0, 1);
    return clone_values(
        b, VALUES(reduce(b, OP_ReduceMax, scores, INTS(1), false),
                  mul(b, tags, cast(b, within_lengths(b, chain->lengths, steps), I64))));
}

/* The last two tags may stand for the end and the start. */
static void lower_viterbi_decode(Builder *b, const Op *op)
{
    Chain chain = {arg(b, op, "input"), cast(b, as_vector(b, arg(b, op, "length")), I64),
                   of_rank(b, arg(b, op, "transition"), 2)};
    if (arg_bool(b, op, "include_bos_eos_tag", true)) {
        chain.start = pick(b, chain.transitions, 0, -1);
        chain.stop = pick(b, chain.transitions, 0, -2);
    }
    Values best = best_paths(b, &chain, reduce(b, OP_ReduceMax, chain.lengths, INTS(0), false));
    result(b, op, 0, best.v[0]);
    result(b, op, 1, best.v[1]);
}

/* The transitions begin with a row for the start and one for the end. Given labels, it tells
 * which of them are right. */
static void lower_crf_decoding(Builder *b, const Op *op)
{
    Value *lengths = optional_arg(b, op, "length");
    Value *labels = optional_arg(b, op, "label");
    Value *table = of_rank(b, arg(b, op, "transition"), 2);
    Value *x = lengths ? arg(b, op, "emission") : with_rank(b, arg_sequence(b, op, "emission"), 3);
    Value *steps = size_of(b, x, 1);
    Chain chain = {x, cast(b, as_vector(b, lengths ? lengths : steps), I64),
                   slice_axis(b, table, 0, 2, INT64_MAX), pick(b, table, 0, 0),
                   pick(b, table, 0, 1)};
    Value *tags = best_paths(b, &chain, steps).v[1];
    if (labels) {
        Value *is_right = equal(b, tags, reshape(b, cast(b, labels, I64), shape_of(b, tags)));
        tags = cast(b, logical_and(b, is_right, within_lengths(b, chain.lengths, steps)), I64);
    }
    result(b, op, 0, lengths ? tags : reshape_to(b, tags, INTS(-1, 1)));
}

/* Along the last axis, the labels that are neither blank nor merged into the one before. */
static Value *survivors(Builder *b, const Op *op, Value *labels)
{
    Value *drops = equal(b, labels, arg_scalar(b, op, "blank", labels->dtype, 0));
    if (arg_bool(b, op, "merge_repeated", true)) {
        Value *shifted = pad_axis(b, labels, -1, 1, 0, scalar_like(b, labels, -1));
        drops = logical_or(b, drops, equal(b, labels, slice_axis(b, shifted, -1, 0, -1)));
    }
    return logical_not(b, drops);
}

/* With nothing left, the result is a single -1. */
static Value *align_sequence(Builder *b, const Op *op)
{
    Value *labels = as_vector(b, arg_sequence(b, op, "input"));
    Value *left = binary(b, OP_Compress, labels, survivors(b, op, labels));
    Value *count = maximum(b, size_of(b, left, 0), int_scalar(b, 1));
    left = pad_axis(b, left, 0, 0, 1, scalar_like(b, left, -1));
    return unsqueeze(b, slice_between(b, left, 0, NULL, count), INTS(1));
}

static void lower_ctc_align(Builder *b, const Op *op)
{
    Value *lengths = optional_arg(b, op, "input_length");
    Value *labels = arg(b, op, "input");
    Value *fill = arg_scalar(b, op, "padding_value", labels->dtype, 0);
    if (!lengths) {
        result(b, op, 0, align_sequence(b, op));
        return;
    }
    Value *steps = size_of(b, of_rank(b, labels, 2), 1);
    Value *is_real = within_lengths(b, as_vector(b, lengths), steps);
    Value *stays = cast(b, logical_and(b, survivors(b, op, labels), is_real), I64);
    /* Survivors go to the columns from 1 on, and the others to a column 0 that is cut off. */
    Value *columns = mul(b, binary(b, OP_CumSum, stays, int_scalar(b, 1)), stays);
    Value *padding = full(b, shape_with(b, labels, 1, plus(b, steps, 1)), fill);
    Value *aligned = scatter_elements(b, padding, columns, labels, 1, "none");
    result(b, op, 0, slice_axis(b, aligned, 1, 1, INT64_MAX));
    result(b, op, 1, cast(b, reduce(b, OP_ReduceSum, stays, INTS(1), true), labels->dtype));
}

const Lowering decoder_lowerings[] = {
    {lower_gather_tree, .both = "gather_tree(ids, parents)"},
    {lower_viterbi_decode, .pir = "viterbi_decode(input, transition, length)",
     .legacy = "viterbi_decode(input, transition, length) Scores Path", .needs_float32 = true},
    {lower_crf_decoding, .legacy = "crf_decoding(emission, transition, label, length) ViterbiPath",
     .needs_float32 = true},
    {lower_ctc_align, .pir = "ctc_align(input, input_length)",
     .legacy = "ctc_align(input, input_length) Output OutputLength"},
    {0},
};
