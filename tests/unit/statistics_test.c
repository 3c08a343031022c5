#include <criterion/criterion.h>
#include <math.h>

#include "aggregate/collect/collector.h"
#include "aggregate/compare/comparison.h"
#include "aggregate/names/stable_name.h"
#include "aggregate/statistics/statistics.h"

/* From the upper critical values in the NIST/SEMATECH e-Handbook of Statistical
 * Methods, 1.3.6.7.2. */
Test(statistics, critical_values_match_the_published_table)
{
    static const double chances[] = {0.10, 0.05, 0.025, 0.01, 0.005, 0.001};
    static const double table[][7] = {
        {1, 3.078, 6.314, 12.706, 31.821, 63.657, 318.31},
        {2, 1.886, 2.920, 4.303, 6.965, 9.925, 22.327},
        {4, 1.533, 2.132, 2.776, 3.747, 4.604, 7.173},
        {8, 1.397, 1.860, 2.306, 2.896, 3.355, 4.501},
        {12, 1.356, 1.782, 2.179, 2.681, 3.055, 3.930},
        {30, 1.310, 1.697, 2.042, 2.457, 2.750, 3.385},
        {100, 1.290, 1.660, 1.984, 2.364, 2.626, 3.174},
        {INFINITY, 1.282, 1.645, 1.960, 2.326, 2.576, 3.090},
    };
    for (size_t row = 0; row < COUNT_OF(table); row++) {
        for (size_t i = 0; i < COUNT_OF(chances); i++) {
            double t = table[row][i + 1], freedom = table[row][0];
            cr_assert_float_eq(student_critical(chances[i], freedom), t, t > 100 ? 0.01 : 0.001,
                               "%g at %g", freedom, chances[i]);
            cr_assert_float_eq(student_tail(t, freedom), chances[i], chances[i] / 200);
        }
    }
    cr_assert_float_eq(student_tail(0, 5), 0.5, 1e-12);
}

Test(statistics, quantiles_interpolate_and_the_mean_ignores_outliers)
{
    cr_assert_float_eq(quantile((double[]){4, 1, 3, 2}, 4, 0.5), 2.5, 1e-12);
    cr_assert_float_eq(quantile((double[]){4, 1, 3, 2}, 4, 1), 4, 1e-12);
    cr_assert_float_eq(
        robust_mean((struct observation[]){{9, 1}, {10, 1}, {11, 1}, {9.5, 1}, {10.5, 1}, {90, 1}},
                    6),
        10, 0.001);
}

static uint64_t state = 88172645463325252U;

static double uniform(void)
{
    state ^= state << 13;
    state ^= state >> 7;
    state ^= state << 17;
    return ((double)(state >> 11) + 0.5) / 0x1p53;
}

static double normal(void)
{
    return sqrt(-2 * log(uniform())) * cos(2 * M_PI * uniform());
}

static uint64_t poisson(double mean)
{
    uint64_t count = 0;
    while ((mean += log(uniform())) > 0)
        count++;
    return count;
}

/* A run of about 5,000 samples, on a machine whose speed varies by 7% and each function by 2%. */
static void simulate_run(struct run_set *run_set, enum side side, const double *percents,
                         double added)
{
    struct profile profile;
    struct collector collector;
    struct collect_options all = {0};
    struct view_options plain = {0};
    struct error err;
    profile_init(&profile);
    collector_init(&collector, &profile, &all, "simulated");
    struct sample_origin origin = collector_plain_origin(&collector);
    double speed = 1 + 0.07 * normal();
    for (size_t i = 0; percents[i] > 0; i++) {
        location_id frames[] = {
            profile_plain_location(
                &profile, &(struct function){.name = profile_format(&profile, "f%zu", i)}, 0),
            profile_plain_location(
                &profile, &(struct function){.name = profile_format(&profile, "main")}, 0)};
        origin.tally.samples = origin.tally.weight =
            poisson(50 * (percents[i] + (i ? 0 : added)) * speed * (1 + 0.02 * normal()));
        collector_add(&collector, &origin, frames, 2);
    }
    struct view view;
    cr_assert(collector_finish(&collector, &err) && view_build(&view, &profile, &plain, &err) &&
              run_set_add(run_set, side, &view, &profile.notes, &err));
    collector_free(&collector);
    view_free(&view);
    profile_free(&profile);
}

/* The percentage of comparisons that fail, or with `added` that blame the first function first. */
static double failure_rate(const double *percents, size_t runs, double added)
{
    const size_t trials = added > 0 ? 200 : 1000;
    size_t failures = 0;
    for (size_t trial = 0; trial < trials; trial++) {
        struct run_set run_set;
        struct comparison comparison;
        struct compare_options options = {.threshold = 1, .gate_total = 25};
        run_set_init(&run_set);
        for (size_t i = 0; i < 2 * runs; i++)
            simulate_run(&run_set, i < runs ? BASE : HEAD, percents, i < runs ? 0 : added);
        run_set_finish(&run_set);
        comparison_build(&comparison, &run_set, &options);
        failures += added > 0
                        ? comparison.regressions.count &&
                              strcmp(comparison.regressions.items[0].row->function->name, "f0") == 0
                        : comparison.verdict == VERDICT_REGRESSION;
        comparison_free(&comparison);
        run_set_free(&run_set);
    }
    return 100.0 * (double)failures / (double)trials;
}

static const double USUAL[] = {4.5, 25, 15,  10,  8, 7, 6,   4,   4,   3,   3,
                               2,   2,  1.5, 1.5, 1, 1, 0.6, 0.4, 0.3, 0.2, 0};
static const double DOMINATED[] = {95, 3, 2, 0};

Test(statistics, false_alarms_are_rare)
{
    cr_assert_leq(failure_rate(USUAL, 1, 0), 5);
    cr_assert_leq(failure_rate(USUAL, 3, 0), 1);
    cr_assert_leq(failure_rate(USUAL, 5, 0), 1);
    cr_assert_leq(failure_rate(DOMINATED, 1, 0), 5);
    cr_assert_leq(failure_rate(DOMINATED, 3, 0), 1);
}

Test(statistics, real_changes_are_caught)
{
    cr_assert_geq(failure_rate(USUAL, 3, 2), 90);
    cr_assert_geq(failure_rate(USUAL, 5, 2), 95);
    cr_assert_geq(failure_rate(DOMINATED, 5, 0.3 * 95), 95);
}

Test(statistics, names_lose_what_differs_between_builds)
{
    static const char *const names[][2] = {
        {"parse.isra.0", "parse"},
        {"parse.constprop.1.part.2.cold", "parse"},
        {"parse.llvm.1234567890", "parse"},
        {"parse(int) [clone .isra.0] [clone .cold]", "parse(int)"},
        {"app::parse::h0123456789abcdef", "app::parse"},
        {"app[3c1c0f4d5e6a7b8c]::parse", "app::parse"},
        {"App$$Lambda$123/456.run", "App$$Lambda.run"},
        {"App$$Lambda$7/0x0000000800c01234.apply", "App$$Lambda.apply"},
        {"App$$Lambda/0x00007f3c.accept", "App$$Lambda.accept"},
        {"App.lambda$main$3", "App.lambda$main"},
        {"JS:*parse /ci/build-7/app.js:10:4", "parse app.js"},
        {"LazyCompile:~parse /ci/build-8/app.js:12", "parse app.js"},
        {"JS:^ /ci/app.js:10:4", "(anonymous) app.js:10:4"},
        {"parse (/ci/app.py:12)", "parse (app.py)"},
        {"parse+0x1a", "parse"},
        {"[libfoo.so.1.2]", "[libfoo.so]"},
        {"[libfoo-1.3.so]", "[libfoo.so]"},
        {"libfoo.so.2+0x1a2b", "[libfoo.so]"},
        {"[perf-4242.map]", "[JIT]"},
        {"0x7f12345678", "[unknown]"},
        /* Numbers that are part of a name stay. */
        {"sha256", NULL},
        {"phase.2", NULL},
        {"App$1.run", NULL},
        {"net/http.(*Server).Serve", NULL},
        {"std::hash", NULL},
        {"operator[]", NULL},
    };
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        struct buffer name = {0};
        stable_name(span_of(names[i][0]), &name);
        cr_expect_str_eq(buffer_text(&name), names[i][1] ? names[i][1] : names[i][0]);
        buffer_free(&name);
    }
}
