/* The buffers that the kernel writes its records into, one for each CPU. */
#ifndef FLAMEFOLD_RECORD_RINGS_H
#define FLAMEFOLD_RECORD_RINGS_H

#include <linux/perf_event.h>

#include "aggregate/base/alloc.h"
#include "aggregate/base/error.h"
#include "aggregate/base/span.h"

struct ring {
    int fd, cpu;                         /* It becomes readable when the ring is a quarter full. */
    struct perf_event_mmap_page *header; /* The records follow, from the next page on. */
};

struct rings {
    struct ring *items;
    size_t count, capacity;
    size_t bytes; /* Of records, in each. */
};

/* perf_event_open(), for an event on the clock of the rings. */
int rings_open_event(struct perf_event_attr attr, int32_t tid, int cpu);

/* Each gets at least `wanted_bytes`, or else as much as this user may lock into memory. */
bool rings_open(struct rings *rings, size_t wanted_bytes, struct error *err);
void rings_close(struct rings *rings);

/* Calls `visit` with each record that has come, whose bytes last for that call. */
void rings_drain(const struct rings *rings, void (*visit)(void *context, struct span record),
                 void *context);

#endif
