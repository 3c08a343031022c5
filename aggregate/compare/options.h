/* What the user asks of a comparison. */
#ifndef FLAMEFOLD_AGGREGATE_COMPARE_OPTIONS_H
#define FLAMEFOLD_AGGREGATE_COMPARE_OPTIONS_H

#include "aggregate/base/patterns.h"

struct compare_options {
    /* Percentages of the base: the least change that counts, and how much each measure may grow.
     * `gate_total` is NAN to leave it to the experiment, and `gate_memory` to gate nothing. */
    double threshold, gate_total, gate_wall, gate_memory;
    bool gate_each; /* A function that grew fails even if the total fell. */
    bool shares;    /* Compare each function's share, and ignore the totals. */
    struct patterns accepted;
    size_t comparisons; /* That share the chance of a false alarm, as a suite's do; 0 is 1. */
};

#endif
