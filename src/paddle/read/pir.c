/* Reads the JSON programs of Paddle 3. */
#include <string.h>

#include "paddle/read/aliases.h"
#include "paddle/read/attributes.h"

enum { NEWEST_VERSION = 4, OPERATOR_DEPTH = 8 /* program.regions[].blocks[].ops[] */ };

typedef struct {
    int number;
    int depth;
    bool has_ended;
} Block;

/* What a value's number stands for: one cell, none for a result that is not made, or a list. */
typedef struct {
    Vars cells;
    bool is_list;
    const Block *block;
} Entry;

typedef struct {
    Draft *draft;
    Map entries;     /* number -> Entry */
    Map type_counts; /* operator type -> how many there have been */
    int block_count;
    int wrapper_count; /* around the operator at hand */
    Block *block;
} Reader;

/* Results are named as Paddle 2 names them: the third conv2d gives conv2d_2.tmp_0. */
typedef struct {
    const char *stem;
    int count;
} Namer;

static Namer new_namer(Reader *r, const char *type)
{
    void **count = map_slot(r->draft->ctx, &r->type_counts, type, strlen(type));
    if (!*count)
        *count = NEW(r->draft->ctx, int);
    return (Namer){numbered_name(r->draft->ctx, type, "_", (*(int *)*count)++)};
}

static void define(Reader *r, Json number, Vars cells, bool is_list)
{
    int64_t key = json_to_int(number);
    if (key == 0)
        return;
    Entry *entry = NEW(r->draft->scratch, Entry);
    *entry = (Entry){cells, is_list, r->block};
    void **slot = map_slot(r->draft->scratch, &r->entries, &key, sizeof key);
    if (*slot)
        fail_damaged(r->draft, "value %lld is defined twice", (long long)key);
    *slot = entry;
}

static void define_result(Reader *r, Json result, Var *cell)
{
    Vars cells = {copy_of(r->draft->ctx, &cell, 1, sizeof(Var *)), 1, 1};
    define(r, json_member(result, "%"), cells, false);
}

static Entry operand_entry(const Reader *r, Json operand)
{
    int64_t key = json_to_int(json_member(operand, "%"));
    if (key == 0)
        return (Entry){0};
    const Entry *entry = map_find(&r->entries, &key, sizeof key);
    if (!entry || entry->block->has_ended)
        fail_damaged(r->draft, "value %lld is read where it is not defined", (long long)key);

    return *entry;
}

static Var *single_operand(const Reader *r, Json operand)
{
    Entry entry = operand_entry(r, operand);
    if (entry.is_list || entry.cells.n != 1)
        fail_damaged(r->draft, "an operand is missing, or a list where one value is needed");
    return entry.cells.v[0];
}

static Vars single_operands(const Reader *r, Json stored)
{
    Vars cells = {0};
    FOR_EACH_ITEM (operand, json_member(stored, "I"))
        PUSH(r->draft->ctx, cells, single_operand(r, operand));
    return cells;
}

static Var declared_var(const Reader *r, Json type, const char *name)
{
    Var var = {name, VAR_OTHER};
    Json kind = json_member(type, "#");
    bool is_array = json_is(kind, "1.t_dense_tensor_array");
    if (!is_array && !json_is(kind, "0.t_dtensor"))
        return var;
    Json data = json_member(type, "D");
    var.kind = is_array ? VAR_ARRAY : VAR_TENSOR;
    var.dtype = pir_dtype(json_item(data, 0));
    var.has_shape = true;
    RESERVE(r->draft->ctx, var.dims, json_length(json_item(data, 1)));
    FOR_EACH_ITEM (dim, json_item(data, 1))
        var.dims.v[var.dims.n++] = json_to_int(dim);
    return var;
}

static Var *new_named_cell(Reader *r, Json type, Namer *namer)
{
    const char *name = numbered_name(r->draft->ctx, namer->stem, ".tmp_", namer->count++);
    return &new_cell(r->draft, declared_var(r, type, name), r->block->depth)->declared;
}

/* Makes the cells of a result or of a block's argument, whose number is under `key`. */
static Vars define_value(Reader *r, Json value, const char *key, Namer *namer)
{
    Json type = json_member(value, "TT");
    bool is_list = json_is(json_member(type, "#"), "0.t_vec");
    Vars cells = {0};
    RESERVE(r->draft->ctx, cells, is_list ? json_length(json_member(type, "D")) : 1);
    if (is_list) {
        FOR_EACH_ITEM (item, json_member(type, "D"))
            cells.v[cells.n++] = new_named_cell(r, item, namer);
    } else if (!json_is(json_member(type, "#"), "NULL")) {
        cells.v[cells.n++] = new_named_cell(r, type, namer);
    }
    define(r, json_member(value, key), cells, is_list);
    return cells;
}

static Vars define_values(Reader *r, Json values, const char *key, Namer *namer)
{
    Vars all = {0};
    FOR_EACH_ITEM (value, values) {
        Vars cells = define_value(r, value, key, namer);
        if (cells.n != 1)
            fail_damaged(r->draft, "a loop or a branch passes on something that is not one value");
        PUSH(r->draft->ctx, all, cells.v[0]);
    }
    return all;
}

/* The data of the attribute `name` in a list of attributes. */
static Json attribute_data(Json attributes, const char *name)
{
    Json attribute = json_item(attributes, 0);
    while (json_exists(attribute) && !json_is(json_member(attribute, "N"), name))
        attribute = json_next(attribute);
    return json_member(json_member(attribute, "AT"), "D");
}

static void define_named(Reader *r, Json result, Json stored_name, bool is_weight, int64_t column)
{
    Draft *draft = r->draft;
    const char *text = json_to_text(stored_name);
    const char *key = copy_text(draft->ctx, text, strlen(text));
    Var declared = declared_var(r, json_member(result, "TT"), valid_utf8(draft->ctx, key));
    Cell *cell = is_weight ? weight_cell(draft, key, declared) : new_cell(draft, declared, 0);
    define_result(r, result, &cell->declared);
    if (!is_weight && column >= 0)
        add_input(draft, &cell->declared, column);
}

/* Its attributes go by position. One that is not persistable has no value in the weights file. */
static void read_parameter(Reader *r, Json stored)
{
    Json persistable = json_item(json_member(stored, "OA"), 0);
    define_named(r, json_member(stored, "O"), json_item(json_member(stored, "A"), 3),
                 !json_exists(persistable) || json_to_int(persistable), -1);
}

static void read_input(Reader *r, Json stored)
{
    Json attributes = json_member(stored, "A");
    Json column = attribute_data(attributes, "col");
    Json flags = attribute_data(json_member(stored, "OA"), "persistable");
    Json persistable = json_member(json_item(flags, 0), "D");
    bool is_weight = !json_exists(column) && json_exists(persistable) && json_to_int(persistable);
    define_named(r, json_item(json_member(stored, "O"), 0), attribute_data(attributes, "name"),
                 is_weight, json_exists(column) ? json_to_int(column) : r->draft->inputs.n);
}

static void read_fetch(Reader *r, Json stored)
{
    if (r->block->depth)
        fail_damaged(r->draft, "block %d has a fetch", r->block->number);
    Json attributes = json_member(stored, "A");
    Var *cell = single_operand(r, json_item(json_member(stored, "I"), 0));
    const char *name = shared_text(r->draft, json_to_text(attribute_data(attributes, "name")));
    note_reads(r->draft, (Vars){&cell, 1}, NULL);
    add_output(r->draft, cell, name, json_to_int(attribute_data(attributes, "col")));
}

/* The results stand for the items of a list, from the one at `index`. */
static void read_list_items(Reader *r, Json stored, int64_t index)
{
    Vars cells = operand_entry(r, json_item(json_member(stored, "I"), 0)).cells;
    FOR_EACH_ITEM (result, json_member(stored, "O")) {
        if (index < 0 || index >= cells.n)
            fail_damaged(r->draft, "a list has no item %lld", (long long)index);
        define_result(r, result, cells.v[index++]);
    }
}

static void read_operators(Reader *r, Json block, Region *region);

/* An operator that only wraps a block, to give it a gradient or a kernel of its own, is that block.
 */
static void read_wrapper(Reader *r, Json stored, Region *region)
{
    Json blocks = json_member(json_item(json_member(stored, "regions"), 0), "blocks");
    Vars outer_results = region->results;
    check_nesting(r->draft, ++r->wrapper_count);
    region->results = (Vars){0};
    read_operators(r, json_item(blocks, 0), region);
    int index = 0;
    FOR_EACH_ITEM (result, json_member(stored, "O")) {
        if (index == region->results.n)
            fail_damaged(r->draft, "a block gives fewer values than the operator around it");
        define_result(r, result, region->results.v[index++]);
    }
    region->results = outer_results;
    r->wrapper_count--;
}

/* Reads an operator that only gives the program its structure, and tells whether it is one. */
static bool read_structure(Reader *r, Json stored, Region *region)
{
    Json type = json_member(stored, "#");
    if (json_is(type, "p"))
        read_parameter(r, stored);
    else if (json_is(type, "1.data") || json_is(type, "1.feed"))
        read_input(r, stored);
    else if (json_is(type, "1.fetch"))
        read_fetch(r, stored);
    else if (json_is(type, "0.combine"))
        define(r, json_member(json_item(json_member(stored, "O"), 0), "%"),
               single_operands(r, stored), true);
    else if (json_is(type, "0.split"))
        read_list_items(r, stored, 0);
    else if (json_is(type, "0.slice"))
        read_list_items(r, stored, json_to_int(attribute_data(json_member(stored, "A"), "index")));
    else if (json_is(type, "1.pylayer") || json_is(type, "0.group"))
        read_wrapper(r, stored, region);
    else if (json_is(type, "2.yield") && (r->block->depth || r->wrapper_count))
        region->results = single_operands(r, stored);
    else
        return json_is(type, "0.shadow_output") || json_is(type, "0.set_parameter");
    return true;
}

/* The operand whose storage the first result shares, or -1. The exceptions are in place only in
 * statistics and random states, which inference leaves as they are. */
static int in_place_operand(const char *type)
{
    if (same_text(type, "array_pop"))
        return 0;
    if (!ends_with(type, "_") || starts_with(type, "fake_") ||
        has_word("batch_norm_ sync_batch_norm_ rnn_ cudnn_lstm_ quantize_linear_ "
                 "dequantize_linear_ moving_average_abs_max_scale_",
                 type))
        return -1;
    return has_word("assign_out_ where_", type) ? 1 : 0;
}

static void share_storage(const Op *op)
{
    int operand = in_place_operand(op->type);
    if (operand < 0)
        return;
    Vars targets = slot_at(op->inputs, operand);
    Vars results = slot_at(op->outputs, 0);
    for (int i = 0; i < targets.n && i < results.n; i++) {
        cell_of(results.v[i])->home = cell_of(targets.v[i])->home;
        note_write(targets.v[i], op);
    }
}

static void read_attributes(Reader *r, Op *op, Json attributes)
{
    Draft *draft = r->draft;
    RESERVE(draft->ctx, op->attributes, json_length(attributes));
    FOR_EACH_ITEM (attribute, attributes) {
        const char *name = shared_text(draft, json_to_text(json_member(attribute, "N")));
        Json value = json_member(attribute, "AT");
        if (same_text(name, "struct_name") && json_is_text(json_member(value, "D")))
            op->origin->layer = shared_text(draft, json_to_text(json_member(value, "D")));
        if (!is_bookkeeping(name) && !json_is(json_member(value, "#"), "1.a_place"))
            PUSH(draft->ctx, op->attributes, pir_attribute(draft, name, value));
    }
}

static void read_region(Reader *r, Json stored, Region *region, Namer *namer, Vars firsts);

static void share_passed(const Reader *r, const Op *op, Vars results)
{
    for (int i = 0; i < op->regions.n; i++) {
        const Region *region = &op->regions.v[i];
        Var *const *passed = region->results.v + region->results.n - results.n;
        for (int v = 0; v < results.n; v++) {
            may_share_memory(r->draft, results.v[v], passed[v]);
            if (region->arguments.n)
                may_share_memory(r->draft, results.v[v], region->arguments.v[v]);
        }
    }
}

static void read_flow(Reader *r, Op *op, Json stored, Flow flow, Namer *namer)
{
    bool is_loop = flow == FLOW_LOOP;
    Vars operands = single_operands(r, stored);
    Vars firsts = operands.n ? (Vars){operands.v + 1, operands.n - 1} : operands;
    note_reads(r->draft, operands, op);
    int first_read = r->draft->reads.n;
    Namer inner = *namer;
    inner.count = json_length(json_member(stored, "O"));
    FOR_EACH_ITEM (stored_region, json_member(stored, "regions")) {
        Region region = {0};
        read_region(r, stored_region, &region, &inner, firsts);
        note_reads(r->draft, region.results, op);
        PUSH(r->draft->ctx, op->regions, region);
    }
    Vars results = define_values(r, json_member(stored, "O"), "%", namer);

    int arguments = is_loop ? results.n : 0;
    bool fits = op->regions.n == (is_loop ? 1 : 2) && operands.n == 1 + arguments;
    for (int i = 0; i < op->regions.n; i++)
        fits &= op->regions.v[i].arguments.n == arguments &&
                op->regions.v[i].results.n == results.n + is_loop;
    if (!fits)
        fail_damaged(r->draft, "operator %d (%s) does not fit its blocks", op->origin->position,
                     op->type);
    if (is_loop)
        note_repeated_reads(r->draft, first_read, r->block->depth);
    share_passed(r, op, results);
    make_flow(r->draft, op, flow, (Slot){NULL, {operands.v, 1}}, firsts, results);
}

/* Paddle's own dialects and that of custom operators share one name space here. */
static const char *without_dialect(const char *type)
{
    return starts_with(type, "1.") || starts_with(type, "3.") ? type + 2 : type;
}

static Op *read_operator(Reader *r, Json stored, int position)
{
    Ctx *ctx = r->draft->ctx;
    Json type = json_member(stored, "#");
    Op *op =
        new_operator(r->draft, without_dialect(json_to_text(type)), r->block->number, position);
    if (same_text(op->type, "fetch"))
        fail_damaged(r->draft, "operator %d is a fetch of another dialect", position);
    Namer namer = new_namer(r, op->type);
    read_attributes(r, op, json_member(stored, "A"));
    if (json_is(type, "1.if") || json_is(type, "1.while")) {
        read_flow(r, op, stored, json_is(type, "1.if") ? FLOW_BRANCH : FLOW_LOOP, &namer);
        return op;
    }
    RESERVE(ctx, op->inputs, json_length(json_member(stored, "I")));
    FOR_EACH_ITEM (operand, json_member(stored, "I"))
        PUSH(ctx, op->inputs, ((Slot){NULL, operand_entry(r, operand).cells}));
    RESERVE(ctx, op->outputs, json_length(json_member(stored, "O")));
    FOR_EACH_ITEM (result, json_member(stored, "O"))
        PUSH(ctx, op->outputs, ((Slot){NULL, define_value(r, result, "%", &namer)}));
    for (int s = 0; s < op->inputs.n; s++)
        note_reads(r->draft, op->inputs.v[s].vars, op);
    share_storage(op);
    return op;
}

static void read_operators(Reader *r, Json block, Region *region)
{
    int position = 0;
    FOR_EACH_ITEM (item, json_member(block, "ops")) {
        Json stored = json_in_full(item);
        if (!read_structure(r, stored, region)) {
            Op *op = read_operator(r, stored, position);
            PUSH(r->draft->ctx, region->ops, op);
        }
        position++;
    }
}

/* `namer` names the arguments, and is NULL for the main region, which has none. `firsts`
 * are what a loop's arguments start from. */
static void read_region(Reader *r, Json stored, Region *region, Namer *namer, Vars firsts)
{
    Json blocks = json_member(stored, "blocks");
    if (json_length(blocks) > 1)
        fail_damaged(r->draft, "a region has several blocks");
    Block *outer = r->block;
    r->block = NEW(r->draft->ctx, Block);
    *r->block = (Block){r->block_count++, outer ? outer->depth + 1 : 0};
    check_nesting(r->draft, r->block->depth);

    FOR_EACH_ITEM (block, blocks) {
        if (namer)
            region->arguments = define_values(r, json_member(block, "args"), "#", namer);
        for (int i = 0; i < region->arguments.n && i < firsts.n; i++)
            may_share_memory(r->draft, region->arguments.v[i], firsts.v[i]);
        read_operators(r, block, region);
    }
    r->block->has_ended = true;
    r->block = outer;
}

void read_pir(Draft *draft, const char *text, size_t size)
{
    Json root = outline_json(draft, text, size, OPERATOR_DEPTH);
    Json header = json_member(root, "base_code");
    if (!json_is(json_member(header, "magic"), "pir"))
        fail(draft->ctx, CODE_NOT_A_PROGRAM, "%s is JSON, but not a Paddle program",
             draft->file->name);
    Program *program = draft->program;
    program->version = json_to_int(json_member(header, "version"));
    if (program->version > NEWEST_VERSION)
        diagnose(draft->ctx, CODE_NEWER_FORMAT,
                 "%s has PIR version %lld, and the newest that p2o-wasm knows is %d",
                 draft->file->name, (long long)program->version, NEWEST_VERSION);

    Reader r = {draft};
    Json regions = json_member(json_member(root, "program"), "regions");
    read_region(&r, json_item(regions, 0), &program->main, NULL, (Vars){0});
    free_json(root);
}
