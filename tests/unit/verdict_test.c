/* How often the verdict is wrong, on simulated runs. The generator is seeded, so no test can fail
 * by chance. */
#include <criterion/criterion.h>
#include <math.h>

#include "aggregate/collect/collector.h"
#include "aggregate/compare/comparison.h"
#include "aggregate/statistics/sequence.h"
#include "tests/support/speed.h"

struct simulation {
    const double *percents; /* Of each function; ends in 0. */
    enum experiment experiment;
    size_t runs; /* Of each side; with `is_sequential`, at most. */
    bool is_sequential;
    double samples, threshold;
    /* Standard deviations between runs: of all functions alike, and of each. */
    double machine, own;
    double outliers; /* The share of runs that take a tenth longer. */
    double added;    /* To the first function, in percent of the total. */
};

static double uniform(unsigned short *seed)
{
    return erand48(seed) + 0x1p-49;
}

static double normal(unsigned short *seed)
{
    return sqrt(-2 * log(uniform(seed))) * cos(2 * M_PI * uniform(seed));
}

/* Near enough, for the means here. */
static uint64_t poisson(unsigned short *seed, double mean)
{
    return (uint64_t)round(fmax(mean + sqrt(mean) * normal(seed), 0));
}

/* Frees the collector and its profile. */
static void finish_run(struct run_set *run_set, enum side side, struct collector *collector)
{
    struct profile *profile = collector->profile;
    struct view_options plain = {0};
    struct view view;
    struct error err;
    cr_assert(collector_finish(collector, &err) && view_build(&view, profile, &plain, &err) &&
              run_set_add(run_set, side, &view, &profile->notes, &err));
    collector_free(collector);
    view_free(&view);
    profile_free(profile);
}

static void add_run(struct run_set *run_set, enum side side, const struct simulation *how,
                    unsigned short *seed)
{
    const double period_ns = 1e9 / how->samples;
    struct profile profile;
    struct collector collector;
    struct collect_options all = {0};
    profile_init(&profile);
    collector_init(&collector, &profile, &all, "simulated");
    struct sample_origin origin = collector_plain_origin(&collector);
    origin.event = profile_event(&profile, profile_format(&profile, "cpu-clock"), UNIT_NANOSECONDS);
    double speed = 1 + how->machine * normal(seed) + (uniform(seed) < how->outliers ? 0.1 : 0),
           cpu_ns = 0;
    for (size_t i = 0; how->percents[i] > 0; i++) {
        location_id frames[] = {
            profile_plain_location(
                &profile, &(struct function){.name = profile_format(&profile, "f%zu", i)}, 0),
            profile_plain_location(
                &profile, &(struct function){.name = profile_format(&profile, "main")}, 0)};
        double percent = how->percents[i] + (side == HEAD && !i ? how->added : 0);
        double ns = 1e7 * percent * speed * (1 + how->own * normal(seed));
        origin.tally.samples = poisson(seed, ns / period_ns);
        origin.tally.weight = origin.tally.samples * (uint64_t)period_ns;
        collector_add(&collector, &origin, frames, 2);
        cpu_ns += ns;
    }
    if (how->experiment != RUNS_APART) {
        collector.input.measures = (struct measures){
            1, (uint64_t)cpu_ns, (uint64_t)cpu_ns, 1 << 20, 0, how->experiment == PAIRS_TOGETHER};
        collector.input.pairing =
            (struct pairing){run_set->run_counts[side] + 1, how->is_sequential};
    }
    finish_run(run_set, side, &collector);
}

/* Percentages of the trials, and a mean. */
struct rates {
    double regressions, blames_first, passes, runs;
};

static void try_once(const struct simulation *how, unsigned short *seed, struct rates *sums)
{
    struct compare_options options = {
        .threshold = how->threshold, .gate_total = NAN, .gate_wall = 20, .gate_memory = NAN};
    struct run_set run_set;
    run_set_init(&run_set);
    for (size_t runs = 0, is_over = false; !is_over;) {
        size_t due = how->is_sequential ? sequence_next_look(runs) : how->runs;
        for (; runs < due && runs < how->runs; runs++) {
            add_run(&run_set, BASE, how, seed);
            add_run(&run_set, HEAD, how, seed);
        }
        struct comparison comparison;
        comparison_build(&comparison, &run_set, NULL, &options);
        cr_assert_eq(comparison.table.experiment, how->experiment);
        const struct findings *blamed = &comparison.findings[FINDING_REGRESSION];
        is_over = comparison.stopping.is_settled || runs == how->runs;
        if (is_over && comparison.verdict.outcome == OUTCOME_REGRESSION) {
            sums->regressions++;
            sums->blames_first +=
                blamed->count && strcmp(blamed->items[0].row->function->name, "f0") == 0;
        }
        sums->passes += is_over && comparison.verdict.outcome != OUTCOME_REGRESSION &&
                        comparison.verdict.outcome != OUTCOME_INCONCLUSIVE;
        sums->runs += is_over ? (double)runs : 0;
        comparison_free(&comparison);
    }
    run_set_free(&run_set);
}

static struct rates simulate(struct simulation how)
{
    const double trials = how.added > 0 ? 200 : 1000;
    unsigned short seed[3] = {1, 2, 3};
    struct rates sums = {0};
    how.samples = how.samples ? how.samples : 5000;
    how.threshold = how.threshold ? how.threshold : 1;
    for (size_t i = 0; (double)i < trials; i++)
        try_once(&how, seed, &sums);
    cr_log_info("%g%% regressions, %g%% first, %g runs", 100 * sums.regressions / trials,
                100 * sums.blames_first / trials, sums.runs / trials);
    return (struct rates){100 * sums.regressions / trials, 100 * sums.blames_first / trials,
                          100 * sums.passes / trials, sums.runs / trials};
}

static const double USUAL[] = {4.5, 25, 15, 12, 10, 8, 7, 6, 4, 3, 2, 1.5, 1, 0.6, 0.4, 0};
static const double LARGE[] = {25, 20, 15, 12, 10, 8, 5, 3, 2, 0};
static const double DOMINATED[] = {95, 3, 2, 0};

#define APART(...) ((struct simulation){__VA_ARGS__, .machine = 0.07, .own = 0.02})
#define AUTO(...) ((struct simulation){__VA_ARGS__, .is_sequential = true})

Test(verdict, false_alarms_are_rare_between_runs_that_are_not_pairs)
{
    need_full_speed();
    cr_expect_leq(simulate(APART(USUAL, .runs = 1)).regressions, 5);
    cr_expect_leq(simulate(APART(USUAL, .runs = 3)).regressions, 1);
    cr_expect_leq(simulate(APART(USUAL, .runs = 5)).regressions, 1);
    cr_expect_leq(simulate(APART(DOMINATED, .runs = 1)).regressions, 5);
    cr_expect_leq(simulate(APART(DOMINATED, .runs = 3)).regressions, 1);
}

Test(verdict, runs_that_are_not_pairs_show_real_changes)
{
    cr_expect_geq(simulate(APART(USUAL, .runs = 3, .added = 2)).blames_first, 90);
    cr_expect_geq(simulate(APART(USUAL, .runs = 5, .added = 2)).blames_first, 95);
    /* On a machine this unsteady, 30% in the only function could be the machine's, but is never
     * passed. */
    cr_expect_eq(simulate(APART(DOMINATED, .runs = 5, .added = 0.3 * 95)).passes, 0);
    cr_expect_geq(simulate(APART(DOMINATED, .runs = 5, .added = 95)).regressions, 95);
}

/* The threshold is so low that it stops no false alarm, and so few trials end before the last look.
 */
Test(verdict, the_stopping_rule_keeps_false_alarms_rare_together)
{
    need_full_speed();
    cr_expect_leq(
        simulate(AUTO(USUAL, PAIRS_TOGETHER, 30, .threshold = 0.05, .machine = 0.005, .own = 0.02))
            .regressions,
        1);
    cr_expect_leq(simulate(AUTO(DOMINATED, PAIRS_TOGETHER, 30, .threshold = 0.05, .machine = 0.02,
                                .outliers = 0.1))
                      .regressions,
                  1);
}

Test(verdict, the_stopping_rule_keeps_false_alarms_rare_in_turn)
{
    need_full_speed();
    cr_expect_leq(
        simulate(AUTO(USUAL, PAIRS_IN_TURN, 30, .threshold = 0.05, .machine = 0.08, .own = 0.1))
            .regressions,
        1);
    cr_expect_leq(
        simulate((struct simulation){USUAL, PAIRS_IN_TURN, 5, .machine = 0.08, .own = 0.1})
            .regressions,
        1);
}

Test(verdict, pairs_show_small_changes)
{
    cr_expect_geq(simulate(AUTO(USUAL, PAIRS_TOGETHER, 19, .samples = 12500, .threshold = 0.25,
                                .machine = 0.005, .own = 0.005, .added = 0.5))
                      .blames_first,
                  95);
    cr_expect_geq(simulate(AUTO(LARGE, PAIRS_TOGETHER, 19, .samples = 12500, .threshold = 0.25,
                                .machine = 0.003, .own = 0.005, .added = 1))
                      .blames_first,
                  90);
    cr_expect_geq(
        simulate(AUTO(DOMINATED, PAIRS_TOGETHER, 42, .machine = 0.02, .outliers = 0.05, .added = 4))
            .blames_first,
        90);
    cr_expect_geq(simulate(APART(USUAL, PAIRS_IN_TURN, 5, .added = 2)).blames_first, 90);
}

Test(verdict, what_is_clear_takes_few_pairs)
{
    struct rates large =
        simulate(AUTO(LARGE, PAIRS_TOGETHER, 42, .machine = 0.005, .own = 0.01, .added = 10));
    cr_expect(large.blames_first == 100 && large.runs < 3.5);
    cr_expect_leq(
        simulate(AUTO(USUAL, PAIRS_TOGETHER, 42, .threshold = 5, .machine = 0.005, .own = 0.01))
            .runs,
        6);
}

static enum outcome outcome_of_timings(uint64_t base_ns, uint64_t head_ns)
{
    struct compare_options options = {
        .threshold = 1, .gate_total = NAN, .gate_wall = 20, .gate_memory = NAN};
    struct run_set run_set;
    run_set_init(&run_set);
    for (enum side side = BASE; side < SIDES; side++) {
        struct profile profile;
        struct collector collector;
        struct collect_options all = {0};
        profile_init(&profile);
        collector_init(&collector, &profile, &all, "timed");
        struct sample_origin origin = collector_plain_origin(&collector);
        origin.event =
            profile_event(&profile, profile_format(&profile, "cpu-clock"), UNIT_NANOSECONDS);
        origin.tally = (struct tally){.weight = side == BASE ? base_ns : head_ns};
        location_id unknown = profile_plain_location(&profile, &(struct function){0}, 0);
        collector_add(&collector, &origin, &unknown, 1);
        collector.input.blind_spots = BLIND_TO_STACKS;
        collector.input.pairing.id = 1;
        finish_run(&run_set, side, &collector);
    }
    struct comparison comparison;
    comparison_build(&comparison, &run_set, NULL, &options);
    enum outcome outcome = comparison.verdict.outcome;
    comparison_free(&comparison);
    run_set_free(&run_set);
    return outcome;
}

Test(verdict, the_jitter_of_starting_a_process_is_no_change)
{
    cr_assert_neq(outcome_of_timings(900000, 1300000), OUTCOME_REGRESSION);
    cr_assert_neq(outcome_of_timings(1300000, 900000), OUTCOME_IMPROVEMENT);
    cr_assert_eq(outcome_of_timings(900000000, 1300000000), OUTCOME_REGRESSION);
}
