#include "aggregate/compare/comparison.h"

#include <math.h>
#include <stdlib.h>

static void assign_blame(struct comparison *comparison, struct run_set *run_set,
                         const struct compare_options *options, bool is_look)
{
    *comparison = (struct comparison){.labels = run_set->labels};
    run_table_build(&comparison->table, run_set);
    comparison->table.is_look = is_look;
    comparison->table.comparisons = options->comparisons;
    comparison->changes = changes_test(&comparison->table, options);
    comparison->blame = blame_assign(&comparison->changes);
    for (enum resource resource = 0; resource < RESOURCES; resource++)
        comparison->resources[resource] = resource_test(&comparison->changes, resource);
}

static void decide(struct comparison *comparison, double accepted_wait)
{
    comparison->verdict = verdict_decide(&comparison->blame, comparison->resources, accepted_wait,
                                         comparison->findings);
    comparison->stopping =
        stopping_decide(&comparison->verdict, &comparison->blame, comparison->findings,
                        comparison->resources[RESOURCE_WALL].runs);
}

/* An idle thread waits for as long as the run lasts, so its waits grow with the wall time. This is
 * what a wait grew by beyond that. */
static double excess_of(const struct row *wait, struct change wall)
{
    return wait->tested->charged.after - wait->tested->charged.before * wall.after / wall.before;
}

/* The cause of `added` wall time is a wait with a good excess; failing one, the wait that grew
 * most. NULL if none grew by much. */
static const struct row *find_wait(const struct blame *waits, struct change wall, double added,
                                   bool with_accepted)
{
    const struct row *best = NULL;
    double best_score = 0;
    for (const struct row *row = waits->rows; row < waits->rows + blame_row_count(waits); row++) {
        double grown = growth(row->tested->charged), excess = excess_of(row, wall);
        double score = excess > added / 4 ? waits->changes->whole.after + excess : grown;
        if (grown > added / 4 && score > best_score && (with_accepted || !row->accepted)) {
            best = row;
            best_score = score;
        }
    }
    return best;
}

static double sum_accepted_waits(const struct blame *waits, struct change wall)
{
    const struct row *cause = find_wait(waits, wall, growth(wall), true);
    double sum = 0;
    for (const struct row *row = waits->rows; row < waits->rows + blame_row_count(waits); row++) {
        double grown = growth(row->tested->charged);
        if (row->accepted && (row == cause || excess_of(row, wall) > grown / 4))
            sum += grown;
    }
    return sum;
}

/* Names what is to blame if wall time is in question, and otherwise only what was accepted. */
static void name_wait(struct comparison *comparison, double accepted)
{
    const struct blame *waits = &comparison->waits->blame;
    struct change wall = comparison->resources[RESOURCE_WALL].change;
    bool is_waiting = comparison->verdict.gates.is_waiting;
    const struct row *row =
        find_wait(waits, wall, growth(wall) - (is_waiting ? accepted : 0), !is_waiting);
    if (!row || !(is_waiting || row->accepted))
        return;
    struct change change = row->tested->charged;
    comparison->wait =
        (struct finding){.row = row, .status = row_status_for(row, change), .change = change};
    finding_locate(&comparison->wait, waits);
}

struct stopping comparison_look(struct run_set *run_set, const struct compare_options *options)
{
    struct comparison comparison;
    assign_blame(&comparison, run_set, options, true);
    decide(&comparison, 0);
    struct stopping stopping = comparison.stopping;
    comparison_free(&comparison);
    return stopping;
}

void comparison_build(struct comparison *comparison, struct run_set *run_set, struct run_set *waits,
                      const struct compare_options *options)
{
    assign_blame(comparison, run_set, options, false);
    double accepted_wait = 0;
    if (waits && waits->run_counts[BASE] && waits->run_counts[HEAD]) {
        comparison->waits = alloc_zeroed(1, sizeof *comparison->waits);
        assign_blame(comparison->waits, waits, options, false);
        accepted_wait = sum_accepted_waits(&comparison->waits->blame,
                                           comparison->resources[RESOURCE_WALL].change);
    }
    decide(comparison, accepted_wait);
    if (comparison->table.is_sequential)
        comparison->stopping = comparison_look(run_set, options);
    if (comparison->waits)
        name_wait(comparison, accepted_wait);
    for (enum finding_kind kind = 0; kind < FINDING_KINDS; kind++)
        findings_finish(&comparison->findings[kind], &comparison->blame);
}

static void free_steps(struct comparison *comparison)
{
    for (enum finding_kind kind = 0; kind < FINDING_KINDS; kind++) {
        for (size_t i = 0; i < comparison->findings[kind].count; i++)
            finding_free(&comparison->findings[kind].items[i]);
        free(comparison->findings[kind].items);
    }
    finding_free(&comparison->wait);
    free(comparison->blame.rows);
    changes_free(&comparison->changes);
    run_table_free(&comparison->table);
}

void comparison_free(struct comparison *comparison)
{
    free_steps(comparison);
    if (comparison->waits)
        free_steps(comparison->waits);
    free(comparison->waits);
}

struct checks comparison_check(const struct comparison *comparison,
                               const struct check_options *limits)
{
    const struct run_table *table = &comparison->table;
    double *weights = alloc_zeroed(table->view.tree.count, sizeof *weights);
    for (node_id id = 0; id < table->view.tree.count; id++)
        weights[id] = comparison->changes.nodes[id].after;
    struct checks checks =
        checks_run(limits, &table->view, weights,
                   fmax(run_table_unnamed(table, BASE), run_table_unnamed(table, HEAD)));
    free(weights);
    return checks;
}
