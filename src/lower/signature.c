#include "lower/signature.h"

#include <string.h>

static const Lowering *const tables[] = {
#define TABLE(name) name,
#include "lower/tables.def"
};

typedef enum { FOR_TENSORS, FOR_COMPLEX, FOR_ARRAYS } Use;

/* One name of one row. */
typedef struct {
    const Lowering *row;
    P2oDialect dialect;
    const char *name;
    size_t length;
} Entry;

static Use use_of(const Lowering *row)
{
    if (row->for_array)
        return FOR_ARRAYS;
    return row->for_complex ? FOR_COMPLEX : FOR_TENSORS;
}

static void visit_row(const Lowering *row, void (*visit)(Entry entry, void *data), void *data)
{
    for (P2oDialect dialect = P2O_LEGACY; dialect <= P2O_PIR; dialect++) {
        const char *own = dialect == P2O_PIR ? row->pir : row->legacy;
        for (const char *at = own ? own : row->both; at;) {
            size_t length = 0;
            while (at[length] && at[length] != '|' && at[length] != '(' && at[length] != ' ')
                length++;
            visit((Entry){row, dialect, at, length}, data);
            at = at[length] == '|' ? at + length + 1 : NULL;
        }
    }
}

static void visit_entries(void (*visit)(Entry entry, void *data), void *data)
{
    for (int i = 0; i < COUNT_OF(tables); i++)
        for (const Lowering *row = tables[i]; row->lower; row++)
            visit_row(row, visit, data);
}

typedef struct {
    char bytes[P2O_OPERATOR_NAME_SIZE + 1];
    size_t size;
} Key;

static Key key_of(P2oDialect dialect, Use use, const char *name, size_t length)
{
    Key key = {{(char)(dialect + 2 * use)}, 1};
    if (length < P2O_OPERATOR_NAME_SIZE) {
        memcpy(key.bytes + 1, name, length);
        key.size += length;
    }
    return key;
}

typedef struct {
    Ctx *ctx;
    Map map;
} Index;

static void add_to_index(Entry entry, void *data)
{
    Index *index = data;
    Key key = key_of(entry.dialect, use_of(entry.row), entry.name, entry.length);
    Signature **slot = (Signature **)map_slot(index->ctx, &index->map, key.bytes, key.size);
    if (*slot)
        fail(index->ctx, CODE_INTERNAL_ERROR, "there are two lowerings for %s", key.bytes + 1);
    *slot = NEW(index->ctx, Signature);
    **slot = (Signature){entry.row, entry.name + entry.length};
}

Map index_signatures(Ctx *ctx)
{
    Index index = {ctx};
    visit_entries(add_to_index, &index);
    return index.map;
}

typedef struct {
    P2oDialect dialect;
    size_t skipped;
    Entry found;
} Search;

static void count_down(Entry entry, void *data)
{
    Search *search = data;
    if (entry.dialect == search->dialect && use_of(entry.row) != FOR_ARRAYS && !search->found.row &&
        !search->skipped--)
        search->found = entry;
}

/* Any name may end in an underscore. These are listed, because ordinary exports have them. */
static const Lowering usual_in_place_forms = {
    .pir = "batch_norm_|increment_|index_put_|set_value_|set_value_with_tensor_|share_data_"};

bool listed_operator(P2oDialect dialect, size_t index, char name[P2O_OPERATOR_NAME_SIZE])
{
    Search search = {dialect, index};
    visit_entries(count_down, &search);
    visit_row(&usual_in_place_forms, count_down, &search);
    if (search.found.row) {
        memcpy(name, search.found.name, search.found.length);
        name[search.found.length] = 0;
    }
    return search.found.row != NULL;
}

static const char *take_word(Ctx *ctx, const char **at)
{
    *at += strspn(*at, "(,=| ");
    size_t length = strcspn(*at, "),=| ");
    *at += length;
    return copy_text(ctx, *at - length, length);
}

static void parse(Ctx *ctx, Signature *signature)
{
    const char *at = signature->text + strcspn(signature->text, "( ");
    int operand = 0;
    while (*at == '(' || *at == ',') {
        Parameter parameter = {take_word(ctx, &at)};
        while (*at == '=' || *at == '|')
            PUSH(ctx, parameter.spellings, take_word(ctx, &at));
        parameter.operand = parameter.spellings.n ? -1 : operand++;
        PUSH(ctx, signature->parameters, parameter);
    }
    for (at += *at == ')'; *at == ' ';)
        PUSH(ctx, signature->outputs, take_word(ctx, &at));
    if (!signature->outputs.n)
        PUSH(ctx, signature->outputs, "Out");
    signature->is_parsed = true;
}

static bool has_var(Slots slots, bool (*fits)(const Var *var))
{
    for (int i = 0; i < slots.n; i++)
        for (int v = 0; v < slots.v[i].vars.n; v++)
            if (fits(slots.v[i].vars.v[v]))
                return true;
    return false;
}

static bool is_complex_var(const Var *var)
{
    return is_complex(var->dtype);
}

static bool is_array_var(const Var *var)
{
    return var->kind == VAR_ARRAY;
}

bool has_complex_type(const Op *op)
{
    return !op->flow &&
           (has_var(op->inputs, is_complex_var) || has_var(op->outputs, is_complex_var));
}

static Signature *look_up(const Map *index, const Op *op, Use use)
{
    size_t length = strlen(op->type);
    Key key = key_of(op->dialect, use, op->type, length);
    Signature *signature = map_find(index, key.bytes, key.size);
    bool is_in_place = op->dialect == P2O_PIR && ends_with(op->type, "_");
    return signature || !is_in_place ? signature : map_find(index, key.bytes, key.size - 1);
}

const Signature *find_signature(Ctx *ctx, const Map *index, const Op *op)
{
    Signature *signature =
        has_var(op->inputs, is_array_var) ? look_up(index, op, FOR_ARRAYS) : NULL;
    if (!signature)
        signature = look_up(index, op, has_complex_type(op) ? FOR_COMPLEX : FOR_TENSORS);
    if (signature && !signature->is_parsed)
        parse(ctx, signature);
    return signature;
}

static const Parameter *parameter_named(const Signature *signature, const char *name, bool is_plain)
{
    for (int i = 0; i < signature->parameters.n; i++) {
        const Parameter *parameter = &signature->parameters.v[i];
        if (!parameter->spellings.n == is_plain && same_text(parameter->name, name))
            return parameter;
    }
    return NULL;
}

static bool same_letters(const char *first, const char *second)
{
    for (;; first++, second++) {
        first += *first == '_';
        second += *second == '_';
        if (!*first || !*second || (*first | ' ') != (*second | ' '))
            return !*first && !*second;
    }
}

int attribute_length(const Attribute *attribute)
{
    switch (attribute->kind) {
    case ATTRIBUTE_INTS: return attribute->ints.n;
    case ATTRIBUTE_FLOATS: return attribute->floats.n;
    default: return attribute->is_list ? attribute->strings.n : *attribute->strings.v[0] != 0;
    }
}

static bool is_given(const Argument *argument)
{
    return argument->vars.n || (argument->attribute && attribute_length(argument->attribute));
}

/* Marks all that has this spelling as read, and takes the first that is given. */
static void try_spelling(Call *call, const char *spelling, bool is_loose, Argument *found)
{
    const Op *op = call->op;
    const Parameter *plain = parameter_named(call->signature, spelling, true);
    for (int i = 0; i < op->inputs.n; i++) {
        const char *slot = op->inputs.v[i].name;
        bool matches = slot ? (is_loose ? same_letters : same_text)(slot, spelling)
                            : plain && plain->operand == i;
        call->read_inputs[i] |= matches;
        if (matches && !is_given(found) && op->inputs.v[i].vars.n)
            *found = (Argument){op->inputs.v[i].vars};
    }
    const Attribute *attribute = attribute_named(op, spelling);
    if (attribute) {
        call->read_attributes[attribute - op->attributes.v] = true;
        if (!is_given(found))
            found->attribute = attribute;
    }
}

Argument find_argument(Call *call, const char *name)
{
    Argument found = {0};
    const Parameter *renamed = parameter_named(call->signature, name, false);
    if (!renamed)
        try_spelling(call, name, true, &found);
    for (int i = 0; renamed && i < renamed->spellings.n; i++)
        try_spelling(call, renamed->spellings.v[i], false, &found);
    return found;
}

Vars find_result(const Call *call, int index)
{
    const Op *op = call->op;
    if (op->dialect == P2O_PIR || op->flow)
        return slot_at(op->outputs, index);
    Strings names = call->signature->outputs;
    return index < names.n ? slot_named(op->outputs, names.v[index]) : (Vars){0};
}

Vars nms_operands(Ctx *ctx, const Op *op, void *signatures)
{
    Vars operands = {0};
    Call call = {op, find_signature(ctx, signatures, op), NEW_ARRAY(ctx, bool, op->inputs.n),
                 NEW_ARRAY(ctx, bool, op->attributes.n)};
    if (!call.signature || !call.signature->row->is_nms)
        return operands;
    Vars boxes = find_argument(&call, "bboxes").vars;
    Vars scores = find_argument(&call, "scores").vars;
    if (boxes.n == 1 && scores.n == 1) {
        PUSH(ctx, operands, boxes.v[0]);
        PUSH(ctx, operands, scores.v[0]);
    }
    return operands;
}
