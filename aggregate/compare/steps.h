/* The steps of comparison_build(), in their order. Each is a file of its own. */
#ifndef FLAMEFOLD_AGGREGATE_COMPARE_STEPS_H
#define FLAMEFOLD_AGGREGATE_COMPARE_STEPS_H

#include "aggregate/compare/comparison.h"

/* Examining a function takes a pass over the whole tree, so each step stops at this many. */
enum { MOST_EXAMINED = 300 };

/* Excuses growth that is cost from a neighbour, as after a rename or a change of inlining. */
void moves_find(struct comparison *comparison);

/* Blames the callers whose total changed though no one callee accounts for it. */
void callers_blame(struct comparison *comparison);

/* Lists the changes that reach the threshold, with their paths and portions. */
void findings_list(struct comparison *comparison);
void findings_free(struct findings *findings);

void verdict_decide(struct comparison *comparison);

/* In place of all those, for runs with no stacks. They are judged as a program of one function. */
void verdict_decide_by_totals(struct comparison *comparison);

/* For a change that is beyond its noise. */
static inline enum status status_of(const struct row *row, struct change change)
{
    if (growth(change) > 0)
        return row->total.before > 0 ? STATUS_SLOWER : STATUS_NEW;
    return row->total.after > 0 ? STATUS_FASTER : STATUS_GONE;
}

#endif
