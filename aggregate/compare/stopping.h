/* Whether a comparison that adds pairs may stop. */
#ifndef FLAMEFOLD_AGGREGATE_COMPARE_STOPPING_H
#define FLAMEFOLD_AGGREGATE_COMPARE_STOPPING_H

#include "aggregate/compare/verdict.h"

struct stopping {
    bool is_settled; /* More pairs are unlikely to change the outcome. */
    bool needs_wall; /* But more runs alone could. */
};

/* `wall_runs` of each side have a wall time. */
struct stopping stopping_decide(const struct verdict *verdict, const struct blame *blame,
                                const struct findings findings[FINDING_KINDS], size_t wall_runs);

#endif
