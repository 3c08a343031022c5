/* The records that are next to be applied, in their final order. Once there are enough, all threads
 * unwind the stacks that their samples hold copies of, and one then applies them in turn. To begin,
 * set the first two fields and leave the rest zero. */
#ifndef FLAMEFOLD_INPUT_PERF_WINDOW_H
#define FLAMEFOLD_INPUT_PERF_WINDOW_H

#include "src/input/perf/decode.h"
#include "src/input/time_order.h"

struct window {
    struct perf_events *events;
    size_t threads; /* That may work at once; 0 is as 1. */
    struct time_queue records;
    size_t bytes;
    ARRAY(struct window_slice) slices;
};

/* A record as a queue holds it, with a copy of bytes that would not last. `part` is 0, or 1 + N for
 * data.N. Give it to window_add() or window_discard(). */
struct timed window_entry(const struct perf_record *record, uint32_t part, uint64_t time);
void window_discard(const struct timed *entry);

/* An error of these two may be that of any record since the last flush, and says which. */
bool window_add(struct window *window, struct timed entry, struct error *err);
bool window_flush(struct window *window, struct error *err);

void window_free(struct window *window);

#endif
