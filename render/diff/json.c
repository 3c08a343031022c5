/* A comparison as JSON. docs/json.md lists the keys. */
#include "render/diff/diff.h"

#include <stdlib.h>

#include "render/common/figures.h"
#include "render/common/recording.h"

static void write_figures(const struct comparison *c, struct change change, struct json *json)
{
    json_real(json, "before", change.before);
    json_real(json, "after", change.after);
    json_real(json, "change", growth(change));
    json_real(json, "low", growth(change) - change.noise);
    json_real(json, "high", growth(change) + change.noise);
    json_ratio(json, "percent_of_total", 100 * growth(change), c->whole.before);
    json_ratio(json, "percent_of_itself", 100 * growth(change), change.before);
}

static void write_change(const struct comparison *c, const char *key, struct change change,
                         struct json *json)
{
    json_open(json, key, '{');
    write_figures(c, change, json);
    json_close(json, '}');
}

static void begin_function(const struct row *row, struct json *json)
{
    json_open(json, NULL, '{');
    json_text(json, "function", row->function->name);
    json_text(json, "module", row->function->module);
    json_bool(json, "own", row->function->own);
    json_text(json, "status", status_name(row->status));
}

static void write_path(const struct view *view, node_id node, struct json *json)
{
    struct text_list names = {0};
    for (; node; node = view->tree.nodes[node].parent)
        ARRAY_PUSH(names, view_function(view, node)->name);
    json_open(json, "path", '[');
    while (names.count)
        json_text(json, NULL, names.items[--names.count]);
    json_close(json, ']');
    free(names.items);
}

static void write_findings(const struct comparison *c, const char *key,
                           const struct findings *findings, struct json *json)
{
    const size_t most_portions = 20;
    json_open(json, key, '[');
    for (size_t i = 0; i < findings->count; i++) {
        const struct finding *finding = &findings->items[i];
        begin_function(finding->row, json);
        json_text(json, "measure", finding->row->by_total ? "total" : "charged");
        write_figures(c, finding->change, json);
        write_path(&c->run_set->view, finding->node, json);
        json_open(json, "spent_in", '[');
        for (size_t j = 0; j < finding->portions.count && j < most_portions; j++) {
            const struct portion *portion = &finding->portions.items[j];
            json_open(json, NULL, '{');
            json_text(json, "name", portion->function ? portion->function->name : NULL);
            json_real(json, "before", portion->before);
            json_real(json, "after", portion->after);
            json_close(json, '}');
        }
        json_close(json, ']');
        json_close(json, '}');
    }
    json_close(json, ']');
}

static void write_functions(const struct comparison *c, size_t limit, struct json *json)
{
    struct rows rows = comparison_rank(c, RANK_BY_CHANGE);
    json_open(json, "functions", '[');
    for (size_t i = 0; i < rows.count && i < limit; i++) {
        const struct row *row = rows.items[i];
        begin_function(row, json);
        json_text(json, "partner", row->partner ? row->partner->function->name : NULL);
        json_text(json, "cause", row->cause ? row->cause->function->name : NULL);
        write_change(c, "self", row->self, json);
        write_change(c, "total", row->total, json);
        write_change(c, "charged", row->charged, json);
        json_close(json, '}');
    }
    json_close(json, ']');
    free(rows.items);
}

static void write_side(const struct comparison *c, enum side side, struct json *json)
{
    json_open(json, side == BASE ? "base" : "head", '{');
    json_text(json, "label", c->run_set->labels[side]);
    json_open(json, "runs", '[');
    for (size_t r = 0; r < c->run_set->runs.count; r++) {
        const struct run *run = &c->run_set->runs.items[r];
        if (run->side != side)
            continue;
        json_open(json, NULL, '{');
        json_text(json, "path", run->input.path);
        json_real(json, "samples", run->total.samples);
        json_real(json, "weight", run->total.weight);
        json_real(json, "divisor", c->noise_model.speeds.divisors[r]);
        json_close(json, '}');
    }
    json_close(json, ']');
    json_close(json, '}');
}

static const char *scaling_name(enum scaling scaling)
{
    if (scaling == SCALED)
        return "functions";
    return scaling == SCALED_TO_SHARES ? "shares" : "none";
}

void diff_write_json(const struct comparison *comparison, const struct checks *checks,
                     const struct notes *notes, size_t limit, struct buffer *out)
{
    const struct comparison *c = comparison;
    enum scaling scaling = c->noise_model.speeds.scaling;
    struct json json = {.out = out};
    recording_begin_json(&c->run_set->profile, notes, &json);
    json_text(&json, "verdict", verdict_name(c->verdict));
    json_text(&json, "reason", c->reason);
    json_text(&json, "event", c->run_set->view.event.name);
    json_text(&json, "unit", unit_name(c->run_set->view.unit));
    json_real(&json, "threshold", c->options->threshold);
    json_text(&json, "scaling", scaling_name(scaling));
    json_bool(&json, "noise_known", noise_model_knows_noise(&c->noise_model));
    json_bool(&json, "totals_only", c->run_set->totals_only);
    json_bool(&json, "per_work", c->run_set->per_work);
    write_side(c, BASE, &json);
    write_side(c, HEAD, &json);
    write_change(c, "total", c->whole, &json);
    json_open(&json, "alike", '{');
    json_real(&json, "percent", 100 * (c->noise_model.speeds.alike - 1));
    json_bool(&json, "significant", c->slower_alike || c->faster_alike);
    json_bool(&json, "failed", c->total_fails);
    json_close(&json, '}');
    write_findings(c, "regressions", &c->regressions, &json);
    write_findings(c, "doubtful", &c->doubts, &json);
    write_findings(c, "improvements", &c->improvements, &json);
    checks_json(checks, &json);
    write_functions(c, limit, &json);
    json_close(&json, '}');
}
