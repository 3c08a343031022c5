/* Reads the stored formats that are JSON. The first key that is missing or of the wrong kind sets
 * `has_failed` and the error, and reads give nothing from then on. So check once, at the end. */
#ifndef FLAMEFOLD_RENDER_STORE_JSON_READER_H
#define FLAMEFOLD_RENDER_STORE_JSON_READER_H

#include <yajl/yajl_tree.h>

#include "aggregate/base/registry.h"

/* The caller sets the first two fields, and leaves the rest zero. */
struct json_reader {
    struct registry *texts; /* Gets the texts that are read. */
    struct error *err;
    yajl_val top;
    bool has_failed;
};

/* The text must be an object whose `version` is from 1 to `newest`. */
void json_reader_open(struct json_reader *reader, struct span text, unsigned newest);

/* Returns whether all went well. */
bool json_reader_close(struct json_reader *reader);

/* Fails, with a message that the key is not `wanted`. */
void json_reader_refuse(struct json_reader *reader, const char *key, const char *wanted);

/* Whether the object has the key, and it is not null. */
bool json_has(yajl_val object, const char *key);

/* The first gives "" on failure, and the second NULL for null too. */
const char *json_read_text(struct json_reader *reader, yajl_val object, const char *key);
const char *json_read_optional_text(struct json_reader *reader, yajl_val object, const char *key);

/* The index of the text among `count` names. */
unsigned json_read_choice(struct json_reader *reader, yajl_val object, const char *key,
                          const char *const *names, size_t count);

bool json_read_bool(struct json_reader *reader, yajl_val object, const char *key);
double json_read_real(struct json_reader *reader, yajl_val object, const char *key);
uint64_t json_read_number(struct json_reader *reader, yajl_val object, const char *key);
yajl_val json_read_object(struct json_reader *reader, yajl_val object, const char *key);

/* The item at `index` of an array, or NULL past its end. */
yajl_val json_read_item(struct json_reader *reader, yajl_val object, const char *key, size_t index);

#endif
