#include "aggregate/compare/speeds.h"

#include <math.h>
#include <stdlib.h>

#include "aggregate/statistics/statistics.h"

/* How far a function's ratio strays from the others', besides sampling. It keeps the largest
 * functions from deciding alone. */
static const double USUAL_STRAY = 0.05;
/* "No change of speed" counts as this many functions, so a program of one is not scaled. It counts
 * for more between the sides, where functions may really have changed. */
static const double VOTES_WITHIN_SIDES = 1.25, VOTES_BETWEEN_SIDES = 2;

/* The ratio that most functions share between two lists of amounts, where "no change" has `votes`.
 * `unevenness` may be NULL. */
static double shared_ratio(const struct amount *from, const struct amount *to, size_t count,
                           double votes, double *unevenness)
{
    const double stray = USUAL_STRAY * USUAL_STRAY;
    struct weighted *ratios = alloc_zeroed(count + 1, sizeof *ratios);
    size_t used = 0;
    for (size_t i = 0; i < count; i++)
        if (fmin(from[i].samples, to[i].samples) >= FEWEST_SAMPLES &&
            fmin(from[i].weight, to[i].weight) > 0)
            ratios[used++] =
                (struct weighted){log(to[i].weight / from[i].weight),
                                  1 / (1 / from[i].samples + 1 / to[i].samples + stray)};
    ratios[used++] = (struct weighted){0, votes / stray};
    double shared = weighted_median(ratios, used),
           *distances = alloc_zeroed(used, sizeof *distances);
    for (size_t i = 0; unevenness && i < used; i++)
        distances[i] =
            sqrt(fmax(pow(ratios[i].value - shared, 2) - fmax(1 / ratios[i].weight - stray, 0), 0));
    /* Among a few functions, the one that changed must not set its own margin. */
    if (unevenness)
        *unevenness = quantile(distances, used, fmin(0.75, 1 - 1 / fmax((double)used - 1, 1)));
    free(distances);
    free(ratios);
    return exp(shared);
}

/* By function. */
static struct amount *side_means(const struct run_table *table, const struct amount *charged,
                                 enum side side)
{
    struct amount *means = alloc_zeroed(run_table_function_count(table), sizeof *means);
    for (size_t i = 0; i < run_table_function_count(table); i++)
        means[i] = run_table_mean(table, &charged[i * table->count], side);
    return means;
}

/* The divisors of the side average exactly `mean_divisor`. Otherwise their errors would shift the
 * whole side, which no variance shows. */
static void scale_side(struct speeds *speeds, const struct run_table *table,
                       const struct amount *charged, enum side side, const struct amount *means,
                       double mean_divisor)
{
    size_t count = run_table_function_count(table), first = side == HEAD ? table->counts[BASE] : 0;
    struct amount *of_run = alloc_zeroed(count, sizeof *of_run);
    double *divisors = speeds->divisors + first;
    for (size_t r = 0; r < table->counts[side]; r++) {
        for (size_t i = 0; i < count; i++)
            of_run[i] = charged[i * table->count + first + r];
        divisors[r] = shared_ratio(means, of_run, count, VOTES_WITHIN_SIDES, NULL);
    }
    double correction = mean_divisor / mean_of(divisors, table->counts[side]);
    for (size_t r = 0; r < table->counts[side]; r++)
        divisors[r] *= correction;
    free(of_run);
}

/* Each run is brought to the mean of its side, and the head to the base. But between the runs of
 * pairs the machine differs only by chance, so what they share beyond the total's noise is real. */
static void find_speeds(struct speeds *speeds, const struct run_table *table,
                        const struct amount *charged, struct change whole)
{
    size_t count = run_table_function_count(table);
    struct amount *means[SIDES] = {side_means(table, charged, BASE),
                                   side_means(table, charged, HEAD)};
    speeds->alike =
        shared_ratio(means[BASE], means[HEAD], count, VOTES_BETWEEN_SIDES, &speeds->unevenness);
    double machine = speeds->alike;
    if (table->experiment != RUNS_APART && whole.before > 0) {
        double most = 1 + whole.noise / whole.before;
        machine = machine > 1 ? fmin(machine, most) : fmax(machine, 1 / most);
    }
    for (enum side side = BASE; run_table_needs_scaling(table) && side < SIDES; side++)
        scale_side(speeds, table, charged, side, means[side], side == HEAD ? machine : 1);
    free(means[BASE]);
    free(means[HEAD]);
}

struct speeds speeds_of(const struct run_table *table, const struct amount *charged,
                        struct change whole, bool is_by_shares)
{
    struct speeds speeds = {alloc_zeroed(table->count, sizeof *speeds.divisors), 1, 0};
    for (size_t r = 0; r < table->count; r++) {
        double weight = table->runs[r].total.weight;
        speeds.divisors[r] =
            is_by_shares && whole.before > 0 && weight > 0 ? weight / whole.before : 1;
    }
    if (!is_by_shares)
        find_speeds(&speeds, table, charged, whole);
    return speeds;
}
