#include "aggregate/compare/noise_model.h"

#include <math.h>
#include <stdlib.h>

#include "aggregate/statistics/statistics.h"

enum { FEWEST_SAMPLES = 10 }; /* For a function to tell of the speed. */
/* How far a function's ratio strays from the others', besides sampling. It keeps the largest
 * functions from deciding alone. */
static const double USUAL_STRAY = 0.05;
/* "No change of speed" counts as this many functions, so a program of one is not scaled. It counts
 * for more between the sides, where functions may really have changed. */
static const double VOTES_WITHIN_SIDES = 1.25, VOTES_BETWEEN_SIDES = 2;
/* Beside own code, stacks with none are mostly a collector's or a compiler's, whose work differs
 * between runs. Their spread and drift are up to this many times the others'. */
static const double RUNTIME_FACTOR = 3;
/* A machine whose speed is seen to vary may differ between the sides by this many times as much, up
 * to a limit. If nothing shows how it varies, it may differ by the last of these. */
static const double SWING_PER_SPREAD = 4, MOST_SWING = 1.65, UNSEEN_SWING = 1.2;
/* A slower machine costs some code far more than the rest: a function of Perl took 4.5 times as
 * long when the whole took 1.9 times. If the rest changed by the factor e^x, any code may have done
 * so by e^(SENSITIVITY x^2) besides, up to a limit. */
static const double SENSITIVITY = 8, MOST_EXCESS = 2;
/* Other jobs slow some code more than other code, so scaling lowers the spread that they cause by
 * this factor at most. What it takes out beyond that changed all functions alike, and is harmless.
 */
static const double MOST_CANCELLED = 6;
/* From this unsteadiness on, the machine is suspected of all that the rest changed by. */
static const double BUSY = 0.02;
/* With one run a side, a function that holds 4% can double by chance, and more so the more the
 * others differ. */
static const double SPIKE = 0.2, SPIKE_PER_UNEVENNESS = 2;

/* The caller frees the result. */
static struct amount *scale(const struct noise_model *model, const struct amount *series)
{
    struct amount *scaled = alloc_copy(series, model->table->count * sizeof *series);
    for (size_t r = 0; r < model->table->count; r++)
        scaled[r].weight /= model->divisors[r];
    return scaled;
}

/* By what factor a machine of this unsteadiness may change a share of the weight. The larger that
 * is, the less is left beside it to tell the speed from. With one run a side, that rest is the only
 * witness, and is as good as its samples. */
static double swing_of(const struct run_table *table, double unsteadiness, double share)
{
    double swing = fmin(exp(SWING_PER_SPREAD * unsteadiness * sqrt(share)), MOST_SWING);
    double rest = fmax((1 - share) * table->runs[0].total.samples, 1);
    return table->count > SIDES ? swing : fmax(swing, fmin(1 + sqrt(2 / rest), UNSEEN_SWING));
}

/* What the machine may have added to some stacks, or taken from them, though they are scaled.
 * `recorded` is their growth before that. */
static double drift_of(const struct noise_model *model, struct change change, double recorded,
                       double least)
{
    if (!(model->total > 0))
        return 0;
    double others = model->is_by_shares ? 0 : (model->growth - recorded) / model->total;
    double suspected =
        fmax(growth(change) > 0 ? others : -others, 0) * fmin(model->unsteadiness / BUSY, 1);
    double excess = fmin(exp(SENSITIVITY * suspected * suspected), MOST_EXCESS);
    double share = fmin((change.before + change.after) / 2 / model->total, 1);
    return fmin(change.before, change.after) *
           ((1 + least) * swing_of(model->table, model->unsteadiness, share) * excess - 1);
}

struct change noise_model_test(const struct noise_model *model, const struct amount *series,
                               bool is_runtime)
{
    const struct run_table *table = model->table;
    struct amount *scaled = scale(model, series);
    double by_scaling = 0;
    for (size_t r = 0; r < table->count; r++) {
        enum side side = table->runs[r].side;
        double added = (scaled[r].weight - series[r].weight) / (double)table->counts[side];
        by_scaling += side == HEAD ? added : -added;
    }
    struct test test = model->test;
    double factor = is_runtime ? 1 + (RUNTIME_FACTOR - 1) * model->own_share : 1;
    test.spread *= factor;
    test.drift *= factor;
    struct change change = test_series(&test, scaled);
    free(scaled);
    if (test.drift > 0)
        change.noise =
            fmax(change.noise, drift_of(model, change, growth(change) - by_scaling, test.drift));
    if (table->count == SIDES) {
        double level = fmax(change.before, change.after), rest = fmax(model->total - level, 0);
        change.noise = hypot(change.noise, hypot(SPIKE, SPIKE_PER_UNEVENNESS * model->unevenness) *
                                               sqrt(level * rest));
    }
    /* A function that kept its time while the others changed has not changed itself. So it must
     * also lean the same way as it was recorded. */
    if (!model->is_by_shares && by_scaling * growth(change) > 0)
        change.noise += fmax(fabs(by_scaling) - change.noise / 2, 0);
    return change;
}

/* The ratio that most functions share between two lists of amounts. `unevenness` is NULL within a
 * side. */
static double shared_ratio(const struct amount *from, const struct amount *to, size_t count,
                           double *unevenness)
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
    ratios[used++] =
        (struct weighted){0, (unevenness ? VOTES_BETWEEN_SIDES : VOTES_WITHIN_SIDES) / stray};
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

/* By function: the mean weight of a side's runs, with all their samples. */
static struct amount *side_means(const struct run_table *table, const struct amount *charged,
                                 enum side side)
{
    struct amount *means = alloc_zeroed(run_table_function_count(table), sizeof *means);
    for (size_t i = 0; i < run_table_function_count(table) * table->count; i++)
        if (table->runs[i % table->count].side == side)
            amount_add(&means[i / table->count],
                       (struct amount){charged[i].weight / (double)table->counts[side],
                                       charged[i].samples});
    return means;
}

/* The divisors of the side average exactly `mean_divisor`. Otherwise their errors would shift the
 * whole side, which no variance shows. */
static void scale_side(struct noise_model *model, const struct amount *charged, enum side side,
                       const struct amount *means, double mean_divisor)
{
    const struct run_table *table = model->table;
    size_t count = run_table_function_count(table), first = side == HEAD ? table->counts[BASE] : 0;
    struct amount *of_run = alloc_zeroed(count, sizeof *of_run);
    double *divisors = model->divisors + first;
    for (size_t r = 0; r < table->counts[side]; r++) {
        for (size_t i = 0; i < count; i++)
            of_run[i] = charged[i * table->count + first + r];
        divisors[r] = shared_ratio(means, of_run, count, NULL);
    }
    double correction = mean_divisor / mean_of(divisors, table->counts[side]);
    for (size_t r = 0; r < table->counts[side]; r++)
        divisors[r] *= correction;
    free(of_run);
}

/* Each run is brought to the mean of its side, and the head to the base. But between the runs of
 * pairs the machine differs only by chance, so what they share beyond the total's noise is real. */
static void find_speeds(struct noise_model *model, const struct amount *charged,
                        struct change whole)
{
    const struct run_table *table = model->table;
    size_t count = run_table_function_count(table);
    struct amount *means[SIDES] = {side_means(table, charged, BASE),
                                   side_means(table, charged, HEAD)};
    double machine = model->alike =
        shared_ratio(means[BASE], means[HEAD], count, &model->unevenness);
    if (table->experiment != RUNS_APART && whole.before > 0) {
        double most = 1 + whole.noise / whole.before;
        machine = machine > 1 ? fmin(machine, most) : fmax(machine, 1 / most);
    }
    for (enum side side = BASE; run_table_needs_scaling(table) && side < SIDES; side++)
        scale_side(model, charged, side, means[side], side == HEAD ? machine : 1);
    free(means[BASE]);
    free(means[HEAD]);
}

/* Where most functions vary more than is usual, as under a JIT, one that seems steady is likely to
 * do so by chance. */
static void learn_spread(struct noise_model *model, const struct amount *charged)
{
    const struct run_table *table = model->table;
    ARRAY(double) spreads = {0};
    for (size_t i = 0; i < run_table_function_count(table); i++) {
        struct amount *scaled = scale(model, &charged[i * table->count]), sum = {0};
        for (size_t r = 0; r < table->count; r++)
            amount_add(&sum, scaled[r]);
        if (sum.samples >= (double)(FEWEST_SAMPLES * table->count))
            ARRAY_PUSH(spreads, test_spread_of(&model->test, scaled));
        free(scaled);
    }
    model->test.spread = fmax(model->test.spread, quantile(spreads.items, spreads.count, 0.5));
    free(spreads.items);
}

/* An unsteady machine shows in totals that vary within a side. With one run, the only sign is
 * functions that differ unevenly between the sides. */
static void learn_unsteadiness(struct noise_model *model)
{
    const struct run_table *table = model->table;
    struct amount *totals = alloc_zeroed(table->count, sizeof *totals);
    for (size_t r = 0; r < table->count; r++)
        totals[r] = table->runs[r].total;
    struct amount *scaled = scale(model, totals);
    double of_total = model->unsteadiness = model->unevenness / 2;
    if (table->count > SIDES) {
        of_total = test_spread_of(&model->test, totals);
        model->unsteadiness = fmin(of_total, MOST_CANCELLED * test_spread_of(&model->test, scaled));
    }
    model->swing = swing_of(table, of_total, 1);
    free(scaled);
    free(totals);
}

struct noise_model noise_model_of(const struct run_table *table, const struct amount *charged,
                                  struct change whole, size_t tests, bool is_by_shares)
{
    struct noise_model model = {.table = table,
                                .test = test_for(table, QUANTITY_FUNCTION, table->counts, tests),
                                .is_by_shares = is_by_shares,
                                .divisors = alloc_zeroed(table->count, sizeof *model.divisors),
                                .alike = 1,
                                .total = (whole.before + whole.after) / 2,
                                .growth = growth(whole)};
    for (size_t r = 0; r < table->count; r++) {
        double weight = table->runs[r].total.weight;
        model.divisors[r] =
            is_by_shares && whole.before > 0 && weight > 0 ? weight / whole.before : 1;
    }
    if (!is_by_shares)
        find_speeds(&model, charged, whole);
    learn_spread(&model, charged);
    learn_unsteadiness(&model);
    return model;
}
