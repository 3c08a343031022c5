/* Follows context switches, and makes on-cpu and off-cpu of the time between them. It holds one
 * state for each thread and CPU, however many switches there are. Calls must come in time order.
 * To begin, set up `intervals` and leave the rest zero. */
#ifndef FLAMEFOLD_AGGREGATE_COLLECT_SCHEDULER_H
#define FLAMEFOLD_AGGREGATE_COLLECT_SCHEDULER_H

#include "aggregate/collect/intervals.h"

/* A record from perf's --switch-events. If sched_switch was recorded too, both report a switch. */
struct switch_record {
    bool out;
    enum wait wait;
    int32_t cpu;
    bool machine_wide;
    struct task other;       /* If it is machine-wide: the one that comes next, or came before. */
    const char *thread_name; /* Interned; NULL unless the record itself names its thread. */
};

/* Whether a sample of sched_switch gives the id of the thread that leaves in both numberings: the
 * recorder's as `sampled_tid`, and the kernel's in `previous`. */
static inline bool switch_has_both_ids(int32_t sampled_tid, const struct task *previous)
{
    return sampled_tid >= 0 && previous->tid > 0;
}

struct scheduler {
    struct intervals intervals;
    /* What kind of recording it is. Set these before the first switch. */
    bool some_threads;     /* Only chosen threads were recorded, not whole CPUs. */
    bool woken_by_samples; /* simpleperf's rule: a thread's next sample ends its wait. */
    bool in_container;     /* Records and sched_switch number the threads differently. */

    struct registry threads, cpus;
    bool has_records;
    uint64_t switches, contradictions, untimed;
};

/* A sample of any kind. `fields` tells whether it is a switch. */
void scheduler_sample(struct scheduler *scheduler, const struct sample_origin *origin,
                      const struct trace_fields *fields, struct frame_span stack);
void scheduler_record(struct scheduler *scheduler, const struct task *task, uint64_t time,
                      const struct switch_record *record);
void scheduler_exit(struct scheduler *scheduler, int32_t tid, uint64_t time);

/* Adds the time before each CPU's first switch and after its last, reports, and frees all. */
void scheduler_finish(struct scheduler *scheduler);

#endif
