/* What the two readers share. */
#include "paddle/read/draft.h"

#include <stdlib.h>
#include <string.h>

#include "base/limits.h"

void fail_damaged(const Draft *draft, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *cause = phrase_of_arguments(draft->ctx, format, arguments);
    va_end(arguments);
    fail(draft->ctx, CODE_DAMAGED_PROGRAM, "%s is damaged: %s", draft->file->name, cause);
}

const char *shared_text(Draft *draft, const char *text)
{
    size_t length = strlen(text);
    void **shared = map_slot(draft->ctx, &draft->texts, text, length);
    if (!*shared)
        *shared = (void *)valid_utf8(draft->ctx, copy_text(draft->ctx, text, length));
    return *shared;
}

bool is_bookkeeping(const char *attribute_name)
{
    static const char *const names[] = {
        "op_callstack", "op_device",  "op_dist_attr", "op_namescope",    "op_role",
        "op_role_var",  "origin_id",  "persistable",  "stop_gradient",   "struct_name",
        "use_cudnn",    "use_mkldnn", "use_onednn",   "with_quant_attr",
    };
    for (int i = 0; i < COUNT_OF(names); i++)
        if (names[i][0] == attribute_name[0] && same_text(names[i], attribute_name))
            return true;
    return false;
}

void check_nesting(const Draft *draft, int depth)
{
    if (depth > MAX_NESTING)
        fail(draft->ctx, CODE_LIMIT_EXCEEDED, "%s nests loops and branches more than %d deep",
             draft->file->name, MAX_NESTING);
}

void check_dims(const Draft *draft, const Var *var)
{
    if (var->dims.n > MAX_RANK)
        fail(draft->ctx, CODE_LIMIT_EXCEEDED, "%s has %d dimensions, and the limit is %d",
             var->name, var->dims.n, MAX_RANK);
    /* Paddle's inference computes with -1, so any negative size means "unknown". */
    for (int i = 0; i < var->dims.n; i++)
        var->dims.v[i] = max_int(var->dims.v[i], -1);
}

Cell *new_cell(Draft *draft, Var declared, int depth)
{
    check_dims(draft, &declared);
    Cell *cell = NEW(draft->scratch, Cell);
    *cell = (Cell){.declared = declared, .home = cell, .depth = depth};
    return cell;
}

Cell *weight_cell(Draft *draft, const char *key, Var declared)
{
    Ctx *ctx = draft->ctx;
    Cell *cell = map_get(&draft->weights, key);
    if (cell)
        return cell;
    if (declared.kind != VAR_TENSOR || declared.dtype == NO_DTYPE)
        fail(ctx, CODE_UNSUPPORTED_TYPE, "the weight %s is not a dense tensor of a supported type",
             declared.name);
    cell = new_cell(draft, declared, 0);
    map_put(ctx, &draft->weights, key, cell);

    Var *weight = copy_of(ctx, &declared, 1, sizeof(Var));
    weight->has_shape = true;
    weight->weight = NEW(ctx, Weight);
    weight->weight->key = copy_text(ctx, key, strlen(key));
    cell->current = weight;
    cell->declared.weight = weight->weight;
    PUSH(ctx, draft->program->weights, weight);
    return cell;
}

static void note_training(Draft *draft, const char *type)
{
    static const char optimisers[] = "sgd momentum adam adamw adamax adagrad adadelta rmsprop lamb "
                                     "sgd_ momentum_ adam_ adamw_ adamax_ adagrad_ rmsprop_ lamb_";
    if (draft->has_optimiser)
        return;
    draft->has_optimiser = has_word(optimisers, type);
    if (draft->has_optimiser || (!draft->training_operator && ends_with(type, "_grad")))
        draft->training_operator = type;
}

Op *new_operator(Draft *draft, const char *type, int block, int position)
{
    Op *op = NEW(draft->ctx, Op);
    op->type = shared_text(draft, type);
    op->dialect = draft->program->dialect;
    op->origin = NEW(draft->ctx, Origin);
    *op->origin = (Origin){op->type, .block = block, .position = position};
    if (same_text(type, "tensorrt_engine"))
        fail(draft->ctx, CODE_COMPILED_PROGRAM,
             "%s is a TensorRT cache: its tensorrt_engine operator holds no Paddle operators",
             draft->file->name);
    note_training(draft, op->type);
    draft->program->has_linear_quantizer |= ends_with(op->type, "quantize_linear");
    return op;
}

static Slot slot_of_one(Ctx *ctx, Var *var)
{
    return (Slot){NULL, {copy_of(ctx, &var, 1, sizeof(Var *)), 1, 1}};
}

void add_input(Draft *draft, Var *cell, int64_t column)
{
    cell->has_shape = cell->kind == VAR_TENSOR;
    PUSH(draft->ctx, draft->inputs, ((Port){cell, cell->name, column}));
}

/* The `fetch` that this makes is resolved, and dropped, on the way to SSA. */
void add_output(Draft *draft, Var *cell, const char *name, int64_t column)
{
    Ctx *ctx = draft->ctx;
    Var *fetched = &new_cell(draft, *cell, 0)->declared;
    Op *fetch = new_operator(draft, "fetch", 0, 0);
    PUSH(ctx, fetch->inputs, slot_of_one(ctx, cell));
    PUSH(ctx, fetch->outputs, slot_of_one(ctx, fetched));
    PUSH(ctx, draft->program->main.ops, fetch);
    PUSH(ctx, draft->outputs, ((Port){fetched, name, column}));
}

void make_flow(Draft *draft, Op *op, Flow flow, Slot condition, Vars operands, Vars results)
{
    bool is_named = op->dialect == P2O_LEGACY;
    op->flow = flow;
    op->inputs = op->outputs = (Slots){0};
    PUSH(draft->ctx, op->inputs, condition);
    if (flow == FLOW_LOOP)
        PUSH(draft->ctx, op->inputs, ((Slot){is_named ? "X" : NULL, operands}));
    PUSH(draft->ctx, op->outputs, ((Slot){is_named ? "Out" : NULL, results}));
}

static int compare_ports(const void *first, const void *second)
{
    const Port *a = first;
    const Port *b = second;
    return a->column != b->column ? (a->column > b->column ? 1 : -1) : strcmp(a->name, b->name);
}

static int compare_weights(const void *first, const void *second)
{
    return strcmp((*(Var *const *)first)->weight->key, (*(Var *const *)second)->weight->key);
}

static void sort(void *items, int count, size_t size, int (*compare)(const void *, const void *))
{
    if (count > 1)
        qsort(items, (size_t)count, size, compare);
}

static void refuse_training(const Draft *draft)
{
    /* Gradients alone do not prove it: some models give derivatives as their outputs. */
    if (draft->has_optimiser || (draft->training_operator && !draft->outputs.n))
        fail(draft->ctx, CODE_TRAINING_PROGRAM, "%s is a training program: it has the operator %s",
             draft->file->name, draft->training_operator);
    if (!draft->outputs.n)
        fail(draft->ctx, CODE_TRAINING_PROGRAM,
             "%s names no outputs, so it was not exported for inference", draft->file->name);
}

void finish_draft(Draft *draft)
{
    Ctx *ctx = draft->ctx;
    Program *program = draft->program;
    refuse_training(draft);
    sort(draft->inputs.v, draft->inputs.n, sizeof(Port), compare_ports);
    sort(draft->outputs.v, draft->outputs.n, sizeof(Port), compare_ports);
    sort(program->weights.v, program->weights.n, sizeof(Var *), compare_weights);

    Map seen = {0};
    for (int i = 0; i < draft->inputs.n; i++) {
        Port input = draft->inputs.v[i];
        if (map_get(&seen, input.name))
            fail_damaged(draft, "two inputs are named %s", input.name);
        map_put(ctx, &seen, input.name, input.cell);
        PUSH(ctx, program->main.arguments, input.cell);
    }
    for (int i = 0; i < draft->outputs.n; i++) {
        PUSH(ctx, program->main.results, draft->outputs.v[i].cell);
        PUSH(ctx, program->output_names, draft->outputs.v[i].name);
    }
}
