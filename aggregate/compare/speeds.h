/* The speed of the machine in each run. Most functions do not change between two commits, so what
 * they share in a run is the machine's doing. */
#ifndef FLAMEFOLD_AGGREGATE_COMPARE_SPEEDS_H
#define FLAMEFOLD_AGGREGATE_COMPARE_SPEEDS_H

#include "aggregate/compare/hypothesis.h"

enum { FEWEST_SAMPLES = 10 }; /* For a function to tell anything of a run. */

struct speeds {
    double *divisors;  /* By run: how slow the machine was. The caller frees them. */
    double alike;      /* The ratio of head to base that the functions share. */
    double unevenness; /* How far from that ratio three quarters of them stay, as its logarithm. */
};

/* `charged` has a series for each function, and they split the whole weight. `whole` is the change
 * of the total. By shares, each run is simply brought to the base's total. */
struct speeds speeds_of(const struct run_table *table, const struct amount *charged,
                        struct change whole, bool is_by_shares);

#endif
