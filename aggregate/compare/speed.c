#include "aggregate/compare/speed.h"

#include <math.h>
#include <stdlib.h>

#include "aggregate/statistics/statistics.h"

enum { FEWEST_ANCHORS = 5, SAMPLES_OF_AN_ANCHOR = 10 };

/* How far a function's ratio strays from the others', apart from sampling. It keeps the largest
 * functions from deciding the scale alone. */
static const double USUAL_STRAY = 0.04;

struct finder {
    const struct run_set *run_set;
    const struct series_table *charged;
    struct speeds speeds;
    struct observation *ratios; /* By anchor, as logarithms. */
};

/* The mean over a side's runs, with the weights divided as they are so far. */
static struct amount side_mean(const struct finder *finder, uint32_t key, enum side side)
{
    const struct amount *series = series_at(finder->charged, key);
    double count = (double)finder->run_set->run_counts[side];
    struct amount mean = {0};
    for (size_t r = 0; r < finder->run_set->runs.count; r++) {
        if (finder->run_set->runs.items[r].side == side) {
            mean.weight += series[r].weight / finder->speeds.divisors[r] / count;
            mean.samples += series[r].samples / count;
        }
    }
    return mean;
}

static double side_total(const struct run_set *run_set, enum side side)
{
    double sum = 0;
    for (size_t r = 0; r < run_set->runs.count; r++)
        sum += run_set->runs.items[r].side == side ? run_set->runs.items[r].total.weight : 0;
    return sum / (double)run_set->run_counts[side];
}

/* A runtime's own threads, such as a collector's, keep no steady pace with the program. */
static void prefer_own_anchors(struct finder *finder)
{
    struct speeds *speeds = &finder->speeds;
    const struct shown_function *const *functions =
        (const struct shown_function *const *)finder->run_set->view.frames.functions.items;
    size_t own = 0;
    for (size_t i = 0; i < speeds->anchors.count; i++)
        own += functions[speeds->anchors.items[i]]->own;
    if (own < FEWEST_ANCHORS)
        return;
    own = 0;
    for (size_t i = 0; i < speeds->anchors.count; i++)
        if (functions[speeds->anchors.items[i]]->own)
            speeds->anchors.items[own++] = speeds->anchors.items[i];
    speeds->anchors.count = own;
}

static enum scaling choose_anchors(struct finder *finder)
{
    double totals[SIDES] = {side_total(finder->run_set, BASE), side_total(finder->run_set, HEAD)};
    bool dominated = false;
    for (uint32_t key = 0; key < finder->charged->keys; key++) {
        struct amount before = side_mean(finder, key, BASE), after = side_mean(finder, key, HEAD);
        dominated |= before.weight > totals[BASE] / 2 && after.weight > totals[HEAD] / 3;
        if (fmin(before.samples, after.samples) >= SAMPLES_OF_AN_ANCHOR &&
            fmin(before.weight, after.weight) > 0)
            ARRAY_PUSH(finder->speeds.anchors, key);
    }
    prefer_own_anchors(finder);
    return dominated                                       ? UNSCALED_DOMINATED
           : finder->speeds.anchors.count < FEWEST_ANCHORS ? UNSCALED_FEW
                                                           : SCALED;
}

static struct observation ratio_of(struct amount before, struct amount after)
{
    return (struct observation){log(after.weight / before.weight),
                                1 / before.samples + 1 / after.samples + USUAL_STRAY * USUAL_STRAY};
}

/* Brings each run to the mean of its own side, where no function has changed. */
static void align_runs(struct finder *finder)
{
    const struct run_set *run_set = finder->run_set;
    size_t anchors = finder->speeds.anchors.count;
    struct amount(*means)[SIDES] = alloc_zeroed(anchors, sizeof *means);
    for (size_t i = 0; i < anchors; i++)
        for (enum side side = BASE; side < SIDES; side++)
            means[i][side] = side_mean(finder, finder->speeds.anchors.items[i], side);
    for (size_t r = 0; r < run_set->runs.count; r++) {
        size_t count = 0;
        for (size_t i = 0; i < anchors; i++) {
            struct amount amount = series_at(finder->charged, finder->speeds.anchors.items[i])[r];
            if (amount.weight > 0 && amount.samples > 0)
                finder->ratios[count++] = ratio_of(means[i][run_set->runs.items[r].side], amount);
        }
        finder->speeds.divisors[r] = exp(robust_mean(finder->ratios, count));
    }
    free(means);
}

static void compare_sides(struct finder *finder)
{
    for (size_t i = 0; i < finder->speeds.anchors.count; i++) {
        struct amount sides[SIDES];
        for (enum side side = BASE; side < SIDES; side++) {
            sides[side] = side_mean(finder, finder->speeds.anchors.items[i], side);
            sides[side].samples *= (double)finder->run_set->run_counts[side];
        }
        finder->ratios[i] = ratio_of(sides[BASE], sides[HEAD]);
    }
}

/* Whether several functions kept their weight while the rest moved. A machine would have moved them
 * all, so scaling would blame the wrong ones, or none. */
static bool some_stood_still(const struct finder *finder, double shift)
{
    const struct speeds *speeds = &finder->speeds;
    size_t still = 0;
    double weight = 0;
    for (size_t i = 0; i < speeds->anchors.count; i++) {
        struct observation ratio = finder->ratios[i];
        if (fabs(ratio.value) < fabs(shift) / 3 &&
            fabs(ratio.value - shift) > 2.5 * sqrt(ratio.variance)) {
            still++;
            weight += side_mean(finder, speeds->anchors.items[i], BASE).weight;
        }
    }
    /* Where the rest got slower, one large function is proof enough. */
    return (still >= 2 && still >= speeds->anchors.count / 8) ||
           (shift > 0 && weight >= side_total(finder->run_set, BASE) / 10);
}

/* The ratio that even the anchor that moved least has reached. */
static double least_ratio(const struct finder *finder, double overall)
{
    double least = log(overall);
    for (size_t i = 0; i < finder->speeds.anchors.count; i++) {
        double value = finder->ratios[i].value;
        least = value * least <= 0 ? 0 : fabs(value) < fabs(least) ? value : least;
    }
    return exp(least);
}

static void set_divisors(struct finder *finder, double total)
{
    for (size_t r = 0; r < finder->run_set->runs.count; r++) {
        double weight = finder->run_set->runs.items[r].total.weight;
        finder->speeds.divisors[r] = total > 0 && weight > 0 ? weight / total : 1;
    }
}

struct speeds speeds_find(const struct run_set *run_set, const struct series_table *charged,
                          bool shares)
{
    struct finder finder = {
        run_set,
        charged,
        {.divisors = alloc_zeroed(run_set->runs.count, sizeof(double)), .alike = 1},
        NULL};
    struct speeds *speeds = &finder.speeds;
    double before = side_total(run_set, BASE), after = side_total(run_set, HEAD);
    set_divisors(&finder, 0);
    speeds->scaling = choose_anchors(&finder);
    if (shares) {
        speeds->scaling = SCALED_TO_SHARES;
        set_divisors(&finder, before);
        return *speeds;
    }
    finder.ratios = alloc_zeroed(speeds->anchors.count, sizeof *finder.ratios);
    if (speeds->scaling == SCALED)
        align_runs(&finder);
    compare_sides(&finder);
    double shift = robust_mean(finder.ratios, speeds->anchors.count);
    if (speeds->scaling == SCALED && some_stood_still(&finder, shift))
        speeds->scaling = UNSCALED_SPLIT;
    if (speeds->scaling == SCALED) {
        speeds->alike = exp(shift);
        for (size_t r = 0; r < run_set->runs.count; r++)
            speeds->divisors[r] *= run_set->runs.items[r].side == HEAD ? speeds->alike : 1;
    } else {
        speeds->alike = before > 0 && after > 0 ? least_ratio(&finder, after / before) : 1;
        set_divisors(&finder, 0);
    }
    free(finder.ratios);
    return *speeds;
}
