/* Reads the fields of JFR's events and constants by name, straight from the chunk's bytes. A value
 * that is absent has no type, and gives absent fields, 0 and empty text. */
#ifndef FLAMEFOLD_INPUT_JFR_VALUE_H
#define FLAMEFOLD_INPUT_JFR_VALUE_H

#include "aggregate/base/buffer.h"
#include "src/input/jfr/chunk.h"

struct jfr_value {
    const struct jfr_chunk *chunk;
    const struct jfr_type *type;
    struct cursor at;
    uint32_t constant; /* Tells it from the chunk's other constants; 0 if it is none. */
    bool is_dangling;  /* It is absent because the chunk lacks the constant that was named. */
};

/* The items of an array that have not been given yet. */
struct jfr_items {
    const struct jfr_chunk *chunk;
    struct jfr_field item;
    struct cursor at;
    uint64_t left;
};

/* Fails if the event does not hold all its fields. No later read of it can then fail. */
bool jfr_value_of(const struct jfr_chunk *chunk, const struct jfr_event *event,
                  struct jfr_value *value, struct error *err);

/* A field that is no array, with a key followed to its constant. */
struct jfr_value jfr_get(struct jfr_value value, const char *name);

/* A field that is an integer or a boolean. */
uint64_t jfr_get_integer(struct jfr_value value, const char *name);

/* A string, or a value that only wraps one, such as a symbol. It lasts until `scratch` changes. */
struct span jfr_text(struct jfr_value value, struct buffer *scratch);

struct jfr_items jfr_get_items(struct jfr_value value, const char *name);
bool jfr_items_next(struct jfr_items *items, struct jfr_value *item);

#endif
