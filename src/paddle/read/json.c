#include "paddle/read/json.h"

#include <stdlib.h>
#include <string.h>

#define JSMN_STATIC
#define JSMN_STRICT
#define JSMN_PARENT_LINKS /* without them, parsing is quadratic */
#include "jsmn.h"

#include "base/limits.h"

/* A region lies six levels below the one that holds it. */
enum { MAX_DEPTH = 6 * MAX_NESTING + 64 };

typedef struct JsonDocument {
    const Draft *draft;
    const char *text;
    jsmntok_t *tokens;
    Text decoded;
    int room; /* for tokens */
} Document;

/* After parsing, a token's `parent` is reused for the index of the token after its contents. */
static int token_after(const Document *document, int index)
{
    return document->tokens[index].parent;
}

/* No fewer than there are tokens. Also bounds the depth, on which jsmn's time depends. */
static int count_tokens(const Draft *draft, const char *text, size_t size)
{
    int count = 1;
    int depth = 0;
    for (size_t i = 0; i < size; i++) {
        char c = text[i];
        if (c == '"') {
            for (i++; i < size && text[i] != '"'; i++)
                i += text[i] == '\\';
        } else if (c == ',' || c == ':') {
            count++;
        } else if (c == '{' || c == '[') {
            count++;
            if (++depth > MAX_DEPTH)
                check_nesting(draft, depth);
        } else if (c == '}' || c == ']') {
            depth--;
        }
    }
    if (depth > 0)
        fail_damaged(draft, "it is cut short, after %lld bytes", (long long)size);
    return count;
}

Json parse_json(const Draft *draft, const char *text, size_t size)
{
    int room = count_tokens(draft, text, size);
    jsmntok_t *tokens = NEW_ARRAY(draft->ctx, jsmntok_t, room);
    jsmn_parser parser;
    jsmn_init(&parser);
    int count = jsmn_parse(&parser, text, size, tokens, (unsigned)room);
    for (int i = count - 1; i >= 0; i--) {
        int after = i + 1;
        while (after < count && tokens[after].start < tokens[i].end)
            after = tokens[after].parent;
        tokens[i].parent = after;
    }
    if (count <= 0 || tokens[0].parent != count)
        fail_damaged(draft, "it is not valid JSON near byte %u", parser.pos);

    Document *document = NEW(draft->ctx, Document);
    *document = (Document){draft, text, tokens, {draft->ctx}, room};
    return (Json){document, 0, count};
}

void free_json(Json root)
{
    const Document *document = root.document;
    arena_give_back(&document->draft->ctx->arena, document->tokens,
                    (size_t)document->room * sizeof(jsmntok_t));
}

static bool has_type(Json value, jsmntype_t type)
{
    return json_exists(value) && value.document->tokens[value.index].type == type;
}

static _Noreturn void fail_expecting(Json value, const char *what)
{
    const Document *document = value.document;
    if (json_exists(value))
        fail_damaged(document->draft, "%s is expected at byte %d", what,
                     document->tokens[value.index].start);
    fail_damaged(document->draft, "%s is missing before byte %d", what,
                 document->tokens[value.limit - 1].end);
}

static const jsmntok_t *token_of(Json value, jsmntype_t type, const char *what)
{
    if (!has_type(value, type))
        fail_expecting(value, what);
    return &value.document->tokens[value.index];
}

static Json value_at(Document *document, int index, int limit)
{
    return (Json){document, index < limit ? index : -1, limit};
}

static Json first_inside(Json value, jsmntype_t type)
{
    if (!has_type(value, type))
        return (Json){value.document, -1, value.limit};
    return value_at(value.document, value.index + 1, token_after(value.document, value.index));
}

Json json_next(Json item)
{
    if (!json_exists(item))
        return item;
    return value_at(item.document, token_after(item.document, item.index), item.limit);
}

Json json_member(Json object, const char *key)
{
    Json name = first_inside(object, JSMN_OBJECT);
    while (json_exists(name) && !json_is(name, key))
        name = json_next(json_next(name));
    return json_next(name);
}

Json json_item(Json array, int index)
{
    Json item = first_inside(array, JSMN_ARRAY);
    for (int i = 0; i < index; i++)
        item = json_next(item);
    return item;
}

Json json_first(Json array)
{
    token_of(array, JSMN_ARRAY, "a list");
    return first_inside(array, JSMN_ARRAY);
}

int json_length(Json array)
{
    int length = 0;
    FOR_EACH_ITEM (item, array)
        length++;
    return length;
}

bool json_is_text(Json value)
{
    return has_type(value, JSMN_STRING);
}

bool json_is(Json value, const char *text)
{
    if (!json_is_text(value))
        return false;
    const jsmntok_t *token = &value.document->tokens[value.index];
    const char *stored = value.document->text + token->start;
    int length = token->end - token->start;
    for (int i = 0; i < length; i++) {
        if (stored[i] == '\\')
            return same_text(json_to_text(value), text);
        if (stored[i] != text[i])
            return false;
    }
    return !text[length];
}

/* jsmn has checked that four hexadecimal digits follow. */
static uint32_t code_unit(const char *escape)
{
    char digits[5] = {0};
    memcpy(digits, escape + 2, 4);
    return (uint32_t)strtoul(digits, NULL, 16);
}

static void append_utf8(Text *text, uint32_t code)
{
    static const uint8_t leads[] = {0, 0xC0, 0xE0, 0xF0};
    int trailing = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    uint8_t bytes[4] = {(uint8_t)(leads[trailing] | code >> (6 * trailing))};
    for (int i = 1; i <= trailing; i++)
        bytes[i] = (uint8_t)(0x80 | (code >> (6 * (trailing - i)) & 0x3F));
    append_bytes(text, bytes, (size_t)trailing + 1);
}

/* Gives the text after the escape. */
static const char *append_escape(Text *text, const char *escape)
{
    if (escape[1] != 'u') {
        static const char letters[] = "bfnrt";
        const char *letter = strchr(letters, escape[1]);
        append_bytes(text, letter ? &"\b\f\n\r\t"[letter - letters] : escape + 1, 1);
        return escape + 2;
    }
    uint32_t code = code_unit(escape);
    escape += 6;
    if (code >> 10 == 0xD800 >> 10 && starts_with(escape, "\\u") &&
        code_unit(escape) >> 10 == 0xDC00 >> 10) {
        code = 0x10000 + ((code & 0x3FF) << 10 | (code_unit(escape) & 0x3FF));
        escape += 6;
    }
    append_utf8(text, code ? code : '?');
    return escape;
}

const char *json_to_text(Json value)
{
    const jsmntok_t *token = token_of(value, JSMN_STRING, "text");
    Text *decoded = &value.document->decoded;
    const char *next = value.document->text + token->start;
    const char *end = value.document->text + token->end;
    decoded->n = 0;
    for (const char *escape; (escape = memchr(next, '\\', (size_t)(end - next)));) {
        append_bytes(decoded, next, (size_t)(escape - next));
        next = append_escape(decoded, escape);
    }
    append_bytes(decoded, next, (size_t)(end - next));
    append_bytes(decoded, "", 1);
    return decoded->v;
}

double json_to_float(Json value)
{
    const jsmntok_t *token = token_of(value, JSMN_PRIMITIVE, "a number");
    char *end;
    double number = strtod(value.document->text + token->start, &end);
    if (end != value.document->text + token->end)
        fail_expecting(value, "a number");
    return number;
}

int64_t json_to_int(Json value)
{
    const jsmntok_t *token = token_of(value, JSMN_PRIMITIVE, "a number");
    const char *start = value.document->text + token->start;
    if (*start == 't' || *start == 'f')
        return *start == 't';
    char *end;
    int64_t number = strtoll(start, &end, 10);
    /* A tool that reformats JSON may write a large integer as a float. */
    return end == value.document->text + token->end ? number : truncated(json_to_float(value));
}
