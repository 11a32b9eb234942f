/* if, conditional_block, select_input and select_output. */
#include "lower/control/paths.h"

/* One side of an If. Both are built before either is finished, since each may have to take on a
 * type from the other. */
typedef struct {
    Graph graph;
    Vars vars;
    Values values;
} Side;

static void pass_tensor(Builder *b, Side *sides, int index)
{
    Value *values[] = {sides[0].values.v[index], sides[1].values.v[index]};
    if (!have_one_type(values[0], values[1])) {
        bool can[] = {can_coerce(b, values[0], values[1]), can_coerce(b, values[1], values[0])};
        int yielding = can[0] && can[1] ? values[1]->rank <= values[0]->rank : can[1];
        if (is_placeholder(b, values[!yielding]))
            yielding = !yielding;
        b->graph = &sides[yielding].graph;
        if (can[yielding])
            values[yielding] =
                coerce(b, sides[yielding].vars.v[index], values[yielding], values[!yielding]);
    }
    for (int i = 0; i < 2; i++)
        PUSH(b->ctx, sides[i].graph.outputs, values[i]);
}

static Array *array_on(Builder *b, const Side *side, int index)
{
    Value *value = side->values.v[index];
    if (is_placeholder(b, value))
        return array_of_list(b, NO_VALUES);
    if (!as_array(value))
        REFUSE(b, "a value is an array on one path and a tensor on another");
    return as_array(value);
}

/* Gives the items' type, which is none when both arrays are empty and nothing is passed. */
static ItemType pass_array(Builder *b, Side *sides, int index)
{
    Array *arrays[] = {array_on(b, &sides[0], index), array_on(b, &sides[1], index)};
    ItemType types[] = {item_type(b, arrays[0]), item_type(b, arrays[1])};
    ItemType type = common_item_type(b, types[0], types[1]);
    type.dims = ints_copy(b->ctx, type.dims);
    for (int i = 0; i < type.dims.n; i++)
        if (!types[0].dtype || !types[1].dtype) /* a symbol of one side means nothing outside it */
            type.dims.v[i] = max_int(type.dims.v[i], ANY_SIZE);
    for (int i = 0; i < 2 && type.dtype; i++) {
        b->graph = &sides[i].graph;
        const Array *array = packed(b, arrays[i], type);
        PUSH(b->ctx, sides[i].graph.outputs, array->elements);
        PUSH(b->ctx, sides[i].graph.outputs, array->table);
    }
    return type;
}

static Values finished_side(Builder *b, bool taken, const void *data)
{
    const Graph *graph = &((const Side *)data)[!taken].graph;
    b->graph->nodes = graph->nodes;
    return graph->outputs;
}

static bool holds_array(const Side *sides, int index)
{
    return as_array(sides[0].values.v[index]) || as_array(sides[1].values.v[index]);
}

/* A value that both sides give was made outside them, and need not pass through the If. */
static bool is_shared(const Side *sides, int index)
{
    return sides[0].values.v[index] == sides[1].values.v[index];
}

/* `condition` is not a constant. */
static Values merge_sides(Builder *b, Value *condition, Side *sides)
{
    Graph *outer = b->graph;
    Values merged = clone_values(b, sides[0].values);
    ItemType *types = NEW_ARRAY(b->ctx, ItemType, merged.n);
    for (int i = 0; i < merged.n; i++) {
        if (is_shared(sides, i))
            continue;
        if (holds_array(sides, i))
            types[i] = pass_array(b, sides, i);
        else
            pass_tensor(b, sides, i);
    }
    b->graph = outer;

    Values outputs = branch(b, condition, finished_side, sides);
    for (int i = 0, next = 0; i < merged.n; i++) {
        if (types[i].dtype) {
            merged.v[i] =
                &array_of_parts(b, types[i], outputs.v[next], outputs.v[next + 1])->handle;
            next += 2;
        } else if (!is_shared(sides, i)) {
            merged.v[i] =
                holds_array(sides, i) ? &array_of_list(b, NO_VALUES)->handle : outputs.v[next++];
        }
    }
    return merged;
}

/* An old conditional_block has no condition, and runs when none of its inputs is empty. */
static Value *branch_condition(Builder *b, const Op *op)
{
    Slot slot = op->inputs.v[0];
    if (!slot.name || same_text(slot.name, "Cond"))
        return cast(b, as_scalar(b, tensor_value(b, slot.vars.v[0])), BOOL);
    Value *count = int_scalar(b, 1);
    for (int i = 0; i < slot.vars.n; i++) {
        Value *input = tensor_value(b, slot.vars.v[i]);
        count = minimum(b, count, size_product(b, input, 0, input->rank));
    }
    return cast(b, count, BOOL);
}

static void lower_if(Builder *b, const Op *op)
{
    REQUIRE(b, op->flow == FLOW_BRANCH, "it has no blocks");
    accept_all_arguments(b);
    Value *condition = branch_condition(b, op);
    int64_t known;
    Values results;
    if (known_int(b, condition, &known)) {
        results = lower_path(b, &op->regions.v[!known], NO_VALUES);
    } else {
        Graph *outer = b->graph;
        Side *sides = NEW_ARRAY(b->ctx, Side, 2);
        for (int i = 0; i < 2; i++) {
            b->graph = &sides[i].graph;
            sides[i].vars = op->regions.v[i].results;
            sides[i].values = lower_path(b, &op->regions.v[i], NO_VALUES);
        }
        b->graph = outer;
        results = merge_sides(b, condition, sides);
    }
    for (int i = 0; i < results.n; i++)
        bind_var(b, op->outputs.v[0].vars.v[i], results.v[i]);
}

/* The value of `chosen` when the mask is `index`, or else `otherwise`, which `other` holds. */
static Value *selected(Builder *b, Value *mask, int index, Var *chosen, Var *other,
                       Value *otherwise)
{
    Value *condition = equal(b, mask, scalar_like(b, mask, index));
    int64_t known;
    if (known_int(b, condition, &known))
        return known ? passed_value(b, chosen) : otherwise;
    Side sides[] = {
        {.vars = {&chosen, 1}, .values = VALUES(passed_value(b, chosen))},
        {.vars = {&other, 1}, .values = VALUES(otherwise)},
    };
    return merge_sides(b, condition, sides).v[0];
}

static Value *mask_of(Builder *b, Vars mask)
{
    REQUIRE(b, mask.n == 1, "it needs one mask");
    accept_all_arguments(b);
    return cast(b, as_scalar(b, tensor_value(b, mask.v[0])), I32);
}

static void lower_select_input(Builder *b, const Op *op)
{
    Value *mask =
        mask_of(b, is_legacy(op) ? slot_named(op->inputs, "Mask") : slot_at(op->inputs, 0));
    Vars choices = slot_named(op->inputs, "X");
    for (int s = 1; !is_legacy(op) && s < op->inputs.n; s++)
        for (int i = 0; i < op->inputs.v[s].vars.n; i++)
            PUSH(b->ctx, choices, op->inputs.v[s].vars.v[i]);
    Vars out = result_vars(b, op, 0);
    REQUIRE(b, choices.n && out.n == 1, "it needs choices and one output");

    Value *value = passed_value(b, choices.v[0]);
    for (int i = 1; i < choices.n; i++)
        value = selected(b, mask, i, choices.v[i], choices.v[i - 1], value);
    bind_var(b, out.v[0], value);
}

/* The outputs that the mask passes over keep what they held. One that held nothing may hold X. */
static void lower_select_output(Builder *b, const Op *op)
{
    Value *mask = mask_of(b, slot_named(op->inputs, "Mask"));
    Vars x = slot_named(op->inputs, "X");
    Vars previous = slot_named(op->inputs, "Previous");
    Vars out = result_vars(b, op, 0);
    REQUIRE(b, x.n == 1 && previous.n == out.n, "it needs one input");
    for (int i = 0; i < out.n; i++) {
        Var *held =
            previous.v[i]->is_undefined && x.v[0]->kind != VAR_ARRAY ? x.v[0] : previous.v[i];
        bind_var(b, out.v[i], selected(b, mask, i, x.v[0], held, passed_value(b, held)));
    }
}

const Lowering branch_lowerings[] = {
    {lower_if, .pir = "if(cond)", .legacy = "conditional_block|conditional_block_infer(cond)"},
    {lower_select_input, .both = "select_input(mask)", .is_selection = true},
    {lower_select_output, .legacy = "select_output(x, mask)", .is_selection = true},
    {0},
};
