/* Reads the protobuf programs of Paddle 1 and 2. */
#include <string.h>

#include "base/limits.h"
#include "paddle/read/attributes.h"

/* The kinds of variable that we tell apart, numbered as in the file. */
enum { DENSE_TENSOR = 7, FEED_HOLDER = 9, FETCH_HOLDER = 10, ARRAY = 13, READER = 15, RAW = 17 };
enum { FIRST_VERSION_WITH_0D = 2005000, BACKDATED_VERSION = 2004002, SCRATCH_SIZE = 128 << 10 };

typedef struct Scope {
    struct Scope *parent;
    Map cells;
    int depth;
} Scope;

typedef struct {
    Draft *draft;
    Paddle__Program *stored;
    Scratch scratch;
    Scope *scopes; /* one for each block */
    Vars shapeless;
    bool has_0d_result;
    bool has_devices; /* which only releases that write a version give their operators */
} Reader;

static const char *text_or_empty(const char *text)
{
    return text ? text : "";
}

static void *parse_part(Reader *r, const ProtobufCMessageDescriptor *type, ProtobufCBinaryData part)
{
    void *message = parse_message(&r->scratch, type, part.data, part.len);
    if (!message)
        fail_damaged(r->draft, "one of its operators or variables cannot be parsed");
    return message;
}

static Var named_var(Ctx *ctx, const char *name)
{
    return (Var){valid_utf8(ctx, copy_text(ctx, name, strlen(name))), VAR_OTHER};
}

static Var declared_var(Ctx *ctx, const char *name, const Paddle__Type *type)
{
    Var var = named_var(ctx, name);
    if (!type || (type->kind != DENSE_TENSOR && type->kind != ARRAY))
        return var;
    var.kind = type->kind == ARRAY ? VAR_ARRAY : VAR_TENSOR;
    const Paddle__LodTensor *lod = type->kind == ARRAY ? type->tensor_array : type->lod_tensor;
    if (lod && lod->tensor) {
        int rank = (int)lod->tensor->n_dims;
        var.dtype = dtype_of_paddle_number(lod->tensor->data_type);
        var.dims = (Ints){copy_of(ctx, lod->tensor->dims, rank, sizeof(int64_t)), rank, rank};
        var.has_shape = rank > 0;
        var.lod_level = lod->lod_level;
    }
    return var;
}

static bool is_weight(const Paddle__Variable *stored)
{
    int kind = stored->type ? stored->type->kind : RAW;
    return stored->persistable && kind != FEED_HOLDER && kind != FETCH_HOLDER && kind != READER &&
           kind != RAW;
}

static void declare_variables(Reader *r, size_t block)
{
    Ctx *ctx = r->draft->ctx;
    const Paddle__Block *stored = r->stored->blocks[block];
    for (size_t i = 0; i < stored->n_vars; i++) {
        const Paddle__Variable *var = parse_part(r, &paddle__variable__descriptor, stored->vars[i]);
        const char *name = text_or_empty(var->name);
        Var declared = declared_var(ctx, name, var->type);
        /* A cell's depth is known only once an operator has entered its block. */
        Cell *cell = is_weight(var) ? weight_cell(r->draft, name, declared)
                                    : new_cell(r->draft, declared, -1);
        map_put(r->draft->scratch, &r->scopes[block].cells, name, cell);
        if (declared.kind == VAR_TENSOR && declared.dtype && !declared.has_shape)
            PUSH(ctx, r->shapeless, &cell->declared);
    }
}

static Var *find_cell(Reader *r, const Scope *scope, const char *name)
{
    for (; scope; scope = scope->parent) {
        Cell *cell = map_get(&scope->cells, name);
        if (cell) {
            if (cell->depth < 0)
                cell->depth = scope->depth;
            return &cell->declared;
        }
    }
    /* Paddle keeps the weights of every block in its outermost scope. */
    Cell *cell = map_get(&r->draft->weights, name);
    if (!cell) {
        cell = new_cell(r->draft, named_var(r->draft->ctx, name), 0);
        cell->declared.kind = VAR_TENSOR;
    }
    map_put(r->draft->scratch, &r->scopes[0].cells, name, cell);
    return &cell->declared;
}

static void add_slot(Reader *r, const Scope *scope, Slots *slots, const char *name,
                     char *const *arguments, size_t count)
{
    Slot slot = {shared_text(r->draft, text_or_empty(name))};
    RESERVE(r->draft->ctx, slot.vars, count);
    for (size_t i = 0; i < count; i++)
        if (arguments[i] && !same_text(arguments[i], "@EMPTY@"))
            slot.vars.v[slot.vars.n++] = find_cell(r, scope, arguments[i]);
    if (slot.vars.n)
        PUSH(r->draft->ctx, *slots, slot);
}

static Slots read_slots(Reader *r, const Scope *scope, Paddle__Slot *const *stored, size_t count)
{
    Slots slots = {0};
    RESERVE(r->draft->ctx, slots, count);
    for (size_t i = 0; i < count; i++)
        add_slot(r, scope, &slots, stored[i]->parameter, stored[i]->arguments,
                 stored[i]->n_arguments);
    return slots;
}

static void read_attribute(Reader *r, const Scope *scope, Op *op, const Paddle__Attribute *stored)
{
    Draft *draft = r->draft;
    const char *name = text_or_empty(stored->name);
    if (same_text(name, "__@kernel_type_attr@__"))
        fail(draft->ctx, CODE_COMPILED_PROGRAM, "%s was optimised for Paddle-Lite",
             draft->file->name);
    if (same_text(name, "op_namescope") && stored->s && strlen(stored->s) > 1)
        op->origin->layer = shared_text(draft, stored->s);
    r->has_devices |= same_text(name, "op_device");
    if (is_bookkeeping(name))
        return;
    if (stored->type == LEGACY_VAR)
        add_slot(r, scope, &op->inputs, name, &stored->var_name, 1);
    else if (stored->type == LEGACY_VARS)
        add_slot(r, scope, &op->inputs, name, stored->vars_name, stored->n_vars_name);
    else
        PUSH(draft->ctx, op->attributes, legacy_attribute(draft, name, stored));
}

static Op *read_operator(Reader *r, int block, int position)
{
    const Scope *scope = &r->scopes[block];
    const Paddle__Operator *stored =
        parse_part(r, &paddle__operator__descriptor, r->stored->blocks[block]->ops[position]);
    if (!stored->type)
        fail_damaged(r->draft, "operator %d has no type", position);
    Op *op = new_operator(r->draft, stored->type, block, position);
    op->inputs = read_slots(r, scope, stored->inputs, stored->n_inputs);
    op->outputs = read_slots(r, scope, stored->outputs, stored->n_outputs);
    int kept = 0;
    for (size_t i = 0; i < stored->n_attrs; i++)
        kept += !is_bookkeeping(text_or_empty(stored->attrs[i]->name));
    RESERVE(r->draft->ctx, op->attributes, kept);
    for (size_t i = 0; i < stored->n_attrs; i++)
        read_attribute(r, scope, op, stored->attrs[i]);
    return op;
}

static int64_t int_attribute(const Op *op, const char *name, int64_t fallback)
{
    const Attribute *attribute = attribute_named(op, name);
    bool is_int = attribute && attribute->kind == ATTRIBUTE_INTS && attribute->ints.n == 1;
    return is_int ? attribute->ints.v[0] : fallback;
}

static Var *single(Slots slots, const char *name)
{
    Vars vars = slot_named(slots, name);
    return vars.n == 1 ? vars.v[0] : NULL;
}

static Var *required(const Reader *r, const Op *op, Slots slots, const char *name)
{
    Var *var = single(slots, name);
    if (!var)
        fail_damaged(r->draft, "operator %d (%s) needs one variable as %s", op->origin->position,
                     op->type, name);
    return var;
}

static void read_block(Reader *r, int block, Region *region);

static Region read_sub_block(Reader *r, const Op *op)
{
    const Attribute *blocks = attribute_named(op, "blocks"); /* the forward one comes first */
    bool has_several = blocks && blocks->kind == ATTRIBUTE_INTS && blocks->ints.n;
    int64_t block = has_several ? blocks->ints.v[0] : int_attribute(op, "sub_block", 0);
    if (block < 0 || (uint64_t)block >= r->stored->n_blocks)
        fail_damaged(r->draft, "it lacks block %lld, which a %s runs", (long long)block, op->type);
    Scope *scope = &r->scopes[block];
    if (block == 0 || scope->parent)
        fail_damaged(r->draft, "block %d is entered from two places", (int)block);
    scope->parent = &r->scopes[op->origin->block];
    scope->depth = scope->parent->depth + 1;
    check_nesting(r->draft, scope->depth);
    Region region = {0};
    read_block(r, (int)block, &region);
    return region;
}

static void read_while(Reader *r, Op *op)
{
    Var *condition = required(r, op, op->inputs, "Condition");
    Region body = read_sub_block(r, op);
    PUSH(r->draft->ctx, body.results, condition);
    PUSH(r->draft->ctx, op->regions, body);
    make_flow(r->draft, op, FLOW_LOOP, (Slot){"Condition", body.results}, (Vars){0}, (Vars){0});
}

/* Without a scalar condition, the block runs when none of its inputs is empty. */
static void read_conditional_block(Reader *r, Op *op)
{
    const char *name = int_attribute(op, "is_scalar_condition", false) ? "Cond" : "Input";
    if (same_text(name, "Cond"))
        required(r, op, op->inputs, name);
    Region then = read_sub_block(r, op);
    PUSH(r->draft->ctx, op->regions, then);
    PUSH(r->draft->ctx, op->regions, (Region){0});
    make_flow(r->draft, op, FLOW_BRANCH, (Slot){name, slot_named(op->inputs, name)}, (Vars){0},
              (Vars){0});
}

/* A variable of a `recurrent`'s own block. Its steps have the names of the sequences outside. */
static Var *step_cell(Reader *r, const Op *op, const char *name)
{
    const Scope *scope = &r->scopes[int_attribute(op, "sub_block", 0)];
    Var *cell = find_cell(r, scope, name);
    if (cell_of(cell)->depth != scope->depth)
        fail_damaged(r->draft, "the block of operator %d (recurrent) lacks %s",
                     op->origin->position, name);
    return cell;
}

static Var *state_cell(Reader *r, const Op *op, const char *list, int index)
{
    const Attribute *names = attribute_named(op, list);
    if (!names || names->kind != ATTRIBUTE_STRINGS || index >= names->strings.n)
        fail_damaged(r->draft, "operator %d (recurrent) has too few %s", op->origin->position,
                     list);
    return step_cell(r, op, names->strings.v[index]);
}

static Var *spare_cell(Reader *r, const Var *like)
{
    return &new_cell(r->draft, (Var){like->name, VAR_TENSOR}, MAX_NESTING + 1)->declared;
}

static void read_recurrent(Reader *r, Op *op)
{
    Ctx *ctx = r->draft->ctx;
    Vars sequences = slot_named(op->inputs, "inputs");
    Vars states = slot_named(op->inputs, "initial_states");
    Vars stacks = slot_named(op->outputs, "outputs");
    if (!sequences.n)
        fail_damaged(r->draft, "operator %d (recurrent) has no sequence", op->origin->position);
    Region body = read_sub_block(r, op);
    Vars firsts = {0};
    Vars finals = {0};
    PUSH(ctx, body.results, sequences.v[0]);
    for (int i = 0; i < sequences.n + states.n; i++) {
        int state = i - sequences.n;
        Var *first = state < 0 ? sequences.v[i] : states.v[state];
        Var *argument =
            state < 0 ? step_cell(r, op, first->name) : state_cell(r, op, "ex_states", state);
        argument->passing = state < 0 ? PASSING_STEP : PASSING_CARRIED;
        PUSH(ctx, firsts, first);
        PUSH(ctx, body.arguments, argument);
        PUSH(ctx, body.results, state < 0 ? argument : state_cell(r, op, "states", state));
        PUSH(ctx, finals, spare_cell(r, argument));
    }
    for (int i = 0; i < stacks.n; i++) {
        Var *argument = spare_cell(r, stacks.v[i]);
        argument->passing = PASSING_STACKED;
        PUSH(ctx, firsts, sequences.v[0]);
        PUSH(ctx, body.arguments, argument);
        PUSH(ctx, body.results, step_cell(r, op, stacks.v[i]->name));
        PUSH(ctx, finals, stacks.v[i]);
    }
    PUSH(ctx, op->regions, body);
    make_flow(r->draft, op, FLOW_LOOP, (Slot){"inputs", {sequences.v, 1}}, firsts, finals);
}

static bool has_cell(Slots slots, const Var *cell)
{
    for (int s = 0; s < slots.n; s++)
        for (int i = 0; i < slots.v[s].vars.n; i++)
            if (slots.v[s].vars.v[i] == cell)
                return true;
    return false;
}

typedef struct {
    const Var *condition;
    const Var *negation;
    bool is_touched;
} Watch;

static void watch_conditions(Op *op, void *data)
{
    Watch *watch = data;
    watch->is_touched |= has_cell(op->outputs, watch->condition) ||
                         has_cell(op->outputs, watch->negation) ||
                         has_cell(op->inputs, watch->negation);
}

/* Paddle writes an if-else as a block, the negation of its condition and a second block. Makes the
 * second the `else` of the first, where `region` ends in the other two. */
static bool merge_else(Region *region, const Op *second)
{
    if (region->ops.n < 2)
        return false;
    Op **last = &region->ops.v[region->ops.n - 1];
    Op *first = last[-1];
    Op *negation = last[0];
    Watch watch = {single(first->inputs, "Cond"), single(second->inputs, "Cond")};
    if (first->flow != FLOW_BRANCH || first->regions.v[1].ops.n || !watch.condition ||
        !watch.negation || watch.condition == watch.negation ||
        !same_text(negation->type, "logical_not") ||
        single(negation->inputs, "X") != watch.condition ||
        single(negation->outputs, "Out") != watch.negation)
        return false;
    visit_operators(&first->regions.v[0], watch_conditions, &watch);
    if (watch.is_touched)
        return false;
    first->regions.v[1] = second->regions.v[0];
    last[-1] = negation;
    last[0] = first;
    return true;
}

/* Running statistics are written back unchanged at inference. Without those writes they stay
 * weights, in a loop and in a layer that is called twice. */
static void drop_statistics(Op *op)
{
    for (int s = 0; s < op->outputs.n; s++) {
        Slot *slot = &op->outputs.v[s];
        if (slot->vars.v[0]->weight && has_cell(op->inputs, slot->vars.v[0]) &&
            has_word("MeanOut VarianceOut OutScale OutState OutAccum", slot->name))
            slot->vars.n = 0;
    }
}

static void add_port(Reader *r, const Op *op)
{
    int64_t column = int_attribute(op, "col", 0);
    if (op->origin->block)
        fail_damaged(r->draft, "block %d has a %s", op->origin->block, op->type);
    if (same_text(op->type, "feed")) {
        add_input(r->draft, required(r, op, op->outputs, "Out"), column);
    } else {
        Var *cell = required(r, op, op->inputs, "X");
        add_output(r->draft, cell, cell->name, column);
    }
}

/* Brings an operator into the draft's form, and tells whether it remains one. */
static bool adapt_operator(Reader *r, Region *region, Op *op)
{
    const char *type = op->type;
    if (same_text(type, "feed") || same_text(type, "fetch")) {
        add_port(r, op);
        return false;
    }
    if (same_text(type, "conditional_block") || same_text(type, "conditional_block_infer")) {
        read_conditional_block(r, op);
        return !merge_else(region, op);
    }
    if (same_text(type, "pylayer")) { /* it only wraps a block, to give it a gradient */
        Region block = read_sub_block(r, op);
        for (int i = 0; i < block.ops.n; i++)
            PUSH(r->draft->ctx, region->ops, block.ops.v[i]);
        return false;
    }
    if (same_text(type, "assign") && single(op->inputs, "X"))
        return single(op->inputs, "X") != single(op->outputs, "Out");

    if (same_text(type, "while"))
        read_while(r, op);
    else if (same_text(type, "recurrent"))
        read_recurrent(r, op);
    else if (same_text(type, "write_to_array") || same_text(type, "select_output"))
        /* These leave part of what their outputs held before. */
        PUSH(r->draft->ctx, op->inputs, ((Slot){"Previous", slot_named(op->outputs, "Out")}));
    else
        drop_statistics(op);
    return true;
}

/* Paddle has always inferred these operators' shapes, so there no dimensions can only mean 0-D. */
static bool gives_0d(const Op *op)
{
    const Var *out = single(op->outputs, "Out");
    return out && out->dtype && !out->dims.n &&
           (starts_with(op->type, "reduce_") || has_word("fill_constant mean slice", op->type));
}

static void read_block(Reader *r, int block, Region *region)
{
    int count = (int)r->stored->blocks[block]->n_ops;
    RESERVE(r->draft->ctx, region->ops, count);
    for (int position = 0; position < count; position++) {
        Op *op = read_operator(r, block, position);
        r->has_0d_result |= gives_0d(op);
        if (adapt_operator(r, region, op))
            PUSH(r->draft->ctx, region->ops, op);
    }
}

/* Before Paddle had 0-D tensors, no dimensions meant that none were inferred. The version can be
 * missing or backdated, so a result, an input or a weight without dimensions is proof too. */
static void settle_shapeless(const Reader *r)
{
    int64_t version = r->draft->program->version;
    bool has_0d = version >= FIRST_VERSION_WITH_0D ||
                  (r->has_0d_result && (!version || version == BACKDATED_VERSION));
    for (int i = 0; i < r->shapeless.n; i++)
        has_0d |= r->shapeless.v[i]->has_shape || r->shapeless.v[i]->weight;
    for (int i = 0; i < r->shapeless.n; i++)
        r->shapeless.v[i]->has_shape = has_0d;
}

void read_legacy(Draft *draft, const uint8_t *bytes, size_t size)
{
    Ctx *ctx = draft->ctx;
    Scratch lasting = new_scratch(draft->scratch, size / 8 * 8);
    Reader r = {draft, parse_message(&lasting, &paddle__program__descriptor, bytes, size)};
    if (!r.stored || !r.stored->n_blocks)
        fail_damaged(draft, "it is cut short or garbled, at a length of %d bytes", (int)size);
    draft->program->version = r.stored->version ? max_int(r.stored->version->version, 0) : 0;
    r.scratch = new_scratch(draft->scratch, SCRATCH_SIZE);
    r.scopes = NEW_ARRAY(ctx, Scope, (int64_t)r.stored->n_blocks);
    for (size_t block = 0; block < r.stored->n_blocks; block++)
        declare_variables(&r, block);
    read_block(&r, 0, &draft->program->main);
    /* A file still parses when it is cut between two fields, and the version follows the blocks. */
    if (!r.stored->version && r.has_devices)
        fail_damaged(draft, "it is cut short, before the version that Paddle writes at its end");
    settle_shapeless(&r);
    arena_give_back(&draft->scratch->arena, lasting.bytes, lasting.size);
}
