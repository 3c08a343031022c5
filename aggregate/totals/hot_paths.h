/* The calls that have 1% or more of the weight, once library internals are collapsed and recursion
 * is folded. */
#ifndef FLAMEFOLD_AGGREGATE_TOTALS_HOT_PATHS_H
#define FLAMEFOLD_AGGREGATE_TOTALS_HOT_PATHS_H

#include "aggregate/view/view.h"

struct hot_call {
    struct tally total;
    const struct shown_function *function;
    node_id node, parent; /* In a tree of their own. */
};

/* By parent, and then heaviest first. The caller frees the items. */
struct hot_paths {
    struct hot_call *items;
    size_t count, capacity;
};

struct hot_paths hot_paths_of(const struct view *view);

/* The least weight that is this many percent of the view's. */
uint64_t hot_paths_least_weight(const struct view *view, unsigned percent);

/* The part of the list that `parent` calls with this weight or more. */
struct hot_paths hot_paths_callees(const struct hot_paths *paths, node_id parent,
                                   uint64_t least_weight);

#endif
