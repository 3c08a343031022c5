/* JSON as a stream, through yajl. A reader lists the values that it wants in a table of rules, and
 * is called for each of them in the order of the file. All other values are passed over. */
#ifndef FLAMEFOLD_INPUT_JSON_STREAM_H
#define FLAMEFOLD_INPUT_JSON_STREAM_H

#include "src/input/reading.h"

enum json_type { JSON_OBJECT, JSON_ARRAY, JSON_STRING, JSON_INTEGER, JSON_REAL };

/* A reader numbers its own fields from JSON_FIRST_FIELD on. */
enum { JSON_NO_FIELD, JSON_TOP, JSON_FIRST_FIELD };

/* The value under `key` in the object `parent`, or with no key each item of the array `parent`, is
 * the reader's `field`. Another type is an error, but a key whose value is null counts as absent.
 * A real may be in quotes. The document must be an object, and is the field JSON_TOP. A table ends
 * in a row of zeros. */
struct json_rule {
    int parent;
    const char *key;
    enum json_type type;
    int field;
    bool identifies; /* No other format has this key. */
};

/* Only the member for the rule's type is set. An object or array is told of as it opens. */
struct json_value {
    int field;
    struct span text; /* It lasts until the handler returns. */
    int64_t integer;
    long double real; /* Below 1e30 in size. A double would round weights above 2^53. */
};

struct json_handlers {
    bool (*value)(void *context, const struct json_value *value, struct error *err);
    bool (*close)(void *context, int field, struct error *err); /* Of an object or array. */
};

/* Whether the text starts a document in which a key that `identifies` comes early. */
bool json_stream_probe(struct span head, const struct json_rule *rules);

/* Reads the whole input. Errors, the handlers' too, get the line and column put in front. */
bool json_stream_read(const struct reading *reading, const struct json_rule *rules,
                      struct json_handlers handlers, void *context, struct error *err);

/* The nearest whole number, or 0 or UINT64_MAX if that is out of range. */
uint64_t json_round(long double real);

/* A line number or a count, or 0 for what can be neither. V8 has -1 for no line. */
static inline uint32_t json_positive(int64_t number)
{
    return number > 0 && number <= UINT32_MAX ? (uint32_t)number : 0;
}

#endif
