/* The buffers that the kernel writes its records into, one for each CPU. */
#ifndef FLAMEFOLD_RECORD_RINGS_H
#define FLAMEFOLD_RECORD_RINGS_H

#include <linux/perf_event.h>
#include <sched.h>

#include "aggregate/base/error.h"
#include "aggregate/base/span.h"

struct ring {
    int fd, cpu;                         /* It becomes readable when the ring is a quarter full. */
    struct perf_event_mmap_page *header; /* The records follow, from the next page on. */
    size_t bytes;                        /* Of records. */
};

struct rings {
    struct ring *items;
    size_t count, capacity;
    size_t bytes; /* Of those on the CPUs that matter. */
};

/* perf_event_open(), for an event on the clock of the rings. */
int rings_open_event(struct perf_event_attr attr, int32_t tid, int cpu);

/* Those on `cpus`, or all if that is NULL, get at least `wanted_bytes`, or else as much as this
 * user may lock into memory. As much again is left for each of `followers` that will open rings
 * next. */
bool rings_open(struct rings *rings, size_t wanted_bytes, const cpu_set_t *cpus, size_t followers,
                struct error *err);
void rings_close(struct rings *rings);

/* Calls `visit` with each record that has come, whose bytes last for that call. */
void rings_drain(const struct rings *rings, void (*visit)(void *context, struct span record),
                 void *context);

#endif
