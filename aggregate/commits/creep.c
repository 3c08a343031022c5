#include "aggregate/commits/creep.h"

#include <math.h>
#include <stdlib.h>

#include "aggregate/statistics/statistics.h"

enum { FEWEST_CHANGES = 3 };
static const double CHANCE = 0.01;

/* The points of one chain that are no step, and have not been put into a creep yet. */
struct candidates {
    size_t *items;
    size_t count, capacity;
};

struct window {
    size_t first, count;
    struct estimate sum; /* Of the logarithms of the ratios, times 100. */
    double score;        /* The sum, in standard errors. */
};

static const struct point *point_at(const struct track *track, const struct candidates *candidates,
                                    size_t index)
{
    return &track->points.items[candidates->items[index]];
}

static double percent_of(struct window window)
{
    return 100 * expm1(window.sum.percent / 100);
}

/* A scan: of all runs of candidates in a row, the one whose sum stands out most. */
static struct window best_window(const struct track *track, const struct candidates *candidates)
{
    struct window best = {0};
    for (size_t first = 0; first < candidates->count; first++) {
        struct window window = {.first = first};
        for (size_t i = first; i < candidates->count && candidates->items[i] != NO_POINT; i++) {
            const struct point *point = point_at(track, candidates, i);
            window.count++;
            window.sum.percent += 100 * log1p(point->change.percent / 100);
            window.sum.variance += point->change.variance;
            window.score = window.sum.percent / sqrt(window.sum.variance);
            if (window.count >= FEWEST_CHANGES && window.score > best.score &&
                percent_of(window) >= point->measurement->threshold)
                best = window;
        }
    }
    return best;
}

static double grown_in(const struct track *track, const struct candidates *candidates,
                       struct window window, const char *function)
{
    double sum = 0;
    for (size_t i = window.first; i < window.first + window.count; i++)
        sum += track_growth(track, function, point_at(track, candidates, i)->previous,
                            candidates->items[i])
                   .percent;
    return sum;
}

static const char *blamed_for(const struct track *track, const struct candidates *candidates,
                              struct window window)
{
    const struct measurement *last =
        point_at(track, candidates, window.first + window.count - 1)->measurement;
    const char *blamed = NULL;
    double most = grown_in(track, candidates, window, NULL) / 2;
    for (size_t i = 0; i < last->function_count; i++) {
        double grown = grown_in(track, candidates, window, last->functions[i].name);
        if (grown > most) {
            most = grown;
            blamed = last->functions[i].name;
        }
    }
    return blamed;
}

static void take_creep(struct track *track, struct candidates *candidates, struct window window)
{
    double percent = percent_of(window);
    struct creep creep = {.from = point_at(track, candidates, window.first)->previous,
                          .to = candidates->items[window.first + window.count - 1],
                          .changes = window.count,
                          .sum = {percent, window.sum.variance * pow(1 + percent / 100, 2)},
                          .function = blamed_for(track, candidates, window)};
    ARRAY_PUSH(track->creeps, creep);
    for (size_t i = window.first; i < window.first + window.count; i++)
        candidates->items[i] = NO_POINT;
}

static int compare_creeps(const void *a, const void *b)
{
    return COMPARE(((const struct creep *)a)->to, ((const struct creep *)b)->to);
}

/* The chance is shared equally among all the windows that the scan could choose (Bonferroni). A
 * variance is itself an estimate, so the critical value is Student's, with few degrees of freedom
 * for each change. */
void creep_find(struct track *track, size_t tracks)
{
    const double freedom_of_a_change = 4;
    double points = (double)track->points.count,
           chance = CHANCE / (double)tracks / (points * (points - 1) / 2);
    for (size_t origin = 0; origin < track->points.count; origin++) {
        struct candidates candidates = {0};
        for (size_t i = origin + 1;
             !track->points.items[origin].measurement && i < track->points.count; i++)
            if (track->points.items[i].origin == origin && !track->points.items[i].step.exists)
                ARRAY_PUSH(candidates, i);
        struct window window;
        while ((window = best_window(track, &candidates)).count &&
               student_tail(window.score, freedom_of_a_change * (double)window.count) < chance)
            take_creep(track, &candidates, window);
        free(candidates.items);
    }
    ARRAY_SORT(track->creeps, compare_creeps);
}
