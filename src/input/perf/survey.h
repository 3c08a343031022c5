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

bool survey_has_mappings(const struct record_sections *sections);

/* Announces all mappings to the symbolizer if this one's file may have been replaced during the
 * recording, and returns whether it did. */
bool survey_mappings_if_needed(struct perf_events *events, const struct record_sections *sections,
                               const struct perf_record *mapping);

/* Tells the symbolizer the traits that the switches show. The events must be known. */
void survey_switches(struct perf_events *events, const struct record_sections *sections);

#endif
