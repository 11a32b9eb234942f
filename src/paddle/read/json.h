/* Reading JSON. Whatever is malformed, missing or of the wrong type fails as a damaged program. */
#ifndef P2O_PADDLE_READ_JSON_H
#define P2O_PADDLE_READ_JSON_H

#include "paddle/read/draft.h"

/* A value in a document, or the absence of one. */
typedef struct {
    struct JsonDocument *document;
    int index; /* of its token; -1 when absent */
    int limit; /* the token after the array that holds it */
} Json;

/* A whole program's tokens would take four times its text. So the objects and arrays that lie
 * `part_depth` deep seem empty until `json_in_full` is asked. `text` ends in a zero, and must
 * outlive the result. */
Json outline_json(const Draft *draft, const char *text, size_t size, int part_depth);
/* A value of the outline with its contents, good until the next one. Any other stays as it is. */
Json json_in_full(Json value);
void free_json(Json root);

static inline bool json_exists(Json value)
{
    return value.index >= 0;
}

/* These give an absent value when there is no such member or item. */
Json json_member(Json object, const char *key);
Json json_item(Json array, int index);
Json json_next(Json item);

Json json_first(Json array); /* fails for anything but an array */
#define FOR_EACH_ITEM(item, array)                                                                 \
    for (Json item = json_first(array); json_exists(item); (item) = json_next(item))
int json_length(Json array);

bool json_is_text(Json value);
bool json_is(Json value, const char *text);
const char *json_to_text(Json value); /* good until the next call */
int64_t json_to_int(Json value);      /* exact; true is 1 */
double json_to_float(Json value);

#endif
