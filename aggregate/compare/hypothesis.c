#include "aggregate/compare/hypothesis.h"

#include <math.h>
#include <stdlib.h>

#include "aggregate/statistics/sequence.h"
#include "aggregate/statistics/statistics.h"

/* These were set on recordings of unchanged programs on a busy machine: `make bench-gate
 * WORKLOADS=tuning`. Spreads and drifts are parts of what is tested. */
static const struct parameters {
    double chance; /* Of a false alarm. Those that are gated by default add up to about 1%. */
    /* By experiment: the usual standard deviation between runs, besides that of sampling. A few
     * runs say little of the real one, so it is blended with this. */
    double spread[PAIRS_TOGETHER + 1];
    /* What the machine can add for all of a side's runs, where no variance shows it: if they are
     * not pairs, and if there is only one. */
    double drift, drift_of_one;
} PARAMETERS[] = {
    [QUANTITY_FUNCTION] = {0.004, {0.04, 0.05, 0.01}, 0.22, 0.22},
    [QUANTITY_TOTAL] = {0.003, {0.04, 0.07, 0.01}, 0, 0},
    [QUANTITY_WALL] = {0.002, {0.1, 0.1, 0.1}, 0.6, 1.3},
    [QUANTITY_MEMORY] = {0.002, {0.02, 0.02, 0.02}, 0, 0},
};

/* The degrees of freedom that the usual spread counts for. A series that is far less steady than
 * usual gets too narrow a margin by it, so it counts for more only where the drift sets a floor. */
static const double USUAL_FREEDOM = 2, USUAL_FREEDOM_WITH_DRIFT = 3;
/* A few runs often vary by this many times what sampling explains, by chance. Where the drift sets
 * a floor anyway, that is not taken for unsteadiness. */
static const double SAMPLING_SLACK = 1.5;

static double usual_freedom(const struct test *test)
{
    return test->drift > 0 ? USUAL_FREEDOM_WITH_DRIFT : USUAL_FREEDOM;
}

static double share_of_chance(const struct run_table *table)
{
    double share = 1 / fmax((double)table->comparisons, 1);
    if (!table->is_sequential)
        return share;
    return share * (table->is_look ? sequence_look_share(table->counts[BASE]) : VERDICT_SHARE);
}

struct test test_for(const struct run_table *table, enum quantity quantity,
                     const size_t counts[SIDES], size_t tests)
{
    const struct parameters *parameters = &PARAMETERS[quantity];
    bool is_paired = table->experiment != RUNS_APART;
    double chance = parameters->chance / (double)tests * share_of_chance(table);
    double freedom = difference_freedom(counts[BASE], is_paired ? 0 : counts[HEAD]);
    double normal = student_critical(chance, INFINITY);
    struct test test = {{counts[BASE], counts[HEAD]},
                        is_paired,
                        parameters->spread[RUNS_APART],
                        parameters->drift_of_one,
                        normal,
                        normal,
                        normal};
    if (freedom > 0) {
        test.spread = parameters->spread[table->experiment];
        test.drift = is_paired ? 0 : parameters->drift;
        test.moderated = student_critical(chance, freedom + usual_freedom(&test));
        test.student = student_critical(chance, freedom);
    }
    return test;
}

/* What a series shows by itself. */
struct moments {
    double before, after, level;
    struct difference seen;
    double sampling, excess; /* The two parts of the difference's variance. */
};

/* The variance that sampling gives the difference, if both sides are at this level. It is Poisson's
 * where calls are short. Long calls are sampled more evenly, down to the rounding to whole samples,
 * and pairs are believed in that as far as Student's t allows. */
static double sampling_variance(const struct test *test, const struct amount *series, double level,
                                struct difference seen)
{
    struct amount sums[SIDES] = {{0}};
    for (size_t r = 0; r < test->counts[BASE] + test->counts[HEAD]; r++)
        amount_add(&sums[r < test->counts[BASE] ? BASE : HEAD], series[r]);
    double poisson = 0, rounding = 0;
    for (size_t side = BASE; side < SIDES; side++) {
        struct amount sum = sums[side].samples > 0 ? sums[side] : sums[!side];
        double period = sum.samples > 0 ? sum.weight / sum.samples : 0;
        poisson += level * period / (double)test->counts[side];
        rounding += period * period / (double)test->counts[side];
    }
    if (!test->is_paired || !(seen.freedom > 0))
        return poisson;
    return fmin(poisson, (seen.variance + rounding) * pow(test->student / test->normal, 2));
}

static struct moments moments_of(const struct test *test, const struct amount *series)
{
    size_t count = test->counts[BASE], head_count = test->counts[HEAD];
    double *values = alloc_zeroed(count + head_count, sizeof *values);
    for (size_t r = 0; r < count + head_count; r++)
        values[r] = series[r].weight;
    struct moments moments = {.before = mean_of(values, count),
                              .after = mean_of(values + count, head_count)};
    for (size_t i = 0; test->is_paired && i < count; i++)
        values[i] = values[count + i] - values[i];
    moments.seen = test->is_paired ? difference_of_pairs(values, count)
                                   : difference_of_groups(values, count, head_count);
    free(values);
    moments.level = (moments.before + moments.after) / 2;
    moments.sampling = sampling_variance(test, series, moments.level, moments.seen);
    moments.excess =
        fmax(moments.seen.variance - (test->drift > 0 ? SAMPLING_SLACK : 1) * moments.sampling, 0);
    return moments;
}

/* The variance of the difference, if each run has a variance of 1. */
static double variance_factor(const struct test *test)
{
    return 1 / (double)test->counts[BASE] + 1 / (double)test->counts[HEAD];
}

double test_spread_of(const struct test *test, const struct amount *series)
{
    struct moments moments = moments_of(test, series);
    return moments.level > 0 ? sqrt(moments.excess / variance_factor(test)) / moments.level : 0;
}

struct change test_series(const struct test *test, const struct amount *series)
{
    struct moments moments = moments_of(test, series);
    double usual = pow(test->spread * moments.level, 2) * variance_factor(test),
           freedom = moments.seen.freedom;
    double runs =
        (usual_freedom(test) * usual + freedom * moments.excess) / (usual_freedom(test) + freedom);
    double chance = hypot(test->normal * sqrt(moments.sampling), test->moderated * sqrt(runs));
    struct change change = {moments.before, moments.after, 0, sqrt(moments.sampling + runs)};
    if (test->is_paired && moments.after > 0)
        change.after = fmax(moments.before + moments.seen.value, 0);
    change.noise = fmax(chance, test->drift * fmin(change.before, change.after));
    return change;
}
