/* How the two runs of a pair are made together: on which CPU, in which order, and whether the
 * commands are fit for it. */
#ifndef FLAMEFOLD_RECORD_SCHEDULE_H
#define FLAMEFOLD_RECORD_SCHEDULE_H

#include <sched.h>
#include <stddef.h>

#include "aggregate/model/measures.h"

struct placement {
    cpu_set_t cpu;
    bool is_head_first;
};

/* Pairs count from 0. Each order meets each of the `allowed` CPUs, of which there must be one.
 * `offset` says with which CPU to begin, so that jobs on one machine do not all take the same. */
struct placement schedule_place(size_t pair, const cpu_set_t *allowed, size_t offset);

/* From the commands' runs alone: after how long a pair is taken to hang. */
uint64_t schedule_time_limit(struct measures base, struct measures head);

/* Whether its threads seem to spin while they wait for each other, which on one CPU wastes whole
 * time slices. */
bool schedule_sees_spinning(struct measures alone, struct measures together);

/* Whether a warm-up took no more time, of either kind, than a later run that shared its CPU. */
bool schedule_sees_warm_start(struct measures warm_up, struct measures together);

#endif
