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
    struct JsonDocument *part; /* of an outline; NULL in the part itself */
    jsmn_parser parser;
    jsmntok_t *tokens;
    int room; /* for tokens */
    Text decoded;
} Document;

/* After parsing, a token's `parent` is reused for the index of the token after its contents. */
static int token_after(const Document *document, int index)
{
    return document->tokens[index].parent;
}

static _Noreturn void fail_invalid(const Document *document)
{
    fail_damaged(document->draft, "it is not valid JSON near byte %u", document->parser.pos);
}

static void free_tokens(const Document *document)
{
    arena_give_back(&document->draft->ctx->arena, document->tokens,
                    (size_t)document->room * sizeof(jsmntok_t));
}

/* The place of the quote that ends the string at `at`, or `end` or past it. */
static size_t string_end(const char *text, size_t at, size_t end)
{
    for (at++; at < end && text[at] != '"'; at++)
        at += text[at] == '\\';
    return at;
}

static void make_room(Document *document, size_t end)
{
    const char *text = document->text;
    int64_t wanted = document->room + 2;
    for (size_t at = document->parser.pos; at < end; at++) {
        wanted += text[at] == ',' || text[at] == ':' || text[at] == '{' || text[at] == '[';
        at = text[at] == '"' ? string_end(text, at, end) : at;
    }
    wanted = max_int(wanted, (int64_t)document->room * 2);
    jsmntok_t *tokens = NEW_ARRAY(document->draft->ctx, jsmntok_t, wanted);
    if (document->room)
        memcpy(tokens, document->tokens, (size_t)document->room * sizeof *tokens);
    free_tokens(document);
    document->tokens = tokens;
    document->room = (int)wanted;
}

/* Goes on from where the parser stands, and gives what jsmn does. */
static int parse_up_to(Document *document, size_t end)
{
    for (;; make_room(document, end)) {
        int outcome = document->room ? jsmn_parse(&document->parser, document->text, end,
                                                  document->tokens, (unsigned)document->room)
                                     : JSMN_ERROR_NOMEM;
        if (outcome != JSMN_ERROR_NOMEM)
            return outcome;
    }
}

static Json finish_parsing(Document *document, size_t end)
{
    int count = parse_up_to(document, end);
    jsmntok_t *tokens = document->tokens;
    for (int i = count - 1; i >= 0; i--) {
        int after = i + 1;
        while (after < count && tokens[after].start < tokens[i].end)
            after = tokens[after].parent;
        tokens[i].parent = after;
    }
    if (count <= 0 || tokens[0].parent != count)
        fail_invalid(document);
    return (Json){document, 0, count};
}

/* The place of the first bracket from `at` on at which the depth is at most `ceiling`, or the end.
 * Also bounds the depth, on which jsmn's time depends. */
static size_t next_bracket(const Document *document, size_t at, size_t size, int *depth,
                           int ceiling)
{
    const char *text = document->text;
    for (; at < size; at++) {
        char c = text[at];
        if (c == '"') {
            at = string_end(text, at, size);
        } else if (c == '{' || c == '[') {
            if (++*depth > MAX_DEPTH)
                check_nesting(document->draft, *depth);
            if (*depth <= ceiling)
                break;
        } else if ((c == '}' || c == ']') && (*depth)-- <= ceiling) {
            break;
        }
    }
    return at;
}

Json outline_json(const Draft *draft, const char *text, size_t size, int part_depth)
{
    Document *outline = NEW_ARRAY(draft->ctx, Document, 2);
    outline[0] = outline[1] = (Document){draft, text, .decoded = {draft->ctx}};
    outline->part = &outline[1];
    jsmn_init(&outline->parser);
    int depth = 0;
    for (size_t at = 0; (at = next_bracket(outline, at, size, &depth, part_depth)) < size; at++) {
        if (depth < part_depth)
            continue;
        if (parse_up_to(outline, at + 1) != JSMN_ERROR_PART ||
            outline->tokens[outline->parser.toknext - 1].start != (int)at)
            fail_invalid(outline);
        at = next_bracket(outline, at + 1, size, &depth, part_depth);
        outline->parser.pos = (unsigned)at;
    }
    if (depth > 0)
        fail_damaged(draft, "it is cut short, after %lld bytes", (long long)size);
    return finish_parsing(outline, size);
}

Json json_in_full(Json value)
{
    Document *part = value.document->part;
    const jsmntok_t *token = &value.document->tokens[value.index];
    if (!part || token->type != JSMN_OBJECT)
        return value;
    jsmn_init(&part->parser);
    part->parser.pos = (unsigned)token->start;
    return finish_parsing(part, (size_t)token->end);
}

void free_json(Json root)
{
    free_tokens(root.document);
    free_tokens(root.document->part);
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

static bool is_text(Document *document, int index, const char *text)
{
    const jsmntok_t *token = &document->tokens[index];
    if (token->type != JSMN_STRING)
        return false;
    for (int at = token->start; at < token->end; at++, text++) {
        if (document->text[at] == '\\')
            return same_text(json_to_text((Json){document, index, index + 1}),
                             text - (at - token->start));
        if (document->text[at] != *text)
            return false;
    }
    return !*text;
}

Json json_member(Json object, const char *key)
{
    Json name = first_inside(object, JSMN_OBJECT);
    while (json_exists(name) && !is_text(name.document, name.index, key))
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
    return json_exists(value) && is_text(value.document, value.index, text);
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
