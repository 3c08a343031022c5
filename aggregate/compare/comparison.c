#include "aggregate/compare/comparison.h"

#include <math.h>
#include <stdlib.h>

static void assign_blame(struct comparison *comparison, struct run_set *run_set,
                         const struct compare_options *options)
{
    *comparison = (struct comparison){.labels = run_set->labels};
    run_table_build(&comparison->table, run_set);
    comparison->changes = changes_test(&comparison->table, options);
    comparison->blame = blame_assign(&comparison->changes);
}

/* An idle thread waits for as long as the run lasts, so its waits grow with the wall time. A wait
 * that grew by a good deal more than that is the cause; failing one, the wait that grew most. */
static struct finding find_wait(const struct blame *waits, struct change wall)
{
    struct finding best = {0};
    double best_score = 0;
    for (const struct row *row = waits->rows; row < waits->rows + blame_row_count(waits); row++) {
        struct change change = row->tested->charged;
        double excess = change.after - change.before * wall.after / wall.before;
        double score =
            excess > growth(wall) / 4 ? waits->changes->whole.after + excess : growth(change);
        if (growth(change) > growth(wall) / 4 && score > best_score) {
            best = (struct finding){
                .row = row, .status = row_status_for(row, change), .change = change};
            best_score = score;
        }
    }
    if (best.row)
        finding_locate(&best, waits);
    return best;
}

void comparison_build(struct comparison *comparison, struct run_set *run_set, struct run_set *waits,
                      const struct compare_options *options)
{
    assign_blame(comparison, run_set, options);
    for (enum resource resource = 0; resource < RESOURCES; resource++)
        comparison->resources[resource] = resource_test(&comparison->changes, resource);
    if (waits && waits->run_counts[BASE] && waits->run_counts[HEAD]) {
        comparison->waits = alloc_zeroed(1, sizeof *comparison->waits);
        assign_blame(comparison->waits, waits, options);
        comparison->wait =
            find_wait(&comparison->waits->blame, comparison->resources[RESOURCE_WALL].change);
    }
    const struct row *waiting = comparison->wait.row;
    double accepted_wait = waiting && waiting->accepted ? growth(comparison->wait.change) : 0;
    comparison->verdict = verdict_decide(&comparison->blame, comparison->resources, accepted_wait,
                                         comparison->findings);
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
