#include "picture/picture.h"

#include <stdlib.h>

#include "base/diagnostics.h"
#include "base/text.h"
#include "ir/passes.h"
#include "ir/words/formulas.h"
#include "picture/step.h"

/* A setting that has a number for each channel, shaped to broadcast. A grey picture takes one. */
static Value *per_channel(Step step, const Picture *picture, const char *key)
{
    Floats numbers = step_numbers(step, key);
    if (numbers.n != 3)
        reject_step(step, key);
    numbers.n = (int)static_dim(step.b, picture->pixels, 1);
    return float_tensor(step.b, F32, INTS(numbers.n, 1, 1), numbers);
}

static void reorder_channels(Step step, Picture *picture)
{
    Builder *b = step.b;
    const char *order = step_text(step, "order");
    if (!has_word("bgr grey", order) || static_dim(b, picture->pixels, 1) != 3)
        reject_step(step, "order");
    if (same_text(order, "bgr")) {
        picture->pixels = gather(b, picture->pixels, VECTOR(b, 2, 1, 0), 1);
        return;
    }
    Value *luma = float_tensor(b, F32, INTS(3, 1, 1), FLOATS(0.299, 0.587, 0.114));
    picture->pixels =
        as_bytes(b, reduce(b, OP_ReduceSum, mul(b, picture->pixels, luma), INTS(1), true));
}

static void normalize(Step step, Picture *picture)
{
    Value *centered = sub(step.b, picture->pixels, per_channel(step, picture, "mean"));
    picture->pixels = divide(step.b, centered, per_channel(step, picture, "std"));
}

/* As in the toolkits, a picture that does not come to this size is an error when the model runs. */
static Value *of_size(Builder *b, Value *pixels, Value *sizes)
{
    return reshape(b, pixels, SHAPE(b, sizes_of(b, pixels, 0, 2), sizes));
}

static Value *at_least_0(Builder *b, Value *sizes)
{
    return mul(b, sizes, cast(b, is_above(b, cast(b, sizes, F32), 0), I64));
}

static void crop_center(Step step, Picture *picture)
{
    Builder *b = step.b;
    Value *sizes = VECTOR(b, step_size(step, "height"), step_size(step, "width"));
    Value *starts = at_least_0(b, over(b, sub(b, sizes_of(b, picture->pixels, 2, 4), sizes), 2));
    Value *part = slice(b, picture->pixels, starts, add(b, starts, sizes), VECTOR(b, 2, 3), NULL);
    picture->pixels = of_size(b, part, sizes);
}

static void pad_picture(Step step, Picture *picture)
{
    Builder *b = step.b;
    Value *from = sizes_of(b, picture->pixels, 2, 4);
    bool is_fixed = !step_number(step, "multiple");
    Value *sizes = is_fixed ? VECTOR(b, step_size(step, "height"), step_size(step, "width"))
                            : up_to_multiple(b, from, step_size(step, "multiple"));
    Value *extra = at_least_0(b, sub(b, sizes, from));
    if (step_number(step, "ifSumBelow")) {
        Value *sum = cast(b, add(b, item_of(b, from, 0), item_of(b, from, 1)), F32);
        extra = mul(b, extra, cast(b, is_below(b, sum, step_number(step, "ifSumBelow")), I64));
    }
    Value *before = cast(b, times(b, cast(b, extra, F32), step_number(step, "before")), I64);
    Value *none = repeated(b, 0, 2);
    Value *pads = step_number(step, "before") ? SHAPE(b, none, before, none, sub(b, extra, before))
                                              : SHAPE(b, none, none, none, extra);
    Value *fill = per_channel(step, picture, "fill");
    double first = step_number(step, "fill");
    Value *padded = is_all(b, fill, first)
                        ? pad(b, picture->pixels, pads, scalar(b, F32, first))
                        : add(b, pad(b, sub(b, picture->pixels, fill), pads, NULL), fill);
    picture->pixels =
        is_fixed && !step_number(step, "atLeast") ? of_size(b, padded, sizes) : padded;
}

static const struct {
    const char *name;
    void (*apply)(Step step, Picture *picture);
} step_kinds[] = {
    {"channels", reorder_channels}, {"resize", resize_to_size}, {"scale", resize_by_scale},
    {"line", resize_line},          {"crop", crop_center},      {"pad", pad_picture},
    {"normalize", normalize},
};

static void apply_step(Step step, Picture *picture)
{
    for (int i = 0; i < COUNT_OF(step_kinds); i++)
        if (same_text(step_kinds[i].name, step.pairs[0].value)) {
            step_kinds[i].apply(step, picture);
            return;
        }
    reject_step(step, "name");
}

/* A row of facts for each picture, such as a detector's im_shape. */
static Value *side_input(Step step, const Picture *picture, Strings facts)
{
    static const char *const names[] = {"height",        "width",         "resized-height",
                                        "resized-width", "padded-height", "padded-width",
                                        "scale-y",       "scale-x",       "one"};
    Builder *b = step.b;
    Value *all =
        concat(b,
               VALUES(picture->original, picture->resized, picture_sizes(b, picture->pixels),
                      picture->factors, float_vector(b, F64, FLOATS(1))),
               0);
    Ints places = {0};
    for (int i = 0; i < facts.n; i++) {
        int place = 0;
        while (!same_text(names[place], facts.v[i]))
            if (++place == COUNT_OF(names))
                reject_step(step, "facts");
        PUSH(b->ctx, places, place);
    }
    Value *shape = SHAPE(b, size_of(b, picture->pixels, 0), int_scalar(b, facts.n));
    return expand(b, gather(b, cast(b, all, F32), int_vector(b, places), 0), shape);
}

static void feed(Step step, const Picture *picture, Value *input)
{
    Builder *b = step.b;
    Strings facts = step_texts(step, "facts");
    Value *value =
        cast(b, facts.n ? side_input(step, picture, facts) : picture->pixels, input->dtype);
    if (value->rank != input->rank)
        reject_step(step, "input");
    for (int axis = 0; axis < input->rank; axis++) {
        Dim given = value->dims[axis];
        if (is_known(given) && is_known(input->dims[axis]) && given != input->dims[axis])
            reject_step(step, "input");
        /* The network's values speak of its inputs' symbols. */
        if (!value->contents)
            assume_dim(value, axis, input->dims[axis]);
    }
    input->replacement = value;
}

/* A word is a size, -1, or the name of a dynamic size. */
static Dim parse_dim(Step step, Model *model, const char *word)
{
    char *end;
    long long size = strtoll(word, &end, 10);
    if (!*end && size != -1 && (size < 1 || size > INT32_MAX))
        reject_step(step, "shape");
    if (!*end)
        return size > 0 ? size : new_input_symbol(step.b);
    for (int i = 0; i < model->named_dims.n; i++)
        if (same_text(model->named_dims.v[i].name, word))
            return model->named_dims.v[i].dim;
    Ctx *ctx = step.b->ctx;
    NamedDim named = {new_input_symbol(step.b), format_text(ctx, "%s", valid_utf8(ctx, word))};
    PUSH(ctx, model->named_dims, named);
    return named.dim;
}

/* Gives the picture, and leaves the model with its name in the place of all its inputs' names. */
static Value *new_input(Step step, Model *model)
{
    Ctx *ctx = step.b->ctx;
    Strings words = step_texts(step, "shape");
    if (!same_text(step.pairs[0].value, "input") || words.n != 3)
        reject_step(step, "shape");
    Ints dims = {0};
    for (int i = 0; i < words.n; i++)
        PUSH(ctx, dims, parse_dim(step, model, words.v[i]));
    PUSH(ctx, dims, 3);
    /* Outputs that have the network's batch size then have the picture's. */
    for (int i = 0; i < model->graph.inputs.n; i++)
        if (model->graph.inputs.v[i]->rank == 4 && same_text(words.v[0], "-1"))
            dims.v[0] = model->graph.inputs.v[i]->dims[0];

    Strings names = {0};
    PUSH(ctx, names, format_text(ctx, "%s", valid_utf8(ctx, step_text(step, "name"))));
    for (int i = model->graph.inputs.n; i < model->names.n; i++) {
        if (same_text(model->names.v[i], names.v[0]) || !*names.v[0])
            reject_option(ctx, "rename", NULL, "the new name \"%s\" is empty or already in use",
                          names.v[0]);
        PUSH(ctx, names, model->names.v[i]);
    }
    model->names = names;
    return new_value(step.b, U8, dims);
}

static Step step_at(Builder *b, const P2oPair *pairs, const P2oPair *end)
{
    Step step = {b, pairs, 1};
    while (pairs + step.count < end && !same_text(pairs[step.count].key, "step"))
        step.count++;
    return step;
}

static void read_replacements(Node *node, void *data)
{
    (void)data;
    resolve(node->inputs);
    for (int a = 0; a < node->attrs.n; a++)
        if (node->attrs.v[a].kind == ATTR_GRAPH)
            resolve(node->attrs.v[a].graph->outputs);
}

void add_preprocessing(Builder *b, Model *model, const P2oPair *steps, size_t count)
{
    Ctx *ctx = b->ctx;
    Graph *graph = &model->graph;
    Graph front = {0};
    b->graph = &front;
    ctx->origin = NEW(ctx, Origin);
    *ctx->origin = (Origin){.type = "preprocess", .position = -1};
    map_put_at(ctx, &model->precise_origins, ctx->origin, b);

    const P2oPair *end = steps + count;
    Step step = step_at(b, steps, end);
    Value *image = new_input(step, model);
    Picture picture = {transpose(b, cast(b, image, F32), INTS(0, 3, 1, 2))};
    picture.original = picture.resized = picture_sizes(b, picture.pixels);
    picture.factors = float_vector(b, F64, FLOATS(1, 1));
    int fed = 0;
    while (step.pairs + step.count < end) {
        step = step_at(b, step.pairs + step.count, end);
        if (same_text(step.pairs[0].value, "feed") && fed < graph->inputs.n)
            feed(step, &picture, graph->inputs.v[fed++]);
        else
            apply_step(step, &picture);
    }
    if (fed < graph->inputs.n)
        reject_step(step, "feed");

    for (int i = 0; i < graph->nodes.n; i++)
        PUSH(ctx, front.nodes, graph->nodes.v[i]);
    graph->nodes = front.nodes;
    graph->inputs = one_value(b, image);
    visit_nodes(graph, read_replacements, NULL);
    resolve(graph->outputs);
    b->graph = NULL;
    ctx->origin = NULL;
}
