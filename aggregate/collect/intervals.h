/* Where the scheduler's findings go: each interval is clipped to --time, and added to the profile
 * and its activity. All zeros but `collector` is a start. */
#ifndef FLAMEFOLD_AGGREGATE_COLLECT_INTERVALS_H
#define FLAMEFOLD_AGGREGATE_COLLECT_INTERVALS_H

#include "aggregate/collect/trace.h"

struct interval {
    uint64_t from, to;
    int32_t cpu;
};

struct intervals {
    struct collector *collector;
    struct event *on_cpu, *off_cpu;       /* Made when first needed. */
    location_id wait_frames[WAIT_EXITED]; /* Plus 1. */
    uint64_t idle;
};

/* The idle task's time is kept apart, and is in neither event. */
void intervals_add_run(struct intervals *intervals, const struct task *task,
                       struct interval interval);
void intervals_add_wait(struct intervals *intervals, const struct task *task,
                        struct interval interval, enum wait wait, struct frame_span stack,
                        bool truncated);
void intervals_count_switch(struct intervals *intervals, const struct task *task, uint64_t time,
                            int32_t cpu);

/* `end` is the time of the trace's last record. */
void intervals_finish(struct intervals *intervals, uint64_t end);

#endif
