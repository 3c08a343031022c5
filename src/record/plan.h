/* How to record a program so that its stacks come out whole, learnt from its own recordings. */
#ifndef FLAMEFOLD_RECORD_PLAN_H
#define FLAMEFOLD_RECORD_PLAN_H

#include "aggregate/model/profile.h"

enum { FIRST_STACK_BYTES = 16384, MOST_STACK_BYTES = 65528 };

/* A warm-up has two events, in this order, so that each way of walking can be held against the
 * other. */
#define WARM_UP_OPTIONS                                                                            \
    "-F", "499", "-e", "cpu-clock/call-graph=dwarf,stack-size=16384/", "-e",                       \
        "cpu-clock/call-graph=fp/"

/* All zeros is a start. */
struct plan {
    size_t stack_bytes; /* To copy with each sample; 0 walks frame pointers. */
    size_t frequency;
    double seconds; /* Of CPU time, in the shortest warm-up. */
};

/* Makes the plan suit this warm-up, as well as those before it. */
void plan_learn(struct plan *plan, const struct profile *warm_up);

/* Each changes the plan and returns true, if the run shows the need and the plan has the room. */
bool plan_enlarge_stack(struct plan *plan, const struct profile *run);
bool plan_lower_frequency(struct plan *plan, const struct profile *run);

#endif
