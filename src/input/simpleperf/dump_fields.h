/* The "key value, key value" lines of a simpleperf dump, gathered for one attr or record. */
#ifndef FLAMEFOLD_INPUT_SIMPLEPERF_DUMP_FIELDS_H
#define FLAMEFOLD_INPUT_SIMPLEPERF_DUMP_FIELDS_H

#include "aggregate/base/error.h"
#include "aggregate/base/span.h"

enum dump_key {
    DUMP_PID,
    DUMP_TID,
    DUMP_PPID,
    DUMP_PTID,
    DUMP_TIME,
    DUMP_ID,
    DUMP_CPU,
    DUMP_IP,
    DUMP_PERIOD,
    DUMP_ADDR,
    DUMP_LEN,
    DUMP_PGOFF,
    DUMP_PROT,
    DUMP_LOST,
    DUMP_TYPE,
    DUMP_MISC,
    DUMP_CONFIG,
    DUMP_SAMPLE_PERIOD,
    DUMP_FREQ,
    DUMP_EXCLUDE_USER,
    DUMP_EXCLUDE_KERNEL,
    DUMP_NUMBER_KEYS,
    DUMP_FILENAME = DUMP_NUMBER_KEYS,
    DUMP_COMM,
    DUMP_BUILD_ID,
    DUMP_KEYS,
};

/* All zeros is "none seen". */
struct dump_fields {
    uint32_t seen; /* A bit for each key. */
    uint64_t numbers[DUMP_NUMBER_KEYS];
    struct span texts[DUMP_KEYS - DUMP_NUMBER_KEYS];
};

/* Adds a line's pairs. The first value of a key stays, and unknown keys are passed over, since
 * they come and go between versions. Fails on a known key whose value is no number. */
bool dump_fields_add(struct dump_fields *fields, struct span line, struct error *err);

/* Fails unless every key in the mask was seen. */
bool dump_fields_require(const struct dump_fields *fields, uint32_t mask, struct error *err);

static inline uint64_t dump_number(const struct dump_fields *fields, enum dump_key key,
                                   uint64_t otherwise)
{
    return fields->seen >> key & 1 ? fields->numbers[key] : otherwise;
}

static inline struct span dump_text(const struct dump_fields *fields, enum dump_key key)
{
    return fields->texts[key - DUMP_NUMBER_KEYS];
}

#endif
