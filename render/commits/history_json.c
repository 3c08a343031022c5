/* A history as JSON. docs/json.md lists the keys. */
#include "render/commits/history.h"

#include <stdlib.h>

#include "render/commits/steps.h"
#include "render/common/recording.h"
#include "render/diff/figures.h"

static void write_estimate(struct estimate estimate, struct json *json)
{
    json_real(json, "percent", estimate.percent);
    json_real(json, "margin", estimate_margin(estimate));
}

static void write_levels(const struct history *history, const struct track *track,
                         const struct point *point, struct json *json)
{
    json_open(json, "level", '{');
    json_text(json, "since", history->commits[track->points.items[point->origin].commit].id);
    write_estimate(point->levels[0], json);
    json_open_list(json, "functions");
    for (size_t series = 1; series < track->series; series++) {
        json_open(json, NULL, '{');
        json_text(json, "function", track->functions[series]);
        write_estimate(point->levels[series], json);
        json_close(json, '}');
    }
    json_close(json, ']');
    json_close(json, '}');
}

static void write_point(const struct history *history, const struct track *track,
                        const struct point *point, struct json *json)
{
    const struct measurement *measurement = point->measurement;
    json_open(json, NULL, '{');
    json_text(json, "name", track->benchmark);
    json_text(json, "base", measurement->commits[BASE]);
    json_text(json, "verdict", outcome_name(measurement->outcome));
    json_number(json, "pairs", measurement->pairs);
    write_estimate(point->change, json);
    json_text(json, "function", point->step.exists ? point->step.function : NULL);
    write_levels(history, track, point, json);
    json_open(json, "measures", '{');
    for (enum measure measure = 0; measure < MEASURES; measure++) {
        json_open(json, measure_name(measure), '{');
        json_real(json, "before", measurement->measures[measure].before);
        json_real(json, "after", measurement->measures[measure].after);
        json_real(json, "noise", measurement->measures[measure].noise);
        json_close(json, '}');
    }
    json_close(json, '}');
    json_close(json, '}');
}

/* A point that has a measurement. */
struct result {
    const struct track *track;
    const struct point *point;
};

struct results {
    struct result *items;
    size_t count, capacity;
};

static int compare_results(const void *left, const void *right)
{
    const struct result *a = left, *b = right;
    int order = COMPARE(a->point->commit, b->point->commit);
    return order ? order : COMPARE(a->track, b->track);
}

/* By commit, and then by benchmark. */
static struct results sorted_results(const struct history *history)
{
    struct results results = {0};
    for (size_t i = 0; i < history->tracks.count; i++) {
        const struct track *track = &history->tracks.items[i];
        for (size_t j = 0; j < track->points.count; j++)
            if (track->points.items[j].measurement)
                ARRAY_PUSH(results, (struct result){track, &track->points.items[j]});
    }
    ARRAY_SORT(results, compare_results);
    return results;
}

/* The index of the first result of a later commit than that of `first`. */
static size_t end_of_commit(const struct results *results, size_t first)
{
    size_t end = first;
    while (end < results->count &&
           results->items[end].point->commit == results->items[first].point->commit)
        end++;
    return end;
}

static void write_commit(const struct history *history, const struct result *results, size_t count,
                         struct json *json)
{
    const struct commit *commit = &history->commits[results->point->commit];
    json_open(json, NULL, '{');
    json_text(json, "commit", commit->id);
    json_text(json, "date", commit->date);
    json_text(json, "subject", commit->subject);
    json_open_list(json, "benchmarks");
    for (size_t i = 0; i < count; i++)
        write_point(history, results[i].track, results[i].point, json);
    json_close(json, ']');
    json_close(json, '}');
}

/* A limit keeps the latest. */
static void write_commits(const struct history *history, struct json *json)
{
    struct results results = sorted_results(history);
    size_t commits = 0, first = 0;
    for (size_t i = 0; i < results.count; i = end_of_commit(&results, i))
        commits++;
    json_open_list(json, "commits");
    for (size_t excess = json_omit_excess(json, commits); excess > 0; excess--)
        first = end_of_commit(&results, first);
    for (size_t end; first < results.count; first = end) {
        end = end_of_commit(&results, first);
        write_commit(history, &results.items[first], end - first, json);
    }
    json_close(json, ']');
    free(results.items);
}

static void begin_stretch(const struct history *history, const struct track *track, size_t from,
                          size_t to, struct json *json)
{
    json_open(json, NULL, '{');
    commits_json(history->commits, from, to, json);
    json_text(json, "benchmark", track->benchmark);
}

static void write_steps(const struct history *history, const struct track *track, struct json *json)
{
    const struct point *points = track->points.items;
    for (size_t i = 0; i < track->points.count; i++) {
        if (!points[i].step.exists)
            continue;
        begin_stretch(history, track, points[points[i].previous].commit, points[i].commit, json);
        step_json(shown_step_at(&points[i]), json);
        json_close(json, '}');
    }
}

static void write_creeps(const struct history *history, const struct track *track,
                         struct json *json)
{
    const struct point *points = track->points.items;
    for (size_t i = 0; i < track->creeps.count; i++) {
        const struct creep *creep = &track->creeps.items[i];
        begin_stretch(history, track, points[creep->from].commit, points[creep->to].commit, json);
        json_text(json, "function", creep->function);
        write_estimate(creep->sum, json);
        json_close(json, '}');
    }
}

static void write_strays(const struct history *history, struct json *json)
{
    static const char *const reasons[] = {"rewritten", "base_elsewhere", "head_elsewhere"};
    json_open_list(json, "unused");
    for (size_t i = 0; i < history->strays.count; i++) {
        const struct stray *stray = &history->strays.items[i];
        json_open(json, NULL, '{');
        json_text(json, "commit", stray->kept->commit);
        json_text(json, "base", stray->kept->measurement.commits[BASE]);
        json_text(json, "head", stray->kept->measurement.commits[HEAD]);
        json_text(json, "reason", reasons[stray->kind]);
        json_close(json, '}');
    }
    json_close(json, ']');
}

void history_write_json(const struct history *history, struct json *json)
{
    json_number(json, "schema", JSON_SCHEMA);
    write_commits(history, json);
    json_open_list(json, "changes");
    for (size_t i = 0; i < history->tracks.count; i++)
        write_steps(history, &history->tracks.items[i], json);
    json_close(json, ']');
    json_open_list(json, "creep");
    for (size_t i = 0; i < history->tracks.count; i++)
        write_creeps(history, &history->tracks.items[i], json);
    json_close(json, ']');
    json_open_list(json, "gaps");
    for (size_t i = 0; i < history->gaps.count; i++) {
        const struct gap *gap = &history->gaps.items[i];
        begin_stretch(history, gap->track, gap->from, gap->to, json);
        json_close(json, '}');
    }
    json_close(json, ']');
    write_strays(history, json);
    notes_json(&history->notes, json);
}
