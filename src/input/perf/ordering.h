/* Passes the kernel's records to a window in time order. Each CPU's buffer is written out in turn,
 * so in the file a sample can come before the mapping that it needs. To begin, set up the window
 * and leave the rest zero. */
#ifndef FLAMEFOLD_INPUT_PERF_ORDERING_H
#define FLAMEFOLD_INPUT_PERF_ORDERING_H

#include "src/input/perf/window.h"

struct ordering {
    struct window window;
    struct time_queue queue;
    uint64_t newest, safe_until, passed_until;
    uint64_t late; /* Mappings and names that came after later samples had been counted. */
};

/* Queues a record, or passes it on now if it has no time. `part` is 0, or 1 + N for data.N. */
bool ordering_add(struct ordering *ordering, const struct perf_record *record, uint32_t part,
                  struct error *err);

/* Every buffer has been written out once more: passes on what no later record can precede. */
bool ordering_end_round(struct ordering *ordering, struct error *err);

/* Applies all that is left. */
bool ordering_flush(struct ordering *ordering, struct error *err);

/* A record that is still to be applied, or NULL. It is the oldest, but for any that have been
 * queued since the last sort. */
const struct timed *ordering_next(const struct ordering *ordering);

void ordering_free(struct ordering *ordering);

#endif
