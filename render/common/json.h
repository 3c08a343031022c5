/* Writes JSON. To begin, set `out` and any of the next three fields, and leave the rest zero. A key
 * is NULL inside an array. */
#ifndef FLAMEFOLD_RENDER_COMMON_JSON_H
#define FLAMEFOLD_RENDER_COMMON_JSON_H

#include "aggregate/base/buffer.h"

enum { JSON_DEEPEST = 16 }; /* The code decides the nesting, and the input does not. */

/* An open object or array. */
struct json_level {
    const char *list_key; /* NULL unless the limit applies to it. */
    size_t items, omitted;
};

struct json {
    struct buffer *out;
    FILE *stream; /* If not NULL, `out` is spilled into it, and the caller flushes the rest. */
    size_t limit; /* Of the items in each list; 0 for none. */
    bool compact; /* On one line; else it is indented. */
    size_t depth;
    size_t omitted_depth; /* How many objects and arrays are open within an omitted item. */
    struct json_level levels[JSON_DEEPEST];
};

/* `bracket` is one of { [ to open, and one of } ] to close. */
void json_open(struct json *json, const char *key, char bracket);
void json_close(struct json *json, char bracket);

/* Opens an array that grows with the input. Items past the limit are dropped, and closing it then
 * adds their count as KEY_omitted. `key` must last until then. */
void json_open_list(struct json *json, const char *key);

/* How many of `count` items a list has room for. */
size_t json_room(const struct json *json, size_t count);

/* For a list that keeps other items than its first: counts as omitted those of its `count` that it
 * has no room for, and returns how many they are. The caller must leave that many out. */
size_t json_omit_excess(struct json *json, size_t count);

/* NULL and NO_ID give null. */
void json_text(struct json *json, const char *key, const char *text);
void json_id(struct json *json, const char *key, int32_t id);

void json_number(struct json *json, const char *key, uint64_t number);
void json_signed(struct json *json, const char *key, int64_t number);

/* Null unless it `is_known`. */
void json_number_if(struct json *json, const char *key, bool is_known, uint64_t number);

/* To twelve digits. A ratio to zero is null. */
void json_real(struct json *json, const char *key, double number);
void json_ratio(struct json *json, const char *key, double part, double whole);

void json_bool(struct json *json, const char *key, bool value);

/* As a string in hex, since many readers round numbers above 2^53. */
void json_address(struct json *json, const char *key, uint64_t address);

#endif
