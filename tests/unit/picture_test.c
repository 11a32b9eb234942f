/* A C caller writes the steps itself, so any text may stand in any of their pairs. */
#include "expect.h"
#include "picture/picture.h"

// clang-format off
static P2oPair steps[] = {
    {"step", "input"}, {"name", "image"}, {"shape", "-1"}, {"shape", "40"}, {"shape", "width"},
    {"step", "channels"}, {"order", "bgr"},
    {"step", "scale"}, {"short", "16"}, {"longest", "64"}, {"limit", "48"}, {"multiple", "8"},
    {"byFactor", "1"}, {"interpolation", "cubic"},
    {"step", "line"}, {"height", "8"}, {"width", "16"}, {"widest", "32"},
    {"step", "resize"}, {"height", "6"}, {"width", "6"}, {"interpolation", "pillow-cubic"},
    {"step", "pad"}, {"height", "8"}, {"width", "8"}, {"before", "0.5"},
    {"fill", "1"}, {"fill", "2"}, {"fill", "3"},
    {"step", "crop"}, {"height", "4"}, {"width", "4"},
    {"step", "feed"},
    {"step", "feed"}, {"facts", "scale-y"}, {"facts", "one"},
};
// clang-format on

static void build(void *data)
{
    Builder *b = data;
    Model model = {0};
    b->graph = &model.graph;
    Value *inputs[] = {graph_input(b, F32, INTS(-1, 3, 4, 4)), graph_input(b, F32, INTS(-1, 2))};
    for (int i = 0; i < COUNT_OF(inputs); i++)
        PUSH(b->ctx, model.graph.outputs, unary(b, OP_Relu, inputs[i]));
    model.names = LIST_OF(Strings, const char *, "x", "scale", "y", "z");
    add_preprocessing(b, &model, steps, COUNT_OF(steps));
    remove_dead_nodes(b, &model.graph);
    verify_graph(b, &model.graph, "a test");
    EXPECT(model.graph.inputs.n == 1 && model.graph.inputs.v[0]->dtype == U8 && model.names.n == 3);
}

static bool is_accepted(void)
{
    Ctx ctx = {0};
    bool has_ended = attempt(&ctx, build, &(Builder){&ctx});
    EXPECT(!strstr(diagnostics_text(&ctx), "internal-error"));
    arena_free(&ctx.arena);
    return has_ended;
}

int main(void)
{
    static const char *const texts[] = {"", "0", "-3", "1e300", "nan", "step", "feed", "grey"};
    EXPECT(is_accepted());
    for (int i = 0; i < COUNT_OF(steps); i++) {
        P2oPair right = steps[i];
        for (int t = 0; t < COUNT_OF(texts); t++) {
            steps[i] = (P2oPair){texts[t], right.value};
            is_accepted();
            steps[i] = (P2oPair){right.key, texts[t]};
            bool is_refused = !is_accepted();
            EXPECT(is_refused || !has_word("height width short", right.key));
        }
        steps[i] = right;
    }
    return 0;
}
