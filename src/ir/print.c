/* A graph as text, for tests and for debugging. */
#include "base/text.h"
#include "ir/passes.h"

enum { MOST_SHOWN = 8 };

typedef struct {
    Builder *b;
    Text text;
    Map labels;
} Printer;

static void print_floats(Printer *printer, Floats numbers)
{
    for (int i = 0; i < numbers.n; i++)
        append(&printer->text, "%s%g", i ? ", " : "", numbers.v[i]);
}

static void print_value(Printer *printer, const Value *value, bool with_type)
{
    Ctx *ctx = printer->b->ctx;
    Floats numbers;
    if (!value) {
        append(&printer->text, "_");
    } else if (!value->contents) {
        if (!map_get_at(&printer->labels, value))
            map_put_at(ctx, &printer->labels, value,
                       (void *)format_text(ctx, "%%%u", printer->labels.count));
        append(&printer->text, "%s%s%s", (char *)map_get_at(&printer->labels, value),
               with_type ? ": " : "", with_type ? type_text(ctx, value) : "");
    } else if (element_count(value) <= MOST_SHOWN && known_floats(printer->b, value, &numbers)) {
        append(&printer->text, "%s", value->rank ? "[" : "");
        print_floats(printer, numbers);
        append(&printer->text, "%s", value->rank ? "]" : "");
    } else {
        append(&printer->text, "%s", type_text(ctx, value));
    }
}

static void print_values(Printer *printer, Values values, bool with_types)
{
    for (int i = 0; i < values.n; i++) {
        append(&printer->text, "%s", i ? ", " : "");
        print_value(printer, values.v[i], with_types);
    }
}

static void print_graph(Printer *printer, const Graph *graph, int indent);

static void print_attr(Printer *printer, const Attr *attr, int indent)
{
    Text *text = &printer->text;
    append(text, " %s=", attr->name);
    switch (attr->kind) {
    case ATTR_INT: append(text, "%lld", (long long)attr->i); break;
    case ATTR_FLOAT: append(text, "%g", attr->f); break;
    case ATTR_STRING: append(text, "%s", attr->s); break;
    case ATTR_INTS: append(text, "%s", ints_text(text->ctx, attr->ints)); break;
    case ATTR_FLOATS: print_floats(printer, attr->floats); break;
    case ATTR_STRINGS:
        for (int i = 0; i < attr->strings.n; i++)
            append(text, "%s%s", i ? "," : "", attr->strings.v[i]);
        break;
    case ATTR_TENSOR: print_value(printer, attr->tensor, false); break;
    case ATTR_GRAPH: print_graph(printer, attr->graph, indent); break;
    }
}

static void print_graph(Printer *printer, const Graph *graph, int indent)
{
    Text *text = &printer->text;
    append(text, "(");
    print_values(printer, graph->inputs, true);
    append(text, ") {\n");
    for (int i = 0; i < graph->nodes.n; i++) {
        const Node *node = graph->nodes.v[i];
        append(text, "%*s", indent + 2, "");
        print_values(printer, node->outputs, true);
        append(text, " = %s(", node->custom_type ? node->custom_type : operator_name(node->op));
        print_values(printer, node->inputs, false);
        append(text, ")");
        for (int a = 0; a < node->attrs.n; a++)
            print_attr(printer, &node->attrs.v[a], indent + 2);
        append(text, "\n");
    }
    append(text, "%*sreturn ", indent + 2, "");
    print_values(printer, graph->outputs, false);
    append(text, "\n%*s}", indent, "");
}

const char *graph_text(Builder *b, const Graph *graph)
{
    Printer printer = {b, {b->ctx}};
    print_graph(&printer, graph, 0);
    return printer.text.v;
}
