/* The two builds lie in different directories, so a script's function is matched by no more of its
 * path than tells it from its namesakes. */
#ifndef FLAMEFOLD_AGGREGATE_COMPARE_SCRIPT_MATCHING_H
#define FLAMEFOLD_AGGREGATE_COMPARE_SCRIPT_MATCHING_H

#include "aggregate/compare/run_set.h"

/* By function of a run set: the name by which it is matched, interned in `texts`. `shares` tell by
 * function on which sides it was sampled. The caller frees the array. */
const char **script_matching_names(const struct registry *functions, double (*shares)[SIDES],
                                   struct profile *texts);

#endif
