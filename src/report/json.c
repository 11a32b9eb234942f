#include "report/json.h"

#include <math.h>

static void append_quoted(Text *json, const char *text)
{
    append_bytes(json, "\"", 1);
    for (const char *at = valid_utf8(json->ctx, text); *at;) {
        size_t plain = 0;
        while ((unsigned char)at[plain] >= ' ' && at[plain] != '"' && at[plain] != '\\')
            plain++;
        append_bytes(json, at, plain);
        at += plain;
        if (*at)
            append(json, "\\u%04x", *at++);
    }
    append_bytes(json, "\"", 1);
}

static void start_member(Text *json, const char *key)
{
    if (json->n && json->v[json->n - 1] != '{' && json->v[json->n - 1] != '[')
        append_bytes(json, ",", 1);
    if (key) {
        append_quoted(json, key);
        append_bytes(json, ":", 1);
    }
}

void json_open(Text *json, const char *key, char bracket)
{
    start_member(json, key);
    append_bytes(json, &bracket, 1);
}

void json_close(Text *json, char bracket)
{
    append_bytes(json, &bracket, 1);
}

void json_string(Text *json, const char *key, const char *value)
{
    start_member(json, key);
    if (value)
        append_quoted(json, value);
    else
        append(json, "null");
}

void json_int(Text *json, const char *key, int64_t value)
{
    start_member(json, key);
    append(json, "%lld", (long long)value);
}

void json_float(Text *json, const char *key, double value)
{
    start_member(json, key);
    if (isnan(value))
        append_quoted(json, "NaN");
    else if (isinf(value))
        append_quoted(json, value > 0 ? "Infinity" : "-Infinity");
    else
        append(json, "%.9g", value);
}

void json_bool(Text *json, const char *key, bool value)
{
    start_member(json, key);
    append(json, "%s", value ? "true" : "false");
}
