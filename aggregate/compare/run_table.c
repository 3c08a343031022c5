#include "aggregate/compare/run_table.h"

#include <math.h>
#include <stdlib.h>

#include "aggregate/compare/likeness.h"
#include "aggregate/compare/matching.h"

static int compare_pairs(const void *left, const void *right)
{
    const struct run *a = left, *b = right;
    return a->side != b->side ? COMPARE(a->side, b->side)
                              : COMPARE(a->input.pairing.id, b->input.pairing.id);
}

/* Runs are pairs only if each has its one partner. Others keep the order in which they came. */
static void find_pairs(struct run_table *table)
{
    size_t count = table->counts[BASE], paired = 0, together = 0;
    struct run *runs = alloc_copy(table->runs, table->count * sizeof *runs);
    sort_items(runs, table->count, sizeof *runs, compare_pairs);
    for (size_t i = 0; i < count && count == table->counts[HEAD]; i++) {
        uint64_t id = runs[i].input.pairing.id;
        paired +=
            id > (i ? runs[i - 1].input.pairing.id : 0) && id == runs[count + i].input.pairing.id;
        together += runs[i].input.measures.is_together;
    }
    if (paired == count) {
        memcpy(table->runs, runs, table->count * sizeof *runs);
        table->experiment = together == count ? PAIRS_TOGETHER : PAIRS_IN_TURN;
    } else if (runs[0].input.pairing.id && runs[count].input.pairing.id) {
        notes_add(&table->notes, (struct note){.text = "some runs lack the other run of their "
                                                       "pair, so none is judged as a pair"});
    }
    free(runs);
}

static void weigh_view(struct run_table *table)
{
    const double resolution = 1e12;
    double whole = 0;
    for (const struct run *run = table->runs; run < table->runs + table->count; run++)
        whole += run->total.weight / (double)table->counts[run->side];
    for (const struct run *run = table->runs; whole > 0 && run < table->runs + table->count;
         run++) {
        for (size_t i = 0; i < run->stacks.count; i++) {
            double weight = run_amount(run, run->stacks.items[i].tally).weight;
            struct tally width = {
                0, (uint64_t)ceil(weight / (double)table->counts[run->side] / whole * resolution)};
            tree_count(&table->view.tree, table->node_of[run->stacks.items[i].node], width);
            tally_add(&table->view.total, width);
        }
    }
    table->view.totals = tree_totals(&table->view.tree);
}

void run_table_build(struct run_table *table, struct run_set *run_set)
{
    const char *event = run_set->view.event.name;
    *table = (struct run_table){
        .profile = &run_set->profile,
        .runs = alloc_zeroed(run_set->runs.count, sizeof *table->runs),
        .counts = {run_set->run_counts[BASE], run_set->run_counts[HEAD]},
        .view = {.profile = &run_set->profile,
                 .options = &table->options,
                 .event.name = event ? event : UNNAMED_EVENT,
                 .unit = run_set->view.unit},
        .totals_only = profile_sum_of_inputs(&run_set->profile).blind_spots & BLIND_TO_STACKS};
    for (enum side side = BASE; side < SIDES; side++)
        for (size_t i = 0; i < run_set->runs.count; i++)
            if (run_set->runs.items[i].side == side)
                table->runs[table->count++] = run_set->runs.items[i];
    for (size_t i = 0; i < table->count; i++)
        table->is_sequential |= table->runs[i].input.pairing.is_sequential;
    find_pairs(table);
    likeness_match(table);
    match_functions(table, &run_set->view);
    weigh_view(table);
}

void run_table_free(struct run_table *table)
{
    notes_free(&table->notes);
    view_free(&table->view);
    free(table->runs);
    free(table->node_of);
    free(table->function_of);
}

static double mean_share(const struct run_table *table, enum side side, bool of_unnamed)
{
    double sum = 0;
    for (const struct run *run = table->runs; run < table->runs + table->count; run++)
        if (run->side == side && !table->totals_only)
            sum += of_unnamed ? run->unnamed : run->truncated;
    return sum / (double)table->counts[side];
}

double run_table_unnamed(const struct run_table *table, enum side side)
{
    return mean_share(table, side, true);
}

double run_table_truncated(const struct run_table *table, enum side side)
{
    return mean_share(table, side, false);
}

struct amount *run_table_series(const struct run_table *table, const uint32_t *keys,
                                size_t key_count, bool inclusive)
{
    const struct tree *tree = &table->view.tree;
    struct amount *series = alloc_zeroed(key_count, table->count * sizeof *series);
    struct tally *tallies = alloc_zeroed(tree->count, sizeof *tallies);
    for (size_t r = 0; r < table->count; r++) {
        const struct run *run = &table->runs[r];
        for (size_t i = 0; i < run->stacks.count; i++)
            tally_add(&tallies[table->node_of[run->stacks.items[i].node]],
                      run->stacks.items[i].tally);
        for (node_id id = (node_id)tree->count - 1; id > TREE_TOP; id--) {
            if (inclusive)
                tally_add(&tallies[tree->nodes[id].parent], tallies[id]);
            if (keys[id] != NO_KEY && !tally_is_empty(tallies[id]))
                amount_add(&series[keys[id] * table->count + r], run_amount(run, tallies[id]));
            tallies[id] = (struct tally){0};
        }
    }
    free(tallies);
    return series;
}

struct amount run_table_mean(const struct run_table *table, const struct amount *series,
                             enum side side)
{
    struct amount sum = {0};
    for (size_t r = 0; r < table->count; r++)
        if (table->runs[r].side == side)
            amount_add(&sum, series[r]);
    return (struct amount){sum.weight / (double)table->counts[side], sum.samples};
}
