/* A program as text, for --dump. */
#include "paddle/program.h"

enum { MOST_SHOWN = 8 };

static void print_vars(Text *text, Vars vars, bool with_types)
{
    for (int i = 0; i < vars.n; i++) {
        const Var *var = vars.v[i];
        append(text, "%s%s", i ? ", " : "", var->name);
        if (with_types && var->dtype)
            append(text, ": %s%s", dtype_name(var->dtype),
                   var->has_shape ? ints_text(text->ctx, var->dims) : "");
    }
}

static void print_slots(Text *text, Slots slots, bool with_types)
{
    for (int i = 0; i < slots.n; i++) {
        Slot slot = slots.v[i];
        append(text, "%s%s%s%s", i ? ", " : "", slot.name ? slot.name : "", slot.name ? "=" : "",
               slot.vars.n == 1 ? "" : "[");
        print_vars(text, slot.vars, with_types);
        append(text, "%s", slot.vars.n == 1 ? "" : "]");
    }
}

static void print_attribute(Text *text, const Attribute *attribute)
{
    append(text, " %s=%s", attribute->name, attribute->is_list ? "[" : "");
    for (int i = 0; i < attribute->ints.n && i <= MOST_SHOWN; i++) {
        append(text, "%s", i ? ", " : "");
        if (i == MOST_SHOWN)
            append(text, "...");
        else if (attribute->kind == ATTRIBUTE_INTS)
            append(text, "%lld", (long long)attribute->ints.v[i]);
        else if (attribute->kind == ATTRIBUTE_FLOATS)
            append(text, "%g", attribute->floats.v[i]);
        else
            append(text, "\"%s\"", attribute->strings.v[i]);
    }
    append(text, "%s", attribute->is_list ? "]" : "");
}

static void print_region(Text *text, const Region *region, int indent)
{
    append(text, "(");
    print_vars(text, region->arguments, true);
    append(text, ") {\n");
    for (int i = 0; i < region->ops.n; i++) {
        const Op *op = region->ops.v[i];
        append(text, "%*s", indent + 2, "");
        print_slots(text, op->outputs, true);
        append(text, " = %s(", op->type);
        print_slots(text, op->inputs, false);
        append(text, ")");
        for (int a = 0; a < op->attributes.n; a++)
            print_attribute(text, &op->attributes.v[a]);
        for (int r = 0; r < op->regions.n; r++) {
            append(text, " ");
            print_region(text, &op->regions.v[r], indent + 2);
        }
        append(text, "\n");
    }
    append(text, "%*sreturn ", indent + 2, "");
    print_vars(text, region->results, false);
    append(text, "\n%*s}", indent, "");
}

const char *program_text(Ctx *ctx, const Program *program)
{
    Text text = {ctx};
    print_region(&text, &program->main, 0);
    return text.v;
}
