/* Whether the runs of a pool were measured alike. */
#ifndef FLAMEFOLD_AGGREGATE_COMPARE_LIKENESS_H
#define FLAMEFOLD_AGGREGATE_COMPARE_LIKENESS_H

#include "aggregate/compare/pool.h"

/* Gives runs of no known unit that of the others, and says how. */
void likeness_match_units(struct pool *pool);

/* Warns of a different CPU, kernel or quality of symbols. */
void likeness_warn(struct pool *pool);

#endif
