/* How fast the machine was in each run. Most functions do not change between two commits, so what
 * they have in common is the machine's doing. */
#ifndef FLAMEFOLD_AGGREGATE_COMPARE_SPEED_H
#define FLAMEFOLD_AGGREGATE_COMPARE_SPEED_H

#include "aggregate/compare/series.h"

enum scaling {
    SCALED,             /* By what the functions have in common. */
    SCALED_TO_SHARES,   /* By each run's total, as the user asked. */
    UNSCALED_DOMINATED, /* One function holds most of the weight. */
    UNSCALED_FEW,       /* Too few functions are large enough to anchor a scale. */
    UNSCALED_SPLIT,     /* Many functions moved together, but others stayed as they were. */
};

struct speeds {
    enum scaling scaling;
    double *divisors;        /* By run: what its weights are divided by. The caller frees them. */
    double alike;            /* The ratio of head to base that all functions share. */
    ARRAY(uint32_t) anchors; /* The keys that are large enough on both sides. Also to be freed. */
};

/* `charged` must split the whole weight among its keys. */
struct speeds speeds_find(const struct run_set *run_set, const struct series_table *charged,
                          bool shares);

static inline bool is_scaled(enum scaling scaling)
{
    return scaling == SCALED || scaling == SCALED_TO_SHARES;
}

#endif
