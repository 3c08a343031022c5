/* A suite as JSON. docs/json.md lists the keys. */
#include "render/commits/suite.h"

#include "render/commits/suite_words.h"
#include "render/common/recording.h"
#include "render/diff/diff.h"
#include "render/diff/figures.h"

static void write_side(const struct suite *suite, enum side side, struct json *json)
{
    json_open(json, side == BASE ? "base" : "head", '{');
    json_text(json, "commit", suite->commits[side]);
    json_text(json, "label", suite->labels[side]);
    json_bool(json, "uncommitted", side == HEAD && suite->edits[0]);
    json_close(json, '}');
}

/* The lists are there so that a script can go through every benchmark's findings. */
static void write_uncompared(const struct benchmark *benchmark, struct json *json)
{
    static const char *const lists[] = {"regressions",  "doubtful", "unsettled", "accepted",
                                        "improvements", "checks",   "functions"};
    json_text(json, "verdict", benchmark_verdict_name(benchmark));
    json_text(json, "reason", benchmark->reason);
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        json_open(json, lists[i], '[');
        json_close(json, ']');
    }
    if (!benchmark->head.runs)
        return;
    json_open(json, "alone", '{');
    json_number(json, "cpu_ns", benchmark->head.cpu_ns);
    json_number(json, "wall_ns", benchmark->head.wall_ns);
    json_number(json, "peak_rss_bytes", benchmark->head.peak_rss_bytes);
    json_close(json, '}');
}

void suite_write_json(const struct suite *suite, struct json *json)
{
    json_number(json, "schema", JSON_SCHEMA);
    json_text(json, "verdict", outcome_name(suite_outcome(suite)));
    write_side(suite, BASE, json);
    write_side(suite, HEAD, json);
    notes_json(&suite->notes, json);
    /* Each has a verdict that a script may gate on, so no limit cuts this list. */
    json_open(json, "benchmarks", '[');
    for (size_t i = 0; i < suite->benchmarks.count; i++) {
        const struct benchmark *benchmark = &suite->benchmarks.items[i];
        if (benchmark->state == BENCHMARK_LEFT_OUT)
            continue;
        json_open(json, NULL, '{');
        json_text(json, "name", benchmark->name);
        if (benchmark->comparison)
            diff_write_json(benchmark->comparison, benchmark->checks, benchmark->notes, json);
        else
            write_uncompared(benchmark, json);
        json_close(json, '}');
    }
    json_close(json, ']');
}
