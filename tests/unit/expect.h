/* The little that the tests of the IR need to run. */
#ifndef P2O_TESTS_EXPECT_H
#define P2O_TESTS_EXPECT_H

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "ir/passes.h"
#include "report/report.h"

#define EXPECT(condition)                                                                          \
    ((condition) ? (void)0                                                                         \
                 : ((void)fprintf(stderr, "%s:%d: expected %s\n", __FILE__, __LINE__, #condition), \
                    abort()))

static inline const char *diagnostics_text(Ctx *ctx)
{
    Text json = {ctx};
    describe_diagnostics(&json, ctx);
    return json.v;
}

typedef struct {
    void (*run)(Builder *b);
    Builder builder;
} Test;

static inline void run_test_body(void *data)
{
    Test *test = data;
    test->run(&test->builder);
}

/* Runs a test on an empty graph. It must fail with `error` in its diagnostics, or with NULL, not.
 */
static inline void run_test(void (*run)(Builder *b), const char *error)
{
    Ctx ctx = {0};
    Graph graph = {0};
    Test test = {run, {&ctx, &graph}};
    bool has_ended = attempt(&ctx, run_test_body, &test);
    const char *said = diagnostics_text(&ctx);
    if (error ? has_ended || !strstr(said, error) : !has_ended) {
        (void)fprintf(stderr, "expected %s, but got %s\n", error ? error : "success", said);
        abort();
    }
    arena_free(&ctx.arena);
}

/* A new input of the graph. A size of -1 is dynamic. */
static inline Value *graph_input(Builder *b, DType dtype, Ints dims)
{
    dims = ints_copy(b->ctx, dims);
    for (int i = 0; i < dims.n; i++)
        dims.v[i] = dims.v[i] < 0 ? new_input_symbol(b) : dims.v[i];
    Value *input = new_value(b, dtype, dims);
    PUSH(b->ctx, b->graph->inputs, input);
    return input;
}

static inline void expect_graph(Builder *b, Graph *graph, const char *wanted)
{
    remove_dead_nodes(b, graph);
    verify_graph(b, graph, "a test");
    const char *text = graph_text(b, graph);
    if (!same_text(text, wanted)) {
        (void)fprintf(stderr, "expected\n%s\nbut got\n%s\n", wanted, text);
        abort();
    }
}

#endif
