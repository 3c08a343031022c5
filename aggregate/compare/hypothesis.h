/* The test of one series of runs for a change. docs/method.md explains the method. */
#ifndef FLAMEFOLD_AGGREGATE_COMPARE_HYPOTHESIS_H
#define FLAMEFOLD_AGGREGATE_COMPARE_HYPOTHESIS_H

#include "aggregate/compare/run_table.h"

/* Of a mean run. */
struct change {
    double before, after;
    double noise; /* The true difference is within this of after - before. */
    double error; /* The standard error of that difference, which more runs would lower. */
};

/* What is tested. Each has its own share of the chance of a false alarm. */
enum quantity { QUANTITY_FUNCTION, QUANTITY_TOTAL, QUANTITY_WALL, QUANTITY_MEMORY };

/* One test, ready for any number of series. */
struct test {
    size_t counts[SIDES];
    bool is_paired;
    double spread, drift; /* Parts of the series' own level. */
    /* Critical values: for a known variance, for a moderated one, and for that of the pairs alone.
     */
    double normal, moderated, student;
};

/* A series will have `counts` of the table's runs. `tests` share the quantity's chance. */
struct test test_for(const struct run_table *table, enum quantity quantity,
                     const size_t counts[SIDES], size_t tests);

/* An amount with no samples was measured, and has no error of sampling. */
struct change test_series(const struct test *test, const struct amount *series);

/* The standard deviation of its runs besides that of sampling, as a part of its level. */
double test_spread_of(const struct test *test, const struct amount *series);

static inline double growth(struct change change)
{
    return change.after - change.before;
}

static inline bool has_grown(struct change change)
{
    return growth(change) > change.noise;
}

static inline bool has_shrunk(struct change change)
{
    return -growth(change) > change.noise;
}

/* Half the limit is about what one test alone would need. That will do for a second witness. */
static inline bool leans(struct change change, double direction)
{
    return direction * growth(change) > change.noise / 2;
}

#endif
