/* Matches what stable names leave apart: closures and inline namespaces whose numbers changed, and
 * the main threads of programs with different names. */
#ifndef FLAMEFOLD_AGGREGATE_COMPARE_MATCHING_H
#define FLAMEFOLD_AGGREGATE_COMPARE_MATCHING_H

#include "aggregate/compare/run_table.h"

/* From the run set's view, makes the table's functions and tree, `function_of` and `node_of`. */
void match_functions(struct run_table *table, const struct view *from);

/* A name that one build lacks still has stray samples there if some library has it too. */
static inline bool is_negligible(double weight, double beside)
{
    return weight <= beside / 20;
}

#endif
