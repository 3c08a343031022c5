#include "aggregate/compare/stopping.h"

#include <math.h>

#include "aggregate/statistics/sequence.h"

/* A total that changed waits for this many pairs for its cause to be named. */
enum { PAIRS_TO_NAME = 9 };

/* Whether the findings account for half of the total's change, or there is no use in waiting. */
static bool is_explained(const struct blame *blame, const struct findings *findings)
{
    const struct run_table *table = blame->changes->table;
    return table->totals_only || table->counts[BASE] >= PAIRS_TO_NAME ||
           fabs(findings_growth(findings)) > fabs(growth(blame->gated)) / 2;
}

/* A regression must be clear of the threshold and not just of zero, and a function that grew is not
 * the last word while the total may yet prove lower. */
static bool is_settled_but_for_wall(const struct verdict *verdict, const struct blame *blame,
                                    const struct findings *findings)
{
    const struct changes *changes = blame->changes;
    const struct findings *regressions = &findings[FINDING_REGRESSION];
    struct change gated = blame->gated;
    double limit = changes->whole.before * verdict->gates.total_limit / 100;
    bool is_clear = false;
    for (size_t i = 0; i < regressions->count; i++)
        is_clear |= growth(regressions->items[i].change) - regressions->items[i].change.noise / 2 >=
                    changes->threshold;
    if (verdict->gates.memory == GATE_FAILED || (is_clear && changes->options->gate_each))
        return true;
    if (verdict->gates.total == GATE_FAILED)
        return is_explained(blame, &findings[FINDING_REGRESSION]) &&
               (is_clear || growth(gated) - gated.noise / 2 >= limit);
    if (verdict->outcome == OUTCOME_REGRESSION)
        return is_clear && (changes->options->shares || growth(gated) > -gated.error);
    if (verdict->outcome == OUTCOME_INCONCLUSIVE)
        return false;
    if (verdict->is_net_faster && !changes->options->gate_each)
        return is_explained(blame, &findings[FINDING_IMPROVEMENT]);
    return verdict->are_functions_bounded &&
           (changes->options->shares || growth(gated) + gated.noise <= limit);
}

/* Runs alone take time from the pairs, so more are asked for only if wall time looks too long, or
 * if it is all that is left in doubt. */
struct stopping stopping_decide(const struct verdict *verdict, const struct blame *blame,
                                const struct findings findings[FINDING_KINDS], size_t wall_runs)
{
    bool is_proven = verdict->gates.wall == GATE_FAILED && wall_runs >= FIRST_LOOK,
         is_thin = verdict->outcome == OUTCOME_UNCHANGED && wall_runs && wall_runs < FIRST_LOOK,
         is_rest_settled = is_settled_but_for_wall(verdict, blame, findings);
    bool is_last_doubt = is_rest_settled && verdict->outcome != OUTCOME_REGRESSION &&
                         (verdict->gates.is_wall_near_limit || is_thin);
    return (struct stopping){.is_settled = is_proven || (is_rest_settled && !is_last_doubt),
                             .needs_wall = (verdict->gates.wall != GATE_PASSED && !is_proven) ||
                                           is_last_doubt};
}
