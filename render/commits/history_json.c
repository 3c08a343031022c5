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
    json_open(json, "functions", '[');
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

/* The track's next point, if it has a result for this commit. `*next` goes along with the commits.
 */
static const struct point *take_point(const struct track *track, size_t commit, size_t *next)
{
    if (*next == track->points.count || track->points.items[*next].commit != commit)
        return NULL;
    const struct point *point = &track->points.items[(*next)++];
    return point->measurement ? point : NULL;
}

static void begin_commit(const struct commit *commit, struct json *json)
{
    json_open(json, NULL, '{');
    json_text(json, "commit", commit->id);
    json_text(json, "date", commit->date);
    json_text(json, "subject", commit->subject);
    json_open(json, "benchmarks", '[');
}

static void write_commits(const struct history *history, struct json *json)
{
    size_t *next = alloc_zeroed(history->tracks.count, sizeof *next);
    json_open(json, "commits", '[');
    for (size_t commit = history->earliest; commit < history->count; commit++) {
        size_t results = 0;
        for (size_t i = 0; i < history->tracks.count; i++) {
            const struct point *point = take_point(&history->tracks.items[i], commit, &next[i]);
            if (point && !results++)
                begin_commit(&history->commits[commit], json);
            if (point)
                write_point(history, &history->tracks.items[i], point, json);
        }
        if (results) {
            json_close(json, ']');
            json_close(json, '}');
        }
    }
    json_close(json, ']');
    free(next);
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
        step_json(points[i].step, json);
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
    json_open(json, "unused", '[');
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

void history_write_json(const struct history *history, struct buffer *out)
{
    struct json json = {.out = out};
    json_open(&json, NULL, '{');
    json_number(&json, "schema", JSON_SCHEMA);
    write_commits(history, &json);
    json_open(&json, "changes", '[');
    for (size_t i = 0; i < history->tracks.count; i++)
        write_steps(history, &history->tracks.items[i], &json);
    json_close(&json, ']');
    json_open(&json, "creep", '[');
    for (size_t i = 0; i < history->tracks.count; i++)
        write_creeps(history, &history->tracks.items[i], &json);
    json_close(&json, ']');
    json_open(&json, "gaps", '[');
    for (size_t i = 0; i < history->gaps.count; i++) {
        const struct gap *gap = &history->gaps.items[i];
        begin_stretch(history, gap->track, gap->from, gap->to, &json);
        json_close(&json, '}');
    }
    json_close(&json, ']');
    write_strays(history, &json);
    notes_json(&history->notes, &json);
    json_close(&json, '}');
}
