#include "aggregate/compare/series.h"

#include <stdlib.h>

static void add_amount(struct amount *sum, struct amount more)
{
    sum->weight += more.weight;
    sum->samples += more.samples;
}

void series_add(struct series_table *table, size_t key, const struct amount *series)
{
    for (size_t r = 0; r < table->runs; r++)
        add_amount(&table->amounts[key * table->runs + r], series[r]);
}

struct series_table series_measure(const struct run_set *run_set, const uint32_t *keys,
                                   size_t key_count, bool inclusive)
{
    const struct tree *tree = &run_set->view.tree;
    struct series_table table = {
        alloc_zeroed(key_count, run_set->runs.count * sizeof *table.amounts), key_count,
        run_set->runs.count};
    for (size_t r = 0; r < run_set->runs.count; r++) {
        const struct run *run = &run_set->runs.items[r];
        struct tally *tallies = alloc_zeroed(tree->count, sizeof *tallies);
        for (size_t i = 0; i < run->stacks.count; i++)
            tally_add(&tallies[run->stacks.items[i].node], run->stacks.items[i].tally);
        for (node_id id = (node_id)tree->count - 1; id > TREE_TOP; id--) {
            if (inclusive)
                tally_add(&tallies[tree->nodes[id].parent], tallies[id]);
            if (keys[id] != NO_KEY)
                add_amount(&table.amounts[keys[id] * table.runs + r], run_amount(run, tallies[id]));
        }
        free(tallies);
    }
    return table;
}
