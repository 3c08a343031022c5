/* Chooses the sampling frequency, and between frame pointers and copied stacks, so that a program's
 * stacks come out whole. It goes by a warm-up recording of that program. */
#ifndef FLAMEFOLD_RECORD_PLAN_H
#define FLAMEFOLD_RECORD_PLAN_H

#include "aggregate/model/profile.h"

enum { FIRST_STACK_BYTES = 16384, MOST_STACK_BYTES = 65528 };

/* A warm-up has two events, in this order, so that the stacks from frame pointers can be
 * checked against the unwound ones. */
#define WARM_UP_OPTIONS                                                                            \
    "-F", "499", "-e", "cpu-clock/call-graph=dwarf,stack-size=16384/", "-e",                       \
        "cpu-clock/call-graph=fp/"

/* A zeroed struct is ready for use. */
struct plan {
    size_t stack_bytes; /* To copy with each sample; 0 walks frame pointers. */
    size_t frequency;
    double seconds; /* Of CPU time, in the shortest warm-up. */
};

/* Makes the plan suit this warm-up, as well as those before it. */
void plan_learn(struct plan *plan, const struct profile *warm_up);

/* Each changes the plan and returns true if the run had too many truncated stacks, or too many
 * lost samples, and the plan is not at its limit already. */
bool plan_enlarge_stack(struct plan *plan, const struct profile *run);
bool plan_lower_frequency(struct plan *plan, const struct profile *run);

#endif
