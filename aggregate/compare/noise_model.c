#include "aggregate/compare/noise_model.h"

#include <math.h>
#include <stdlib.h>

#include "aggregate/statistics/statistics.h"

/* Beside own code, stacks with none are mostly a collector's or a compiler's, whose work differs
 * between runs. Their spread and drift are up to this many times the others'. */
static const double RUNTIME_FACTOR = 3;
/* A machine whose speed is seen to vary may differ between the sides by this many standard errors
 * of a side's mean, up to a limit. If nothing shows how it varies, it may differ by the last of
 * these. */
static const double SWING_PER_ERROR = 7, MOST_SWING = 1.45, UNSEEN_SWING = 1.2;
/* A slower machine costs some code far more than the rest: a function of Perl took 4.5 times as
 * long when the whole took 1.9 times. If the other functions grew by the part x of the total, any
 * one may have grown by the factor e^(SENSITIVITY x^2) besides, up to a limit. */
static const double SENSITIVITY = 8, MOST_EXCESS = 2;
/* A function adds at most this part of itself to x, so one regression does not hide another. */
static const double MOST_WITNESSED = 0.5;
/* Other jobs slow some code more than other code, so scaling lowers the spread that they cause by
 * this factor at most. What it takes out beyond that was the same in all, and is harmless. */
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
        scaled[r].weight /= model->speeds.divisors[r];
    return scaled;
}

/* By what factor a machine of this unsteadiness may change a share of the weight. The larger that
 * is, the less is left beside it to tell the speed from. With one run a side, that rest is the only
 * witness, and is as good as its samples. */
static double swing_of(const struct run_table *table, double unsteadiness, double share)
{
    double runs = fmax((double)table->count / SIDES, 3);
    double swing = fmin(exp(SWING_PER_ERROR * unsteadiness * sqrt(share / runs)), MOST_SWING);
    double rest = fmax((1 - share) * table->runs[0].total.samples, 1);
    return table->count > SIDES ? swing : fmax(swing, fmin(1 + sqrt(2 / rest), UNSEEN_SWING));
}

static double witnessed_growth(double before, double after)
{
    double most = MOST_WITNESSED * fmin(before, after);
    return fmax(fmin(after - before, most), -most);
}

/* By what factor beyond the least drift the machine may have changed some stacks, though they are
 * scaled. `recorded` is their growth before that. */
static double added_drift(const struct noise_model *model, struct change change, double recorded)
{
    double others = (model->witnessed - witnessed_growth(change.before, change.before + recorded)) /
                    model->total;
    double suspected =
        fmax(growth(change) > 0 ? others : -others, 0) * fmin(model->unsteadiness / BUSY, 1);
    double share = fmin((change.before + change.after) / 2 / model->total, 1);
    return swing_of(model->table, model->unsteadiness, share) *
           fmin(exp(SENSITIVITY * suspected * suspected), MOST_EXCESS);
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
    if (test.drift > 0 && model->total > 0) {
        double drift =
            (1 + test.drift) * added_drift(model, change, growth(change) - by_scaling) - 1;
        change.noise = fmax(change.noise, drift * fmin(change.before, change.after));
    }
    if (table->count == SIDES) {
        double level = fmax(change.before, change.after), rest = fmax(model->total - level, 0);
        change.noise =
            hypot(change.noise, hypot(SPIKE, SPIKE_PER_UNEVENNESS * model->speeds.unevenness) *
                                    sqrt(level * rest));
    }
    /* A function that kept its time while the others changed has not changed itself. So it must
     * also lean the same way as it was recorded. */
    if (!model->is_by_shares && by_scaling * growth(change) > 0)
        change.noise += fmax(fabs(by_scaling) - change.noise / 2, 0);
    return change;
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
    bool is_one_run = table->count == SIDES;
    double spread =
        is_one_run ? model->speeds.unevenness / 2 : test_spread_of(&model->test, totals);
    model->swing = swing_of(table, spread, 1);
    model->unsteadiness =
        is_one_run ? spread : fmin(spread, MOST_CANCELLED * test_spread_of(&model->test, scaled));
    free(scaled);
    free(totals);
}

static double sum_witnessed(const struct run_table *table, const struct amount *charged)
{
    double sum = 0;
    for (size_t i = 0; i < run_table_function_count(table); i++) {
        const struct amount *series = &charged[i * table->count];
        sum += witnessed_growth(run_table_mean(table, series, BASE).weight,
                                run_table_mean(table, series, HEAD).weight);
    }
    return sum;
}

struct noise_model noise_model_of(const struct run_table *table, const struct amount *charged,
                                  struct change whole, size_t tests, bool is_by_shares)
{
    struct noise_model model = {.table = table,
                                .test = test_for(table, QUANTITY_FUNCTION, table->counts, tests),
                                .is_by_shares = is_by_shares,
                                .speeds = speeds_of(table, charged, whole, is_by_shares),
                                .total = (whole.before + whole.after) / 2};
    if (!is_by_shares)
        model.witnessed = sum_witnessed(table, charged);
    learn_spread(&model, charged);
    learn_unsteadiness(&model);
    return model;
}
