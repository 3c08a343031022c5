/* The types of a JFR chunk. Its metadata gives the fields of every event and constant, and they
 * differ between JDKs and profilers, so no layout is assumed. All zeros is no types. */
#ifndef FLAMEFOLD_INPUT_JFR_TYPES_H
#define FLAMEFOLD_INPUT_JFR_TYPES_H

#include "aggregate/base/cursor.h"
#include "aggregate/base/flat_table.h"
#include "aggregate/base/registry.h"

enum jfr_layout { JFR_FIELDS, JFR_INTEGER, JFR_BYTE, JFR_FLOAT, JFR_DOUBLE, JFR_STRING };

struct jfr_field {
    const char *name;
    const struct jfr_type *type;
    bool is_array;
    bool is_pooled; /* What is written is the key of a constant. */
};

struct jfr_type {
    uint64_t id;      /* The key. */
    const char *name; /* Empty if the type is mentioned but not declared. */
    enum jfr_layout layout;
    ARRAY(struct jfr_field) fields;
    struct flat_table constants; /* From a key to its value's offset in the chunk. */
};

struct jfr_types {
    struct registry by_id, texts;
};

/* `body` is that of a metadata event, after its size and type. */
bool jfr_types_read(struct jfr_types *types, struct cursor body, struct error *err);

/* NULL if there is none. */
struct jfr_type *jfr_types_find(const struct jfr_types *types, uint64_t id);

/* Each passes over one value, and returns false if it is damaged or nested too deeply. */
bool jfr_skip_value(struct cursor *cursor, const struct jfr_type *type);
bool jfr_skip_field(struct cursor *cursor, const struct jfr_field *field);

void jfr_types_free(struct jfr_types *types);

#endif
