/* Writes JSON. To begin, set the first two fields and leave the rest zero. A key is NULL inside an
 * array. */
#ifndef FLAMEFOLD_RENDER_COMMON_JSON_H
#define FLAMEFOLD_RENDER_COMMON_JSON_H

#include "aggregate/base/buffer.h"

struct json {
    struct buffer *out;
    bool compact; /* On one line; else it is indented. */
    size_t depth;
    bool has_items; /* Of the innermost open object or array. */
};

/* `bracket` is one of { [ to open, and one of } ] to close. */
void json_open(struct json *json, const char *key, char bracket);
void json_close(struct json *json, char bracket);

/* NULL and NO_ID give null. */
void json_text(struct json *json, const char *key, const char *text);
void json_id(struct json *json, const char *key, int32_t id);

void json_number(struct json *json, const char *key, uint64_t number);
void json_signed(struct json *json, const char *key, int64_t number);

/* To twelve digits. A ratio to zero is null. */
void json_real(struct json *json, const char *key, double number);
void json_ratio(struct json *json, const char *key, double part, double whole);

void json_bool(struct json *json, const char *key, bool value);

/* As a string in hex, since many readers round numbers above 2^53. */
void json_address(struct json *json, const char *key, uint64_t address);

#endif
