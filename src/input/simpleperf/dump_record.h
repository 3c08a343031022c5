/* One "record NAME: type N, misc M, size N" block of a simpleperf dump. */
#ifndef FLAMEFOLD_INPUT_SIMPLEPERF_DUMP_RECORD_H
#define FLAMEFOLD_INPUT_SIMPLEPERF_DUMP_RECORD_H

#include "src/input/perf/events.h"
#include "src/input/record_log.h"
#include "src/input/simpleperf/dump_fields.h"

/* To begin, set `events` and `log` and leave the rest zero. */
struct dump_record {
    struct perf_events *events;
    struct record_log *log;

    enum { PART_FIELDS, PART_ADDRESSES, PART_NAMES, PART_OTHER } part;
    struct dump_fields fields;
    uint64_t sample_type, chain_size;
    ARRAY(uint64_t) chain;
    ARRAY(location_id) names;
    struct buffer kallsyms;
};

/* If the line starts a record, gives its "type N, misc M, size N". */
bool dump_record_starts(struct span line, struct span *header);

bool dump_record_begin(struct dump_record *record, struct span header, struct error *err);
bool dump_record_add_line(struct dump_record *record, struct span line, struct error *err);

/* Logs or applies the record. Fails if it lacks a part. */
bool dump_record_end(struct dump_record *record, struct error *err);
void dump_record_free(struct dump_record *record);

#endif
