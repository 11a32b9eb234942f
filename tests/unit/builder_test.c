#include "expect.h"
#include "optimize/optimize.h"

static void shape_arithmetic_folds_under_a_dynamic_batch(Builder *b)
{
    Graph *graph = b->graph;
    Value *x = graph_input(b, F32, INTS(-1, 8, 4));
    Value *narrow = cast(b, shape_of(b, x), I32);
    Value *width = mul(b, item_of(b, narrow, 1), item_of(b, narrow, 2));
    Value *flat = reshape(b, x, SHAPE(b, item_of(b, narrow, 0), width));
    EXPECT(width->contents && flat->dims[0] == x->dims[0]);
    PUSH(b->ctx, graph->outputs, flat);
    simplify(b, graph);
    expect_graph(b, graph,
                 "(%0: float32[?, 8, 4]) {\n"
                 "  %1: float32[?, 32] = Reshape(%0, [0, 32])\n"
                 "  return %1\n"
                 "}");
}

static void sizes_keep_their_symbols(Builder *b)
{
    Value *x = graph_input(b, F32, INTS(-1, 8, -1));
    Value *back =
        reshape(b, reshape_to(b, x, INTS(-1)), SHAPE(b, VECTOR(b, -1, 8), size_of(b, x, 2)));
    EXPECT(same_shape(back, x));
    EXPECT(dim_scaled(b, dim_product(b, x->dims[0], 2), 1, 1, 2) == x->dims[0]);
    EXPECT(dim_sum(b, x->dims[0], x->dims[2]) == dim_sum(b, x->dims[2], x->dims[0]));

    /* Either of two different symbols may be 1. */
    Value *sum = add(b, x, graph_input(b, F32, INTS(-1, -1, 5)));
    EXPECT(sum->dims[0] != x->dims[0] && sum->dims[1] == 8 && sum->dims[2] == 5);
}

static void folding_is_exact_or_declines(Builder *b)
{
    int64_t number;
    Value *odd = int_scalar(b, ((int64_t)1 << 60) + 1);
    EXPECT(known_int(b, divide(b, odd, int_scalar(b, -1)), &number));
    EXPECT(number == -((int64_t)1 << 60) - 1);
    EXPECT(!divide(b, odd, int_scalar(b, 0))->contents);
    EXPECT(!gather(b, VECTOR(b, 1, 2), int_scalar(b, 2), 0)->contents);
    EXPECT(!full(b, VECTOR(b, 4096, 4096), scalar(b, F32, 1))->contents);

    Ints ints;
    Value *table = reshape_to(b, iota(b, int_scalar(b, 6)), INTS(2, 3));
    Value *flipped =
        slice(b, table, VECTOR(b, -1), VECTOR(b, INT64_MIN), VECTOR(b, 1), VECTOR(b, -2));
    EXPECT(known_ints(b, swap_axes(b, flipped, 0, 1), &ints) && ints_equal(ints, INTS(2, 5, 0, 3)));
    EXPECT(known_ints(b, reduce(b, OP_ReduceSum, table, INTS(0), false), &ints));
    EXPECT(ints_equal(ints, INTS(3, 5, 7)));
}

static Trip grow_rows(Builder *b, Value *index, Values carried, const void *data)
{
    (void)index, (void)data;
    return (Trip){.carried = one_value(b, concat(b, VALUES(carried.v[0], carried.v[0]), 0))};
}

static void a_loop_opens_only_the_sizes_that_change(Builder *b)
{
    Value *x = graph_input(b, F32, INTS(1, 3));
    b->graph->outputs = loop(b, int_scalar(b, 4), NULL, VALUES(x), grow_rows, NULL);
    expect_graph(b, b->graph,
                 "(%0: float32[1, 3]) {\n"
                 "  %1: float32[?, 3] = Loop(4, 1, %0) body=(%2: int64[], %3: bool[], "
                 "%4: float32[?, 3]) {\n"
                 "    %5: float32[?, 3] = Concat(%4, %4) axis=0\n"
                 "    return %3, %5\n"
                 "  }\n"
                 "  return %1\n"
                 "}");
}

static void add_mismatched(Builder *b)
{
    add(b, graph_input(b, F32, INTS(2, 3)), graph_input(b, F32, INTS(4)));
}

static void read_a_value_of_another_graph(Builder *b)
{
    PUSH(b->ctx, b->graph->outputs, unary(b, OP_Relu, new_value(b, F32, INTS(2))));
    verify_graph(b, b->graph, "a test");
}

int main(void)
{
    run_test(shape_arithmetic_folds_under_a_dynamic_batch, NULL);
    run_test(sizes_keep_their_symbols, NULL);
    run_test(folding_is_exact_or_declines, NULL);
    run_test(a_loop_opens_only_the_sizes_that_change, NULL);
    run_test(add_mismatched, "Add of float32[2, 3], float32[4]");
    run_test(read_a_value_of_another_graph, "Relu reads a value out of its sight");
    return 0;
}
