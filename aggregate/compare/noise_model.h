/* Tests a part of the weight at one speed of the machine, with a margin for what that does not
 * cancel. */
#ifndef FLAMEFOLD_AGGREGATE_COMPARE_NOISE_MODEL_H
#define FLAMEFOLD_AGGREGATE_COMPARE_NOISE_MODEL_H

#include "aggregate/compare/speeds.h"

struct noise_model {
    const struct run_table *table;
    struct test test;
    bool is_by_shares;
    struct speeds speeds; /* The caller frees its divisors. */
    double total;         /* The weight of a mean run. */
    double witnessed;     /* The part of its growth that the machine may have caused. */
    double unsteadiness;  /* The spread of the totals, as far as it bears on a function. */
    double swing; /* By what factor the machine may change the total of runs that are not pairs. */
    double own_share; /* Of the weight, in stacks that have own code. For the caller to set. */
};

/* As speeds_of(). `tests` is the number of series that could fail the gate. */
struct noise_model noise_model_of(const struct run_table *table, const struct amount *charged,
                                  struct change whole, size_t tests, bool is_by_shares);

/* The change of some stacks, at the speed of the base. `is_runtime`: they have no own code. */
struct change noise_model_test(const struct noise_model *model, const struct amount *series,
                               bool is_runtime);

#endif
