/* The units that weights have, and those that inputs give them in. */
#ifndef FLAMEFOLD_AGGREGATE_MODEL_UNIT_H
#define FLAMEFOLD_AGGREGATE_MODEL_UNIT_H

#include "aggregate/base/span.h"

/* Saved profiles and SVGs hold these values. Add to their end, and change nothing else. */
enum unit {
    UNIT_EVENTS,
    UNIT_NANOSECONDS,
    UNIT_BYTES,
    UNIT_SAMPLES,
    UNIT_UNKNOWN,
    UNIT_NANO_GCU, /* Of Google's compute units, which pprof knows. */
    UNIT_COUNT,
};

/* As in JSON. */
const char *unit_name(enum unit unit);

/* Whether it measures something, and does not just count. */
static inline bool unit_is_measure(enum unit unit)
{
    return unit == UNIT_NANOSECONDS || unit == UNIT_BYTES || unit == UNIT_NANO_GCU;
}

/* `factor` times a unit of ours. */
struct scaled_unit {
    enum unit unit;
    uint64_t factor;
};

/* By any of pprof's spellings, such as "ms" or "Kilobytes", also among other words, as in "CPU ms".
 * Anything else counts events. */
struct scaled_unit unit_parse(struct span text);

/* UINT64_MAX on overflow. */
uint64_t unit_convert(uint64_t value, uint64_t factor);

#endif
