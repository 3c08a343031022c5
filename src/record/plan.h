/* Chooses the sampling frequency, and between frame pointers and copied stacks, so that a program's
 * stacks come out whole. It goes by a warm-up recording of that program. */
#ifndef FLAMEFOLD_RECORD_PLAN_H
#define FLAMEFOLD_RECORD_PLAN_H

#include "src/record/recorder.h"

/* For a run that has no warm-up. */
enum { USUAL_FREQUENCY = 997 };

struct plan {
    size_t stack_bytes; /* To copy with each sample; 0 walks frame pointers. */
    size_t frequency, most_frequency;
    double wanted_samples;
    double seconds; /* Of CPU time, in the shortest warm-up. */
};

/* `threshold` is the least change that is to be found, in percent. Below 1 it takes more samples,
 * and where time limits the runs and not their number, as many a second as it can. */
struct plan plan_for(const struct recorder *recorder, double threshold, bool is_timed);

/* How a warm-up must be recorded, and how a run that is to show off-cpu. */
struct sampling plan_warm_up(void);
struct sampling plan_waits(const char *call_graph);

/* Makes the plan suit this warm-up, as well as those before it. */
void plan_learn(struct plan *plan, const struct profile *warm_up);

/* Each changes the plan and returns true if the run had too many truncated stacks, or too many
 * lost samples, and the plan is not at its limit already. */
bool plan_enlarge_stack(struct plan *plan, const struct profile *run);
bool plan_lower_frequency(struct plan *plan, const struct profile *run);

#endif
