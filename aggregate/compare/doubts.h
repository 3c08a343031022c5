/* What is wrong with the inputs of a comparison. Each returns our own words for that, or NULL. */
#ifndef FLAMEFOLD_AGGREGATE_COMPARE_DOUBTS_H
#define FLAMEFOLD_AGGREGATE_COMPARE_DOUBTS_H

#include "aggregate/compare/changes.h"

/* Why not even the totals can be trusted. */
const char *doubt_about_runs(const struct run_table *table);

/* What else could have caused a function's growth. */
const char *doubt_about_growth(const struct changes *changes, struct change change);

/* What could hide a regression. */
const char *doubt_about_sight(const struct changes *changes);

#endif
