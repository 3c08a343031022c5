#include "aggregate/compare/yardstick.h"

#include <math.h>
#include <stdlib.h>

#include "aggregate/statistics/statistics.h"

/* These were set on recordings of unchanged programs, on a quiet and on a busy machine. `make
 * bench-gate` shows what a change to one does. Spreads and drifts are parts of a function's weight.
 */
static const double CHANCE = 0.01; /* That noise alone passes the test of some function or other. */
/* The total, and a function that is most of it, are one test. Nothing cancels the machine there, so
 * a stricter one would miss large changes; --gate-total and the drift keep false alarms rare. */
static const double CHANCE_OF_TOTAL = 0.05;
static const double PRIOR_FREEDOM =
    4; /* What the typical spread counts for beside a function's own. */
static const double LEAST_SPREAD = 0.02;
static const double LEAST_DRIFT = 0.08, SPLIT_DRIFT = 0.15;
static const double DRIFT_PER_DEVIATION = 8, MOST_SCALED_DRIFT = 0.28, MOST_UNSCALED_DRIFT = 0.17;
/* With one run a side. */
static const double SINGLE_DRIFT = 0.45, SINGLE_UNSCALED_DRIFT = 0.23, MOST_SINGLE_DRIFT = 1.5;
static const double SINGLE_LEAST_SHARE =
    0.03; /* Of the total, unless the function is new or gone. */
static const double BYSTANDER_DISCORD = 0.35, DRIFT_PER_BYSTANDER = 7;

struct moments {
    double mean[SIDES];
    double sampling[SIDES]; /* The variance that sampling gives one run, if nothing has changed. */
    double observed,
        expected; /* The variance within the sides, and what sampling alone would give. */
};

/* Of the difference between the sides' means. */
struct variances {
    double sampling, runs;
};

static double freedom_of(const struct pool *pool)
{
    return (double)(pool->runs.count - SIDES);
}

static double level_of(struct moments moments)
{
    return (moments.mean[BASE] + moments.mean[HEAD]) / 2;
}

/* `divisors` may be NULL, for the weights as they were recorded. */
static struct moments moments_of(const struct pool *pool, const double *divisors,
                                 const struct amount *series)
{
    struct moments moments = {{0}, {0}, 0, 0};
    struct amount sums[SIDES] = {{0}}, wholes[SIDES] = {{0}};
    for (size_t r = 0; r < pool->runs.count; r++) {
        const struct run *run = &pool->runs.items[r];
        double divisor = divisors ? divisors[r] : 1;
        sums[run->side].weight += series[r].weight / divisor;
        sums[run->side].samples += series[r].samples;
        wholes[run->side].weight += run->total.weight / divisor;
        wholes[run->side].samples += run->total.samples;
    }
    for (enum side side = BASE; side < SIDES; side++)
        moments.mean[side] = sums[side].weight / (double)pool->run_counts[side];
    double freedom = fmax(freedom_of(pool), 1);
    for (enum side side = BASE; side < SIDES; side++) {
        struct amount seen = sums[side].samples > 0 ? sums[side] : wholes[side];
        double period = seen.samples > 0 ? seen.weight / seen.samples : 0;
        moments.sampling[side] = period * level_of(moments);
        moments.expected +=
            period * moments.mean[side] * (double)(pool->run_counts[side] - 1) / freedom;
    }
    for (size_t r = 0; r < pool->runs.count; r++) {
        double deviation = series[r].weight / (divisors ? divisors[r] : 1) -
                           moments.mean[pool->runs.items[r].side];
        moments.observed += deviation * deviation / freedom;
    }
    return moments;
}

static double excess_of(struct moments moments)
{
    return fmax(moments.observed - moments.expected, 0);
}

/* A few runs say little of a function's spread, so what they say is blended with the typical one.
 */
static struct variances variances_of(const struct pool *pool, struct moments moments, double spread)
{
    double freedom = freedom_of(pool), typical = pow(spread * level_of(moments), 2);
    double between_runs = freedom > 0 ? (PRIOR_FREEDOM * typical + freedom * excess_of(moments)) /
                                            (PRIOR_FREEDOM + freedom)
                                      : 0;
    struct variances variances = {0};
    for (enum side side = BASE; side < SIDES; side++) {
        variances.sampling += moments.sampling[side] / (double)pool->run_counts[side];
        variances.runs += between_runs / (double)pool->run_counts[side];
    }
    return variances;
}

static double chance_noise(struct variances variances, struct critical critical)
{
    return hypot(critical.sampling * sqrt(variances.sampling),
                 critical.runs * sqrt(variances.runs));
}

static struct critical critical_for(const struct pool *pool, double chance)
{
    return (struct critical){student_critical(chance, INFINITY),
                             student_critical(chance, PRIOR_FREEDOM + freedom_of(pool))};
}

/* More runs take longer, and so see more of the machine's moods. */
static double easing_of(const struct pool *pool)
{
    const double usual_runs = 6;
    return sqrt(usual_runs / fmax((double)pool->runs.count, usual_runs));
}

/* `discords` are how much more the anchors differ between the sides than their noise explains. When
 * memory is busy, several functions move a little and one may move a lot. But the anchors may also
 * have really changed, so what they can excuse is capped. */
static double drift_of(const struct yardstick *yardstick, double *discords, size_t count)
{
    enum scaling scaling = yardstick->speeds.scaling;
    count = scaling == SCALED ? count : 0;
    if (yardstick_knows_noise(yardstick))
        return fmax(scaling == UNSCALED_SPLIT ? SPLIT_DRIFT
                                              : LEAST_DRIFT * easing_of(yardstick->pool),
                    fmin(2 * quantile(discords, count, 0.7), SPLIT_DRIFT));
    double bystander = 0;
    for (size_t i = 0; i < count; i++)
        bystander = discords[i] < BYSTANDER_DISCORD ? fmax(bystander, discords[i]) : bystander;
    return fmax(is_scaled(scaling) ? SINGLE_DRIFT : SINGLE_UNSCALED_DRIFT,
                fmin(DRIFT_PER_BYSTANDER * bystander, MOST_SINGLE_DRIFT));
}

static void gauge_anchors(struct yardstick *yardstick, const struct series_table *charged)
{
    const struct speeds *speeds = &yardstick->speeds;
    size_t count = speeds->anchors.count;
    double *spreads = alloc_zeroed(count, 3 * sizeof *spreads), *discords = spreads + count,
           *regularities = discords + count;
    for (size_t i = 0; i < count; i++) {
        struct moments moments = moments_of(yardstick->pool, speeds->divisors,
                                            series_at(charged, speeds->anchors.items[i]));
        struct variances variances = variances_of(yardstick->pool, moments, 0);
        double unexplained =
            pow(moments.mean[HEAD] - moments.mean[BASE], 2) - variances.sampling - variances.runs;
        spreads[i] = sqrt(excess_of(moments)) / level_of(moments);
        discords[i] = sqrt(fmax(unexplained, 0)) / level_of(moments);
        regularities[i] = moments.expected > 0 ? moments.observed / moments.expected : 0;
    }
    yardstick->spread = fmax(quantile(spreads, count, 0.6), LEAST_SPREAD);
    yardstick->drift = drift_of(yardstick, discords, count);
    yardstick->steady = fmin(4 * quantile(regularities, count, 0.25), 1.5);
    free(spreads);
}

/* Only what is half the threshold on average can have grown by all of it. Leaving out the rest
 * tells nothing of their direction, so the chance need not be shared with them. */
static void count_tests(struct yardstick *yardstick, const struct series_table *charged,
                        const struct series_table *totals)
{
    size_t large = 0, all = 0;
    for (size_t key = 0; key < charged->keys; key++) {
        double level = level_of(
            moments_of(yardstick->pool, yardstick->speeds.divisors, series_at(charged, key)));
        double total = level_of(
            moments_of(yardstick->pool, yardstick->speeds.divisors, series_at(totals, key)));
        const struct function *function = yardstick->pool->view.labels.functions.items[key];
        bool differs = total > level * 1.25 && (function->own || level > 0);
        large += (size_t)(level > 0 && level >= yardstick->threshold / 2) +
                 (differs && total >= yardstick->threshold / 2);
        all += total > 0;
    }
    yardstick->large = critical_for(yardstick->pool, CHANCE / fmax((double)large, 1));
    yardstick->small =
        critical_for(yardstick->pool, CHANCE / fmax((double)(all > large ? all : large), 1));
    yardstick->single = critical_for(yardstick->pool, CHANCE_OF_TOTAL);
}

void yardstick_build(struct yardstick *yardstick, const struct pool *pool,
                     const struct series_table *charged, const struct series_table *totals,
                     double threshold, bool shares)
{
    *yardstick = (struct yardstick){.pool = pool, .speeds = speeds_find(pool, charged, shares)};
    yardstick->total = yardstick_measure_whole(yardstick).before;
    yardstick->threshold = threshold * yardstick->total;
    gauge_anchors(yardstick, charged);
    count_tests(yardstick, charged, totals);
}

void yardstick_free(struct yardstick *yardstick)
{
    free(yardstick->speeds.divisors);
    free(yardstick->speeds.anchors.items);
}

/* What varies from run to run varies more from one minute to the next, which a side's runs cannot
 * show if they followed each other. */
static double own_drift(const struct yardstick *yardstick, struct moments moments, double lesser)
{
    double deviation = sqrt(fmax(moments.observed - yardstick->steady * moments.expected, 0));
    double most = is_scaled(yardstick->speeds.scaling) ? MOST_SCALED_DRIFT : MOST_UNSCALED_DRIFT;
    return fmin(DRIFT_PER_DEVIATION * deviation, most * lesser) * easing_of(yardstick->pool);
}

struct change yardstick_measure(const struct yardstick *yardstick, const struct amount *series)
{
    struct moments moments = moments_of(yardstick->pool, yardstick->speeds.divisors, series);
    struct critical critical =
        level_of(moments) >= yardstick->threshold / 2 ? yardstick->large : yardstick->small;
    if (yardstick->speeds.scaling == UNSCALED_DOMINATED && level_of(moments) > yardstick->total / 2)
        critical.runs = yardstick->single.runs;
    double chance =
        chance_noise(variances_of(yardstick->pool, moments, yardstick->spread), critical);
    double lesser = fmin(moments.mean[BASE], moments.mean[HEAD]), drift = yardstick->drift * lesser;
    double noise =
        yardstick_knows_noise(yardstick)
            ? fmax(chance, fmax(drift, own_drift(yardstick, moments, lesser)))
            : fmax(hypot(chance, drift), lesser > 0 ? SINGLE_LEAST_SHARE * yardstick->total : 0);
    return (struct change){moments.mean[BASE], moments.mean[HEAD], noise};
}

struct change yardstick_measure_whole(const struct yardstick *yardstick)
{
    const struct pool *pool = yardstick->pool;
    struct amount *totals = alloc_zeroed(pool->runs.count, sizeof *totals);
    for (size_t r = 0; r < pool->runs.count; r++)
        totals[r] = pool->runs.items[r].total;
    struct moments moments = moments_of(pool, NULL, totals);
    free(totals);
    double spread = level_of(moments) > 0 ? sqrt(excess_of(moments)) / level_of(moments) : 0;
    double chance =
        chance_noise(variances_of(pool, moments, fmax(spread, LEAST_SPREAD)), yardstick->single);
    double drift = yardstick_knows_noise(yardstick)
                       ? 0
                       : SINGLE_UNSCALED_DRIFT * fmin(moments.mean[BASE], moments.mean[HEAD]);
    return (struct change){moments.mean[BASE], moments.mean[HEAD], hypot(chance, drift)};
}
