/* Cancels the speed of the machine before a part of the weight is tested. Most functions do not
 * change between two commits, so what they share in a run is the machine's doing. */
#ifndef FLAMEFOLD_AGGREGATE_COMPARE_NOISE_MODEL_H
#define FLAMEFOLD_AGGREGATE_COMPARE_NOISE_MODEL_H

#include "aggregate/compare/hypothesis.h"

struct noise_model {
    const struct run_table *table;
    struct test test;
    bool is_by_shares;
    double *divisors;  /* By run: how slow the machine was. The caller frees them. */
    double alike;      /* The ratio of head to base that the functions share. */
    double unevenness; /* How far from that ratio three quarters of them stay, as its logarithm. */
    double total;      /* The weight of a mean run. */
    double growth;     /* Of that, as it was recorded. */
    double unsteadiness; /* The spread of the totals, as far as it bears on a function. */
    double swing; /* By what factor the machine may change the total of runs that are not pairs. */
    double own_share; /* Of the weight, in stacks that have own code. For the caller to set. */
};

/* `charged` has a series for each function, and they split the whole weight. `whole` is the change
 * of the total, and `tests` the number of series that could fail the gate. */
struct noise_model noise_model_of(const struct run_table *table, const struct amount *charged,
                                  struct change whole, size_t tests, bool is_by_shares);

/* The change of some stacks, at the speed of the base. `is_runtime`: they have no own code. */
struct change noise_model_test(const struct noise_model *model, const struct amount *series,
                               bool is_runtime);

#endif
