/* The samples of `perf record --off-cpu`. A BPF program adds up each thread's waits by stack, and
 * perf writes the sums when it ends. From Linux 6.16 a long wait is a sample of its own. */
#ifndef FLAMEFOLD_INPUT_PERF_OFF_CPU_H
#define FLAMEFOLD_INPUT_PERF_OFF_CPU_H

#include "src/input/perf/events.h"

/* The sums have times after any real one, to be sorted last, and no true CPU. */
static inline void perf_forget_made_up_time(uint64_t *time, int32_t *cpu)
{
    const uint64_t first_made_up = (UINT64_MAX << 32) / 1000 * 1000; /* perf script rounds down. */
    if (*time != NO_TIME && *time >= first_made_up) {
        *time = NO_TIME;
        *cpu = NO_ID;
    }
}

/* Completes a sample of that event. The new layout has its thread, weight and chain in
 * `events->parts.raw`; returns false if that is cut short. */
bool perf_off_cpu_complete(struct perf_events *events, struct record *sample);

#endif
