/* Tells a change from noise. docs/comparing.md explains the method. */
#ifndef FLAMEFOLD_AGGREGATE_COMPARE_NOISE_MODEL_H
#define FLAMEFOLD_AGGREGATE_COMPARE_NOISE_MODEL_H

#include "aggregate/compare/speed.h"

/* Weights of a mean run, at the speed of the base. */
struct change {
    double before, after;
    double noise; /* The true difference is within this of after - before. */
};

/* The multiples of the two standard errors that chance alone is unlikely to pass. */
struct critical {
    double sampling, runs;
};

struct noise_model {
    const struct run_set *run_set;
    struct speeds speeds;
    double total, threshold; /* The weight of the base, and the least change that counts. */
    double spread;           /* How much a typical function varies between runs, as a ratio. */
    double drift;            /* How much it may differ between the sides though no run shows it. */
    /* The variance of a steady function, in units of what random sampling gives. A timer samples
     * more evenly than that, so it can be far below 1. */
    double steady;
    /* For what could grow by the threshold; for all else; and for one test alone. */
    struct critical large, small, single;
};

/* `threshold` is a share of the base's weight. `charged` must split the whole weight among its
 * keys. Both tables are by function. */
void noise_model_build(struct noise_model *noise_model, const struct run_set *run_set,
                       const struct series_table *charged, const struct series_table *totals,
                       double threshold, bool shares);
void noise_model_free(struct noise_model *noise_model);

struct change noise_model_measure(const struct noise_model *noise_model,
                                  const struct amount *series);

/* The runs' totals as they were recorded. */
struct change noise_model_measure_whole(const struct noise_model *noise_model);

/* With one run a side there is nothing to tell how much runs differ. */
static inline bool noise_model_knows_noise(const struct noise_model *noise_model)
{
    return noise_model->run_set->runs.count > SIDES;
}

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

#endif
