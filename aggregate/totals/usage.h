/* Each thread's time on and off the CPU, and the pages that it allocated and freed. */
#ifndef FLAMEFOLD_AGGREGATE_TOTALS_USAGE_H
#define FLAMEFOLD_AGGREGATE_TOTALS_USAGE_H

#include "aggregate/view/view.h"

struct thread_usage {
    const char *name;
    int32_t pid, tid; /* With the name, the key. */
    uint64_t running, waiting;
    uint64_t switches; /* A saved profile lacks this and the next. */
    struct time_span longest_wait;
    uint64_t allocated, freed;
};

struct usages {
    struct thread_usage *items;
    size_t count, capacity;
};

struct usage {
    struct usages scheduled;                 /* Longest running first. */
    struct usages allocating;                /* Most allocated first. */
    ARRAY(const struct cpu_activity *) cpus; /* By number. */
};

/* Of the threads that the view's options select, whatever its event. */
void usage_build(struct usage *usage, const struct view *view);
void usage_free(struct usage *usage);

#endif
