/* The report's diagnostics. */
#include "report/report.h"

/* Plain text, or a template with the values that fill it, each of which is one of these again. */
static void describe_phrase(Text *json, const char *key, const Ctx *ctx, const char *text)
{
    const Phrase *found = text ? find_phrase(ctx, text) : NULL;
    if (!found && (!key || !text)) {
        json_string(json, key, text);
        return;
    }
    json_open(json, key, '{');
    json_string(json, "template", found ? found->pattern : text);
    json_open(json, "values", '[');
    for (int i = 0; found && i < found->values.n; i++)
        describe_phrase(json, NULL, ctx, found->values.v[i]);
    json_close(json, ']');
    json_close(json, '}');
}

static void describe_diagnostic(Text *json, const Ctx *ctx, const Diagnostic *diagnostic)
{
    static const char *const severities[] = {"error", "warning", "notice"};
    static const char *const classes[] = {"error", "inexact", "condition", "fact"};
    const P2oDiagnostic *text = &diagnostic->text;
    json_open(json, NULL, '{');
    json_string(json, "severity", severities[text->severity]);
    json_string(json, "code", text->code);
    json_string(json, "class", classes[code_class(diagnostic->code)]);
    json_string(json, "message", text->message);
    json_string(json, "operator", text->paddle_operator);
    json_string(json, "place", text->place);
    json_int(json, "count", max_int(diagnostic->origins.count, 1));
    json_string(json, "advice", text->advice);
    json_string(json, "option", diagnostic->option);
    json_open(json, "facts", '{');
    describe_phrase(json, "message", ctx, text->message);
    describe_phrase(json, "place", ctx, text->place);
    describe_phrase(json, "advice", ctx, text->advice);
    json_close(json, '}');
    json_close(json, '}');
}

void describe_diagnostics(Text *json, const Ctx *ctx)
{
    json_open(json, "diagnostics", '[');
    for (size_t i = 0; diagnostic_at(ctx, i); i++)
        describe_diagnostic(json, ctx, diagnostic_at(ctx, i));
    json_close(json, ']');
}
