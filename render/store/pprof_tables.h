/* All of a pprof file but its samples, and the frames that its locations stand for. */
#ifndef FLAMEFOLD_RENDER_STORE_PPROF_TABLES_H
#define FLAMEFOLD_RENDER_STORE_PPROF_TABLES_H

#include "render/store/pprof.h"
#include "render/store/pprof.pb-c.h"
#include "render/store/wire.h"

/* Field numbers of the message Profile in pprof.proto. */
enum { FIELD_SAMPLE_TYPE = 1, FIELD_SAMPLE = 2, LAST_PPROF_FIELD = 15, FIELD_SAVED = 1000 };

/* Set the first two, and leave the rest zero. */
struct pprof_tables {
    struct collector *collector;
    struct pprof_symbolizer symbolizer;
    const Pprof__Profile *file;
    bool bad_index; /* Some string was asked for that the file does not have. */

    struct arena arena;
    struct flat_table mappings, functions, locations; /* From an id to 1 + its index. */
    const char **strings;
    struct located *located; /* By a location's index. */
};

static inline const char *pprof_unit_name(enum unit unit)
{
    static const char *const names[UNIT_COUNT] = {"count",   "nanoseconds", "bytes",
                                                  "samples", "units",       "nanogcu"};
    return names[unit];
}

/* For writing: adds a text to a file's strings, which start with "", and returns its index. */
static inline int64_t pprof_add_string(struct registry *strings, const char *text)
{
    return text ? registry_index(registry_text(strings, span_of(text))) : 0;
}

struct frame_list {
    location_id *items;
    size_t count, capacity;
};

bool pprof_tables_read(struct pprof_tables *tables, struct span bytes, struct error *err);
void pprof_tables_free(struct pprof_tables *tables);

/* Interned; NULL for an empty one. */
const char *pprof_string(struct pprof_tables *tables, int64_t index);

/* Appends a location's frames, innermost first, to a stack that runs leaf first. */
bool pprof_add_location(struct pprof_tables *tables, uint64_t id, struct frame_list *stack,
                        struct error *err);

#endif
