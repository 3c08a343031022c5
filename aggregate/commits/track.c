#include "aggregate/commits/track.h"

#include <math.h>
#include <stdlib.h>

double estimate_margin(struct estimate estimate)
{
    return 1.96 * sqrt(estimate.variance);
}

/* By head; then the nearest base first; then the most precise. */
static int compare_links(const void *left, const void *right)
{
    const struct link *a = left, *b = right;
    if (a->head != b->head || a->base != b->base)
        return a->head != b->head ? COMPARE(a->head, b->head) : COMPARE(b->base, a->base);
    const struct measurement *first = a->measurement, *second = b->measurement;
    int order =
        COMPARE(measurement_percent(first, MEASURE_TOTAL, first->measures[MEASURE_TOTAL].error),
                measurement_percent(second, MEASURE_TOTAL, second->measures[MEASURE_TOTAL].error));
    return order ? order : COMPARE(first, second);
}

/* A commit is tied to the nearest base that is in a chain already. With none, its nearest base
 * starts one. Returns, by commit, the link that ties it, and marks those that are in a chain. */
static const struct link **choose_links(const struct link *links, size_t count, bool *is_chained)
{
    const struct link **chosen = alloc_zeroed(links[count - 1].head + 1, sizeof *chosen);
    for (size_t first = 0, end = 0; first < count; first = end) {
        const struct link *best = &links[first];
        for (; end < count && links[end].head == best->head; end++)
            if (!is_chained[best->base] && is_chained[links[end].base])
                best = &links[end];
        chosen[best->head] = best;
        is_chained[best->base] = is_chained[best->head] = true;
    }
    return chosen;
}

static void add_points(struct track *track, const struct link *links, size_t count)
{
    size_t commits = links[count - 1].head + 1;
    bool *is_chained = alloc_zeroed(commits, sizeof *is_chained);
    const struct link **chosen = choose_links(links, count, is_chained);
    size_t *point_of = alloc_zeroed(commits, sizeof *point_of),
           *latest = alloc_zeroed(2 * count, sizeof *latest); /* By origin. */
    track->points.capacity = 2 * count;
    track->points.items = alloc_zeroed(track->points.capacity, sizeof *track->points.items);
    for (size_t commit = 0; commit < commits; commit++) {
        if (!is_chained[commit])
            continue;
        size_t index = point_of[commit] = track->points.count;
        struct point point = {
            .commit = commit, .origin = index, .base = NO_POINT, .previous = NO_POINT};
        if (chosen[commit]) {
            point.measurement = chosen[commit]->measurement;
            point.base = point_of[chosen[commit]->base];
            point.origin = track->points.items[point.base].origin;
            point.previous = latest[point.origin];
        }
        latest[point.origin] = index;
        ARRAY_PUSH(track->points, point);
    }
    free(latest);
    free(point_of);
    free(chosen);
    free(is_chained);
}

struct ranked_function {
    const char *name; /* The key. */
    double score;
};

static int compare_functions(const void *left, const void *right)
{
    const struct ranked_function *a = *(const struct ranked_function *const *)left,
                                 *b = *(const struct ranked_function *const *)right;
    return a->score != b->score ? COMPARE(b->score, a->score) : strcmp(a->name, b->name);
}

/* Those blamed for the largest steps, and then those with the largest share at any time. */
static void choose_functions(struct track *track)
{
    const double above_any_share = 1000;
    struct registry texts = {0}, found = {0};
    for (size_t i = 0; i < track->points.count; i++) {
        const struct measurement *measurement = track->points.items[i].measurement;
        for (size_t j = 0; measurement && j < measurement->function_count; j++) {
            const struct measured_function *function = &measurement->functions[j];
            const char *blamed = measurement->step.function,
                       *key = registry_text(&texts, span_of(function->name));
            double score = measurement_percent(measurement, MEASURE_TOTAL, function->change.after);
            if (blamed && strcmp(blamed, function->name) == 0)
                score = above_any_share + fabs(measurement->step.percent);
            struct ranked_function *ranked =
                registry_intern(&found, &key, sizeof key, sizeof *ranked);
            ranked->score = fmax(ranked->score, score);
        }
    }
    struct ranked_function **sorted = alloc_copy(found.items, found.count * sizeof *sorted);
    sort_items(sorted, found.count, sizeof *sorted, compare_functions);
    for (track->series = 1; track->series < MOST_SERIES && track->series <= found.count &&
                            sorted[track->series - 1]->score >= 1;
         track->series++)
        track->functions[track->series] =
            registry_text(&track->texts, span_of(sorted[track->series - 1]->name));
    free(sorted);
    registry_free(&found);
    registry_free(&texts);
}

/* From a point's base to the point, as a percentage of the total at the origin. */
static struct estimate increment_of(const struct track *track, const char *function,
                                    const struct point *point)
{
    const struct measurement *measurement = point->measurement;
    const struct change *change = function ? measurement_function(measurement, function)
                                           : &measurement->measures[MEASURE_TOTAL];
    if (!change)
        return (struct estimate){0};
    double scale = 1 + track->points.items[point->base].levels[0].percent / 100;
    return (struct estimate){
        scale * measurement_percent(measurement, MEASURE_TOTAL, growth(*change)),
        pow(scale * measurement_percent(measurement, MEASURE_TOTAL, change->error), 2)};
}

/* A base is always an earlier point, so the later of the two steps back until they meet. */
struct estimate track_growth(const struct track *track, const char *function, size_t from,
                             size_t to)
{
    struct estimate sum = {0};
    while (from != to) {
        size_t *later = to > from ? &to : &from;
        struct estimate increment = increment_of(track, function, &track->points.items[*later]);
        sum.percent += later == &to ? increment.percent : -increment.percent;
        sum.variance += increment.variance;
        *later = track->points.items[*later].base;
    }
    return sum;
}

/* Where a point was compared with an earlier one than the previous, as with a fixed release, its
 * measurement holds older steps too. So its own is what the two points differ by. */
static struct step derive_step(const struct track *track, size_t index, double scale)
{
    const struct point *point = &track->points.items[index];
    struct change total = point->measurement->measures[MEASURE_TOTAL];
    double size = point->change.percent, margin = sqrt(point->change.variance) *
                                                  (total.error > 0 ? total.noise / total.error : 0);
    struct step step = {.percent = size, .margin = margin};
    step.exists = fabs(size) > margin && fabs(size) >= point->measurement->threshold;
    double largest_part = 0.5;
    for (size_t series = 1; step.exists && series < track->series; series++) {
        struct estimate grown =
            track_growth(track, track->functions[series], point->previous, index);
        if (grown.percent / scale / size > largest_part) {
            largest_part = grown.percent / scale / size;
            step.function = track->functions[series];
        }
    }
    return step;
}

static void measure_point(struct track *track, size_t index)
{
    struct point *point = &track->points.items[index];
    for (size_t series = 0; series < track->series; series++) {
        struct estimate base = track->points.items[point->base].levels[series],
                        increment = increment_of(track, track->functions[series], point);
        point->levels[series] =
            (struct estimate){base.percent + increment.percent, base.variance + increment.variance};
    }
    double scale = 1 + track->points.items[point->previous].levels[0].percent / 100;
    struct estimate grown = track_growth(track, NULL, point->previous, index);
    point->change = (struct estimate){grown.percent / scale, grown.variance / (scale * scale)};
    point->step = point->base == point->previous ? point->measurement->step
                                                 : derive_step(track, index, scale);
}

struct track track_build(struct link *links, size_t count)
{
    struct track track = {.benchmark = links->measurement->benchmark};
    sort_items(links, count, sizeof *links, compare_links);
    add_points(&track, links, count);
    choose_functions(&track);
    for (size_t i = 0; i < track.points.count; i++)
        if (track.points.items[i].measurement)
            measure_point(&track, i);
    return track;
}

void track_free(struct track *track)
{
    free(track->points.items);
    free(track->creeps.items);
    registry_free(&track->texts);
}
