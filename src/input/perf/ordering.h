/* Applies the kernel's records in time order. Each CPU's buffer is written out in turn, so in the
 * file a sample can come before the mapping that it needs. To begin, set `events` and leave the
 * rest zero. */
#ifndef FLAMEFOLD_INPUT_PERF_ORDERING_H
#define FLAMEFOLD_INPUT_PERF_ORDERING_H

#include "src/input/perf/decode.h"
#include "src/input/time_order.h"

struct ordering {
    struct perf_events *events;
    bool swapped;
    struct time_queue queue;
    uint64_t newest, safe_until, applied_until;
    uint64_t late; /* Mappings and names that came after later samples had been counted. */
};

/* Queues a record, or applies it now if it has no time. `part` is 0, or 1 + N for data.N. */
bool ordering_add(struct ordering *ordering, const struct perf_record *record, uint32_t part,
                  struct error *err);

/* Every buffer has been written out once more: applies what no later record can precede. */
bool ordering_end_round(struct ordering *ordering, struct error *err);

bool ordering_flush(struct ordering *ordering, struct error *err);
void ordering_free(struct ordering *ordering);

#endif
