/* Operators that the user has us keep as custom nodes, or defines by other Paddle operators. */
#include "lower/lowerer.h"

static Vars all_vars(Ctx *ctx, Slots slots)
{
    Vars all = {0};
    for (int s = 0; s < slots.n; s++)
        for (int i = 0; i < slots.v[s].vars.n; i++)
            PUSH(ctx, all, slots.v[s].vars.v[i]);
    return all;
}

/* The operator's tensors, slot after slot in the order of the file. */
static Values all_operands(Builder *b, const Op *op)
{
    if (op->flow)
        reject_option(b->ctx, custom_type_of(b, op) ? "customOp" : "replaceOp", NULL,
                      "a loop or a branch cannot be replaced or kept");
    Vars vars = all_vars(b->ctx, op->inputs);
    Values operands = {0};
    for (int i = 0; i < vars.n; i++)
        PUSH(b->ctx, operands, tensor_value(b, vars.v[i]));
    accept_all_arguments(b);
    return operands;
}

static Attr onnx_attribute(const Attribute *attribute)
{
    const char *name = attribute->name;
    bool is_single = !attribute->is_list && attribute->ints.n == 1;
    if (attribute->kind == ATTRIBUTE_INTS)
        return is_single ? attr_int(name, attribute->ints.v[0]) : attr_ints(name, attribute->ints);
    if (attribute->kind == ATTRIBUTE_FLOATS)
        return is_single ? attr_float(name, attribute->floats.v[0])
                         : attr_floats(name, attribute->floats);
    return is_single ? attr_string(name, attribute->strings.v[0])
                     : attr_strings(name, attribute->strings);
}

const char *custom_type_of(const Builder *b, const Op *op)
{
    const P2oOptions *options = options_of(b);
    for (size_t i = 0; i < options->custom_op_count; i++)
        if (same_text(options->custom_ops[i].key, op->type))
            return options->custom_ops[i].value;
    return NULL;
}

bool keep_if_custom(Builder *b, const Op *op)
{
    const char *node_type = custom_type_of(b, op);
    if (!node_type)
        return false;
    Values operands = all_operands(b, op);
    Attrs attrs = {0};
    for (int i = 0; i < op->attributes.n; i++)
        if (op->attributes.v[i].name[0] &&
            !find_attr(&(Node){.attrs = attrs}, op->attributes.v[i].name))
            PUSH(b->ctx, attrs, onnx_attribute(&op->attributes.v[i]));

    Vars results = all_vars(b->ctx, op->outputs);
    Values outputs = {0};
    for (int i = 0; i < results.n; i++) {
        const Var *var = results.v[i];
        if (var->kind != VAR_TENSOR || !var->dtype || (!var->has_shape && var->is_read))
            REFUSE(b, "the program does not give the type of its output %s", var->name);
        PUSH(b->ctx, outputs, declared_value(b, var));
    }
    emit_given(b, OP_Custom, operands, attrs, outputs)->custom_type =
        format_text(b->ctx, "%s", node_type);
    for (int i = 0; i < results.n; i++)
        bind_var(b, results.v[i], outputs.v[i]);
    diagnose(b->ctx, CODE_CUSTOM_NODE, "it is kept as a node %s of the domain Paddle", node_type);
    return true;
}

/* The position of the legacy slot of one tensor that has this name, among all the tensors. */
static int position_of_slot(Slots slots, const char *name)
{
    int position = 0;
    for (int s = 0; s < slots.n; position += slots.v[s++].vars.n)
        if (slots.v[s].name && slots.v[s].vars.n == 1 && same_text(slots.v[s].name, name))
            return position;
    return -1;
}

/* A legacy file sorts its slots by name, which is seldom the order that a user has in mind. So
 * where every input of the replacement is named after a slot, the names decide. */
static Values in_order_of(Builder *b, const Op *op, Values operands, Vars inputs)
{
    Values ordered = {0};
    for (int i = 0; i < inputs.n; i++) {
        int position = position_of_slot(op->inputs, inputs.v[i]->name);
        if (position < 0)
            return operands;
        PUSH(b->ctx, ordered, operands.v[position]);
    }
    return ordered;
}

static bool fits_declared(const Value *value, const Var *var)
{
    if (is_complex(var->dtype))
        return true;
    if (var->dtype && value->dtype != var->dtype)
        return false;
    if (!var->has_shape || (value->rank + var->dims.n == 1 && element_count(value) == 1))
        return true;
    return value->rank == var->dims.n;
}

static void check_fit(Builder *b, const Value *value, const Var *var, bool fits, const char *role)
{
    if (!fits)
        reject_option(b->ctx, "replaceOp", NULL, "%s %s is %s%s, and cannot take %s", role,
                      var->name, dtype_name(var->dtype), ints_text(b->ctx, var->dims),
                      type_text(b->ctx, value));
}

/* An export may have built its fixed input sizes into its operators. */
static bool fits_input(const Value *value, const Var *input)
{
    bool fits = fits_declared(value, input);
    for (int i = 0; i < input->dims.n && i < value->rank; i++)
        fits &= input->dims.v[i] < 0 || input->dims.v[i] == value->dims[i];
    return fits;
}

const Program *replacement_of(const Builder *b, const Op *op)
{
    const P2oOptions *options = options_of(b);
    const Program *const *replacements = lowerer_of(b)->replacements;
    /* A replacement may use the very operator that it replaces. */
    for (size_t i = 0; i < options->replacement_count; i++)
        if (same_text(options->replacements[i].name, op->type) && program_of(b) != replacements[i])
            return replacements[i];
    return NULL;
}

Values replacement_operands(Builder *b, const Op *op, const Program *replacement)
{
    Vars inputs = replacement->main.arguments;
    Values operands = all_operands(b, op);
    Vars results = all_vars(b->ctx, op->outputs);
    int given = replacement->main.results.n;
    while (results.n > given && !results.v[results.n - 1]->is_read)
        results.n--;
    if (operands.n != inputs.n || results.n != given)
        reject_option(b->ctx, "replaceOp", NULL,
                      "it has %d inputs and %d outputs, and its replacement has %d and %d",
                      operands.n, results.n, inputs.n, given);
    operands = in_order_of(b, op, operands, inputs);
    for (int i = 0; i < inputs.n; i++)
        check_fit(b, operands.v[i], inputs.v[i], fits_input(operands.v[i], inputs.v[i]),
                  "the replacement's input");
    return operands;
}

void bind_replacement_results(Builder *b, const Op *op, Values values)
{
    Vars results = all_vars(b->ctx, op->outputs);
    for (int i = 0; i < values.n; i++) {
        const Var *var = results.v[i];
        check_fit(b, values.v[i], var, fits_declared(values.v[i], var), "its output");
        bind_var(b, var, with_declared_rank(b, var, values.v[i]));
    }
}
