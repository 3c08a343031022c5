#include "aggregate/compare/noise_model.h"

#include <math.h>
#include <stdlib.h>

#include "aggregate/statistics/statistics.h"

/* These were set on recordings of unchanged programs, on a quiet and on a busy machine. `make
 * bench-gate` shows what a change to one does. Spreads and drifts are parts of a
 * function's weight. */
static const double CHANCE = 0.01; /* That noise alone passes the test of some function or other. */
/* The total, and a function that is most of it, are one test. Nothing cancels the machine there, so
 * a stricter one would miss large changes; --gate-total and the drift keep false alarms rare. */
static const double CHANCE_OF_TOTAL = 0.05;
/* The degrees of freedom that the typical spread counts for, beside a function's own spread. */
static const double PRIOR_FREEDOM = 4;
static const double LEAST_SPREAD = 0.02;
static const double LEAST_DRIFT = 0.08, SPLIT_DRIFT = 0.15;
static const double DRIFT_PER_DEVIATION = 8, MOST_SCALED_DRIFT = 0.28, MOST_UNSCALED_DRIFT = 0.17;
/* With one run a side. */
static const double SINGLE_DRIFT = 0.45, SINGLE_UNSCALED_DRIFT = 0.23, MOST_SINGLE_DRIFT = 1.5;
/* The least change that counts, as a share of the total, unless the function is new or gone. */
static const double SINGLE_LEAST_SHARE = 0.03;
static const double BYSTANDER_RESIDUAL = 0.35, DRIFT_PER_BYSTANDER = 7;

struct moments {
    double mean[SIDES];
    double sampling[SIDES]; /* The variance that sampling gives one run, if nothing has changed. */
    double observed;        /* The variance within the sides. */
    double expected;        /* What sampling alone would make it. */
};

/* Of the difference between the sides' means. */
struct variances {
    double sampling, runs;
};

static double freedom_of(const struct run_set *run_set)
{
    return (double)(run_set->runs.count - SIDES);
}

static double level_of(struct moments moments)
{
    return (moments.mean[BASE] + moments.mean[HEAD]) / 2;
}

/* `divisors` may be NULL, for the weights as they were recorded. */
static struct moments moments_of(const struct run_set *run_set, const double *divisors,
                                 const struct amount *series)
{
    struct moments moments = {{0}, {0}, 0, 0};
    struct amount sums[SIDES] = {{0}}, wholes[SIDES] = {{0}};
    for (size_t r = 0; r < run_set->runs.count; r++) {
        const struct run *run = &run_set->runs.items[r];
        double divisor = divisors ? divisors[r] : 1;
        sums[run->side].weight += series[r].weight / divisor;
        sums[run->side].samples += series[r].samples;
        wholes[run->side].weight += run->total.weight / divisor;
        wholes[run->side].samples += run->total.samples;
    }
    for (enum side side = BASE; side < SIDES; side++)
        moments.mean[side] = sums[side].weight / (double)run_set->run_counts[side];
    double freedom = fmax(freedom_of(run_set), 1);
    for (enum side side = BASE; side < SIDES; side++) {
        struct amount seen = sums[side].samples > 0 ? sums[side] : wholes[side];
        double period = seen.samples > 0 ? seen.weight / seen.samples : 0;
        moments.sampling[side] = period * level_of(moments);
        moments.expected +=
            period * moments.mean[side] * (double)(run_set->run_counts[side] - 1) / freedom;
    }
    for (size_t r = 0; r < run_set->runs.count; r++) {
        double deviation = series[r].weight / (divisors ? divisors[r] : 1) -
                           moments.mean[run_set->runs.items[r].side];
        moments.observed += deviation * deviation / freedom;
    }
    return moments;
}

static double excess_of(struct moments moments)
{
    return fmax(moments.observed - moments.expected, 0);
}

/* A few runs say little of a function's spread, so what they say is blended with the
 * typical one. */
static struct variances variances_of(const struct run_set *run_set, struct moments moments,
                                     double spread)
{
    double freedom = freedom_of(run_set), typical = pow(spread * level_of(moments), 2);
    double between_runs = freedom > 0 ? (PRIOR_FREEDOM * typical + freedom * excess_of(moments)) /
                                            (PRIOR_FREEDOM + freedom)
                                      : 0;
    struct variances variances = {0};
    for (enum side side = BASE; side < SIDES; side++) {
        variances.sampling += moments.sampling[side] / (double)run_set->run_counts[side];
        variances.runs += between_runs / (double)run_set->run_counts[side];
    }
    return variances;
}

static double chance_noise(struct variances variances, struct critical critical)
{
    return hypot(critical.sampling * sqrt(variances.sampling),
                 critical.runs * sqrt(variances.runs));
}

static struct critical critical_for(const struct run_set *run_set, double chance)
{
    return (struct critical){student_critical(chance, INFINITY),
                             student_critical(chance, PRIOR_FREEDOM + freedom_of(run_set))};
}

/* More runs take longer, and the machine's speed drifts further over a longer time. */
static double easing_of(const struct run_set *run_set)
{
    const double usual_runs = 6;
    return sqrt(usual_runs / fmax((double)run_set->runs.count, usual_runs));
}

/* `residuals` are how much more the anchors differ between the sides than their noise explains.
 * When memory is busy, several functions move a little and one may move a lot. But the anchors may
 * also have really changed, so what they can excuse is capped. */
static double drift_of(const struct noise_model *noise_model, double *residuals, size_t count)
{
    enum scaling scaling = noise_model->speeds.scaling;
    count = scaling == SCALED ? count : 0;
    if (noise_model_knows_noise(noise_model))
        return fmax(scaling == UNSCALED_SPLIT ? SPLIT_DRIFT
                                              : LEAST_DRIFT * easing_of(noise_model->run_set),
                    fmin(2 * quantile(residuals, count, 0.7), SPLIT_DRIFT));
    double bystander = 0;
    for (size_t i = 0; i < count; i++)
        bystander = residuals[i] < BYSTANDER_RESIDUAL ? fmax(bystander, residuals[i]) : bystander;
    return fmax(is_scaled(scaling) ? SINGLE_DRIFT : SINGLE_UNSCALED_DRIFT,
                fmin(DRIFT_PER_BYSTANDER * bystander, MOST_SINGLE_DRIFT));
}

static void gauge_anchors(struct noise_model *noise_model, const struct series_table *charged)
{
    const struct speeds *speeds = &noise_model->speeds;
    size_t count = speeds->anchors.count;
    double *spreads = alloc_zeroed(count, 3 * sizeof *spreads), *residuals = spreads + count,
           *regularities = residuals + count;
    for (size_t i = 0; i < count; i++) {
        struct moments moments = moments_of(noise_model->run_set, speeds->divisors,
                                            series_at(charged, speeds->anchors.items[i]));
        struct variances variances = variances_of(noise_model->run_set, moments, 0);
        double unexplained =
            pow(moments.mean[HEAD] - moments.mean[BASE], 2) - variances.sampling - variances.runs;
        spreads[i] = sqrt(excess_of(moments)) / level_of(moments);
        residuals[i] = sqrt(fmax(unexplained, 0)) / level_of(moments);
        regularities[i] = moments.expected > 0 ? moments.observed / moments.expected : 0;
    }
    noise_model->spread = fmax(quantile(spreads, count, 0.6), LEAST_SPREAD);
    noise_model->drift = drift_of(noise_model, residuals, count);
    noise_model->steady = fmin(4 * quantile(regularities, count, 0.25), 1.5);
    free(spreads);
}

/* Only what is half the threshold on average can have grown by all of it. Leaving out the rest
 * tells nothing of their direction, so the chance need not be shared with them. */
static void count_tests(struct noise_model *noise_model, const struct series_table *charged,
                        const struct series_table *totals)
{
    size_t large = 0, all = 0;
    for (size_t key = 0; key < charged->keys; key++) {
        double level = level_of(moments_of(noise_model->run_set, noise_model->speeds.divisors,
                                           series_at(charged, key)));
        double total = level_of(
            moments_of(noise_model->run_set, noise_model->speeds.divisors, series_at(totals, key)));
        const struct shown_function *function =
            noise_model->run_set->view.frames.functions.items[key];
        bool differs = total > level * 1.25 && (function->own || level > 0);
        large += (size_t)(level > 0 && level >= noise_model->threshold / 2) +
                 (differs && total >= noise_model->threshold / 2);
        all += total > 0;
    }
    noise_model->large = critical_for(noise_model->run_set, CHANCE / fmax((double)large, 1));
    noise_model->small =
        critical_for(noise_model->run_set, CHANCE / fmax((double)(all > large ? all : large), 1));
    noise_model->single = critical_for(noise_model->run_set, CHANCE_OF_TOTAL);
}

void noise_model_build(struct noise_model *noise_model, const struct run_set *run_set,
                       const struct series_table *charged, const struct series_table *totals,
                       double threshold, bool shares)
{
    *noise_model =
        (struct noise_model){.run_set = run_set, .speeds = speeds_find(run_set, charged, shares)};
    noise_model->total = noise_model_measure_whole(noise_model).before;
    noise_model->threshold = threshold * noise_model->total;
    gauge_anchors(noise_model, charged);
    count_tests(noise_model, charged, totals);
}

void noise_model_free(struct noise_model *noise_model)
{
    free(noise_model->speeds.divisors);
    free(noise_model->speeds.anchors.items);
}

/* What varies from run to run varies more from one minute to the next, which a side's runs cannot
 * show if they followed each other. */
static double own_drift(const struct noise_model *noise_model, struct moments moments,
                        double lesser)
{
    double deviation = sqrt(fmax(moments.observed - noise_model->steady * moments.expected, 0));
    double most = is_scaled(noise_model->speeds.scaling) ? MOST_SCALED_DRIFT : MOST_UNSCALED_DRIFT;
    return fmin(DRIFT_PER_DEVIATION * deviation, most * lesser) * easing_of(noise_model->run_set);
}

struct change noise_model_measure(const struct noise_model *noise_model,
                                  const struct amount *series)
{
    struct moments moments = moments_of(noise_model->run_set, noise_model->speeds.divisors, series);
    struct critical critical =
        level_of(moments) >= noise_model->threshold / 2 ? noise_model->large : noise_model->small;
    if (noise_model->speeds.scaling == UNSCALED_DOMINATED &&
        level_of(moments) > noise_model->total / 2)
        critical.runs = noise_model->single.runs;
    double chance =
        chance_noise(variances_of(noise_model->run_set, moments, noise_model->spread), critical);
    double lesser = fmin(moments.mean[BASE], moments.mean[HEAD]),
           drift = noise_model->drift * lesser;
    double noise =
        noise_model_knows_noise(noise_model)
            ? fmax(chance, fmax(drift, own_drift(noise_model, moments, lesser)))
            : fmax(hypot(chance, drift), lesser > 0 ? SINGLE_LEAST_SHARE * noise_model->total : 0);
    return (struct change){moments.mean[BASE], moments.mean[HEAD], noise};
}

struct change noise_model_measure_whole(const struct noise_model *noise_model)
{
    const struct run_set *run_set = noise_model->run_set;
    struct amount *totals = alloc_zeroed(run_set->runs.count, sizeof *totals);
    for (size_t r = 0; r < run_set->runs.count; r++)
        totals[r] = run_set->runs.items[r].total;
    struct moments moments = moments_of(run_set, NULL, totals);
    free(totals);
    double spread = level_of(moments) > 0 ? sqrt(excess_of(moments)) / level_of(moments) : 0;
    double chance = chance_noise(variances_of(run_set, moments, fmax(spread, LEAST_SPREAD)),
                                 noise_model->single);
    double drift = noise_model_knows_noise(noise_model)
                       ? 0
                       : SINGLE_UNSCALED_DRIFT * fmin(moments.mean[BASE], moments.mean[HEAD]);
    return (struct change){moments.mean[BASE], moments.mean[HEAD], hypot(chance, drift)};
}
