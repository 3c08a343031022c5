/* Whether the runs of a run set were measured alike. */
#ifndef FLAMEFOLD_AGGREGATE_COMPARE_LIKENESS_H
#define FLAMEFOLD_AGGREGATE_COMPARE_LIKENESS_H

#include "aggregate/compare/run_set.h"

/* Gives runs of no known unit that of the others, and says how. */
void likeness_match_units(struct run_set *run_set);

/* Scales the runs to the same amount of work, if each of them says how much it did. */
void likeness_match_work(struct run_set *run_set);

/* False if only some runs were made by ptrace, or by timing alone. builtin and perf are alike. */
bool likeness_of_recorders(const struct run_set *run_set);
#define UNLIKE_RECORDERS "the runs are by unlike recorders, which slow a program by unlike amounts"

/* Warns of a different CPU, kernel, way of sampling or quality of symbols. */
void likeness_warn(struct run_set *run_set);

#endif
