/* Some part of the weight, run by run. */
#ifndef FLAMEFOLD_AGGREGATE_COMPARE_SERIES_H
#define FLAMEFOLD_AGGREGATE_COMPARE_SERIES_H

#include "aggregate/compare/run_set.h"

/* A series is an array of struct amount, with one for each run of the run set. */
struct series_table {
    struct amount *amounts;
    size_t keys, runs;
};

#define NO_KEY UINT32_MAX

/* Adds up the stacks of each run by `keys[node]`: those that end at the node, or with `inclusive`
 * all that pass through it. Free `amounts` afterwards. */
struct series_table series_measure(const struct run_set *run_set, const uint32_t *keys,
                                   size_t key_count, bool inclusive);

void series_add(struct series_table *table, size_t key, const struct amount *series);

static inline const struct amount *series_at(const struct series_table *table, size_t key)
{
    return &table->amounts[key * table->runs];
}

#endif
