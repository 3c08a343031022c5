/* All of a speedscope file but its stacks. The keys come in any order, and the frames often last,
 * so this is read in a pass of its own. */
#ifndef FLAMEFOLD_INPUT_JSON_SPEEDSCOPE_TABLES_H
#define FLAMEFOLD_INPUT_JSON_SPEEDSCOPE_TABLES_H

#include "src/input/json/speedscope_exporters.h"
#include "src/input/json/stream.h"

enum speedscope_type { SPEEDSCOPE_UNTYPED, SPEEDSCOPE_SAMPLED, SPEEDSCOPE_EVENTED };

struct speedscope_profile {
    enum speedscope_type type;
    const char *name; /* Interned; it may be empty. */
    struct scaled_unit unit;
    long double start;
    size_t first_weight; /* Among the tables' `weights`, which have one for each sample. */
    size_t samples, events;
};

struct speedscope_tables {
    struct collector *collector;
    enum exporter exporter;
    ARRAY(struct speedscope_frame) frames;
    ARRAY(struct speedscope_profile) profiles;
    ARRAY(long double) weights; /* None is negative. */
};

bool speedscope_tables_probe(struct span head);

/* Fills a zeroed struct. speedscope_tables_free() is needed whatever the outcome. */
bool speedscope_tables_read(struct speedscope_tables *tables, const struct reading *reading,
                            struct error *err);
void speedscope_tables_free(struct speedscope_tables *tables);

#endif
