/* Whether the runs of a run set were measured alike. */
#ifndef FLAMEFOLD_AGGREGATE_COMPARE_LIKENESS_H
#define FLAMEFOLD_AGGREGATE_COMPARE_LIKENESS_H

#include "aggregate/compare/run_set.h"

/* Gives runs of no known unit that of the others, and says how. */
void likeness_match_units(struct run_set *run_set);

/* Warns of a different CPU, kernel or quality of symbols. */
void likeness_warn(struct run_set *run_set);

#endif
