/* Whether the runs of a table were measured alike. */
#ifndef FLAMEFOLD_AGGREGATE_COMPARE_LIKENESS_H
#define FLAMEFOLD_AGGREGATE_COMPARE_LIKENESS_H

#include "aggregate/compare/run_table.h"

/* The sides differ in their symbols if their unnamed shares are this far apart. */
#define NOTABLE_UNNAMED 0.05

/* Brings the runs to one unit, and to the same work if each says how much it did. Warns of a
 * different CPU, kernel, way of sampling or quality of symbols. */
void likeness_match(struct run_table *table);

/* False if only some runs were made by ptrace, or by timing alone. builtin and perf are alike. */
bool likeness_of_recorders(const struct run_table *table);

#endif
