/* Turns the times that a thread ran or waited, as scheduler.c finds them, into on-cpu and off-cpu
 * samples. Each interval is first clipped to --time. To begin, set the first two fields and leave
 * the rest zero. */
#ifndef FLAMEFOLD_AGGREGATE_COLLECT_INTERVALS_H
#define FLAMEFOLD_AGGREGATE_COLLECT_INTERVALS_H

#include "aggregate/collect/deferred.h"

struct interval {
    uint64_t from, to;
    int32_t cpu;
};

/* Where a thread left the CPU. */
struct wait_stack {
    ARRAY(location_id) frames; /* Leaf first. */
    bool truncated;
    struct deferral deferral;
};

struct intervals {
    struct collector *collector;
    struct deferred_samples *deferred;
    struct event *on_cpu, *off_cpu;       /* Made when first needed. */
    location_id wait_frames[WAIT_EXITED]; /* By reason: 1 + the location of its frame, or 0. */
};

/* The idle task's time is in neither event. */
void intervals_add_run(struct intervals *intervals, const struct task *task,
                       struct interval interval);
void intervals_add_wait(struct intervals *intervals, const struct task *task,
                        struct interval interval, enum wait wait, const struct wait_stack *stack);
void intervals_count_switch(struct intervals *intervals, const struct task *task, uint64_t time,
                            int32_t cpu);

/* `end` is the time of the trace's last record. */
void intervals_finish(struct intervals *intervals, uint64_t end);

#endif
