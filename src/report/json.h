/* Writing JSON. */
#ifndef P2O_REPORT_JSON_H
#define P2O_REPORT_JSON_H

#include "base/text.h"

/* Each of these writes one JSON member, or with a NULL key one element, and any comma it needs. */
void json_open(Text *json, const char *key, char bracket);        /* '{' or '[' */
void json_close(Text *json, char bracket);                        /* '}' or ']' */
void json_string(Text *json, const char *key, const char *value); /* NULL is null */
void json_int(Text *json, const char *key, int64_t value);
void json_float(Text *json, const char *key, double value); /* NaN and infinities as strings */
void json_bool(Text *json, const char *key, bool value);

#endif
