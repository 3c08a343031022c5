/* The last step of a comparison: its findings and its outcome. */
#ifndef FLAMEFOLD_AGGREGATE_COMPARE_VERDICT_H
#define FLAMEFOLD_AGGREGATE_COMPARE_VERDICT_H

#include "aggregate/compare/findings.h"
#include "aggregate/compare/gates.h"

enum outcome { OUTCOME_UNCHANGED, OUTCOME_REGRESSION, OUTCOME_IMPROVEMENT, OUTCOME_INCONCLUSIVE };

struct verdict {
    enum outcome outcome;
    const char *reason; /* Our own words: why it is inconclusive, else NULL. */
    struct gates gates;
    bool is_net_faster;
    bool are_functions_bounded; /* None without a finding can have grown by the threshold. */

    /* The slowdown that would have shown nine times in ten, as a weight: for pairs wherever it is,
     * and otherwise in any one function. */
    double detectable;
    size_t pairs_needed; /* About how many would settle what is open; 0 if none would, or nothing
                            is. */
    bool may_be_fixed_time;
};

/* `accepted_wait` is wall time that the user lets pass. Fills `findings`, by kind, and leaves them
 * for findings_finish(). */
struct verdict verdict_decide(const struct blame *blame,
                              const struct resource_change resources[RESOURCES],
                              double accepted_wait, struct findings findings[FINDING_KINDS]);

#endif
