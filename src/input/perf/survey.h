/* Passes over the records of a perf.data before they are applied, for what the symbolizer must know
 * in advance. Damage is left for the reading itself to report. */
#ifndef FLAMEFOLD_INPUT_PERF_SURVEY_H
#define FLAMEFOLD_INPUT_PERF_SURVEY_H

#include "src/input/perf/decode.h"

/* The records of the file itself, or of one part of a directory. */
struct record_section {
    const struct mapped_file *file;
    struct cursor records;
};

struct record_sections {
    struct record_section *items;
    size_t count, capacity;
};

/* Returns whether there are any mappings. Where build ids are listed by path, it announces them
 * all. */
bool survey_mappings(struct perf_events *events, const struct record_sections *sections);

/* Tells the symbolizer the traits that the switches show. The events must be known. */
void survey_switches(struct perf_events *events, const struct record_sections *sections);

#endif
