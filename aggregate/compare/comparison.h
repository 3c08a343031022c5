/* What changed between the two sides of a run set, which function is to blame, and how sure that
 * is. Each step makes a new value from those before it. */
#ifndef FLAMEFOLD_AGGREGATE_COMPARE_COMPARISON_H
#define FLAMEFOLD_AGGREGATE_COMPARE_COMPARISON_H

#include "aggregate/compare/stopping.h"
#include "aggregate/totals/checks.h"

struct comparison {
    const char *const *labels;
    struct run_table table;
    struct changes changes;
    struct resource_change resources[RESOURCES];
    struct blame blame;
    struct findings findings[FINDING_KINDS];
    struct verdict verdict;
    struct stopping stopping;

    struct comparison *waits; /* Of the runs that show off-cpu, or NULL. */
    struct finding wait; /* The wait in those that explains the wall time; or its row is NULL. */
};

/* `waits` may be NULL or lack runs. The arguments must outlive the comparison, which must not move.
 */
void comparison_build(struct comparison *comparison, struct run_set *run_set, struct run_set *waits,
                      const struct compare_options *options);
void comparison_free(struct comparison *comparison);

/* Whether to add pairs. A look at pairs that may stop early has a smaller share of the chance of a
 * false alarm than their verdict has, so it is a comparison of its own. */
struct stopping comparison_look(struct run_set *run_set, const struct compare_options *options);

/* Budgets are for the head, and the limit on unnamed code for the worse side. */
struct checks comparison_check(const struct comparison *comparison,
                               const struct check_options *limits);

#endif
