/* A comparison as JSON. docs/json.md lists the keys. */
#include "render/diff/diff.h"

#include <stdlib.h>

#include "render/common/recording.h"
#include "render/diff/figures.h"
#include "render/diff/ranking.h"

static void write_figures(struct change change, double total, struct json *json)
{
    json_real(json, "before", change.before);
    json_real(json, "after", change.after);
    json_real(json, "change", growth(change));
    json_real(json, "low", growth(change) - change.noise);
    json_real(json, "high", growth(change) + change.noise);
    json_ratio(json, "percent_of_total", 100 * growth(change), total);
    json_ratio(json, "percent_of_itself", 100 * growth(change), change.before);
}

static void write_change(const struct comparison *c, const char *key, struct change change,
                         struct json *json)
{
    json_open(json, key, '{');
    write_figures(change, c->changes.whole.before, json);
    json_close(json, '}');
}

static void begin_function(const char *key, const struct row *row, enum status status,
                           struct json *json)
{
    json_open(json, key, '{');
    json_text(json, "function", row->function->name);
    json_text(json, "module", row->function->module);
    json_bool(json, "own", row->function->own);
    json_text(json, "status", status_name(status));
}

static void write_source(const struct source_lines *source, double total, struct json *json)
{
    json_text(json, "file", source->file);
    json_number_if(json, "line", source->line, source->line);
    json_open_list(json, "lines");
    for (size_t i = 0; i < source->grown.count; i++) {
        const struct line_change *line = &source->grown.items[i];
        json_open(json, NULL, '{');
        json_number_if(json, "line", line->lines[HEAD], line->lines[HEAD]);
        json_number_if(json, "base_line", line->lines[BASE], line->lines[BASE]);
        write_figures(line->change, total, json);
        json_close(json, '}');
    }
    json_close(json, ']');
}

static void write_touch(const struct finding *finding, struct json *json)
{
    struct touch touch = finding->touch;
    if (touch_is_known(touch))
        json_bool(json, "touched", touch.kind == TOUCH_ITSELF);
    else
        json_text(json, "touched", NULL);
    if (!touch.edit.path) {
        json_text(json, "edit", NULL);
        return;
    }
    json_open(json, "edit", '{');
    const struct shown_function *touched = touch.function ? touch.function : finding->row->function;
    json_text(json, "function", touch.kind == TOUCH_NONE ? NULL : touched->name);
    json_text(json, "file", touch.edit.path);
    json_number(json, "line", touch.edit.line);
    json_close(json, '}');
}

static void write_finding(const char *key, const struct finding *finding, double total,
                          struct json *json)
{
    const size_t most_portions = 20;
    begin_function(key, finding->row, finding->status, json);
    json_text(json, "measure", finding->row->by_total ? "total" : "charged");
    write_figures(finding->change, total, json);
    write_source(&finding->source, total, json);
    if (finding->touch.kind != TOUCH_NOT_ASKED)
        write_touch(finding, json);
    json_open_list(json, "path");
    /* The nearest callers say more than the root does. */
    for (size_t i = json_omit_excess(json, finding->path.count); i < finding->path.count; i++)
        json_text(json, NULL, finding->path.items[i]->name);
    json_close(json, ']');
    json_open_list(json, "spent_in");
    for (size_t i = 0; i < finding->portions.count && i < most_portions; i++) {
        const struct portion *portion = &finding->portions.items[i];
        json_open(json, NULL, '{');
        json_text(json, "name", portion->function ? portion->function->name : NULL);
        json_real(json, "before", portion->before);
        json_real(json, "after", portion->after);
        json_close(json, '}');
    }
    json_close(json, ']');
    json_close(json, '}');
}

static void write_findings(const struct comparison *c, struct json *json)
{
    static const char *const keys[FINDING_KINDS] = {"regressions", "doubtful", "unsettled",
                                                    "accepted", "improvements"};
    for (enum finding_kind kind = 0; kind < FINDING_KINDS; kind++) {
        json_open_list(json, keys[kind]);
        for (size_t i = 0; i < c->findings[kind].count; i++)
            write_finding(NULL, &c->findings[kind].items[i], c->changes.whole.before, json);
        json_close(json, ']');
    }
    if (c->wait.row)
        write_finding("waiting", &c->wait, c->resources[RESOURCE_WALL].change.before, json);
    else
        json_text(json, "waiting", NULL);
}

static void write_functions(const struct comparison *c, struct json *json)
{
    struct rows rows = rank_rows(&c->blame, RANK_BY_CHANGE, true);
    json_open_list(json, "functions");
    for (size_t i = 0; i < rows.count; i++) {
        const struct row *row = rows.items[i];
        begin_function(NULL, row, row->status, json);
        json_text(json, "partner", row->partner ? row->partner->function->name : NULL);
        json_text(json, "cause", row->cause ? row->cause->function->name : NULL);
        write_change(c, "self", row->tested->self, json);
        write_change(c, "total", row->tested->total, json);
        write_change(c, "charged", row->tested->charged, json);
        json_close(json, '}');
    }
    json_close(json, ']');
    free(rows.items);
}

static void write_side(const struct comparison *c, enum side side, struct json *json)
{
    json_open(json, side == BASE ? "base" : "head", '{');
    json_text(json, "label", c->labels[side]);
    json_open_list(json, "runs");
    for (size_t r = 0; r < c->table.count; r++) {
        const struct run *run = &c->table.runs[r];
        if (run->side != side)
            continue;
        json_open(json, NULL, '{');
        json_text(json, "path", run->input.path);
        json_real(json, "samples", run->total.samples);
        json_real(json, "weight", run->total.weight);
        json_real(json, "divisor", c->changes.noise_model.speeds.divisors[r]);
        json_close(json, '}');
    }
    json_close(json, ']');
    json_close(json, '}');
}

static void write_resources(const struct comparison *c, struct json *json)
{
    static const char *const keys[RESOURCES] = {"cpu", "wall", "memory", "cpu_alone",
                                                "wall_unqueued"};
    enum gate gates[RESOURCES] = {c->resources[RESOURCE_CPU].is_total ? c->verdict.gates.total
                                                                      : GATE_PASSED,
                                  c->verdict.gates.wall, c->verdict.gates.memory};
    json_open(json, "measures", '{');
    for (enum resource resource = 0; resource < RESOURCES; resource++) {
        const struct resource_change *known = &c->resources[resource];
        if (!known->runs) {
            json_text(json, keys[resource], NULL);
            continue;
        }
        json_open(json, keys[resource], '{');
        write_figures(known->change, known->change.before, json);
        json_number(json, "runs", known->runs);
        json_bool(json, "failed", gates[resource] == GATE_FAILED);
        json_close(json, '}');
    }
    json_close(json, '}');
}

static void write_method(const struct comparison *c, struct json *json)
{
    static const char *const pairings[] = {NULL, "in_turn", "together"};
    const char *scaling = run_table_needs_scaling(&c->table) ? "functions" : "none";
    json_text(json, "event", c->table.view.event.name);
    json_text(json, "unit", unit_name(c->table.view.unit));
    json_real(json, "threshold", c->changes.options->threshold);
    json_text(json, "pairing", pairings[c->table.experiment]);
    json_text(json, "scaling", c->changes.options->shares ? "shares" : scaling);
    json_bool(json, "noise_known", c->table.count > SIDES);
    json_bool(json, "totals_only", c->table.totals_only);
    json_bool(json, "per_work", c->table.work > 0);
    json_ratio(json, "work", c->table.work, c->table.work > 0);
}

void diff_write_json(const struct comparison *comparison, const struct checks *checks,
                     const struct notes *notes, struct json *json)
{
    const struct comparison *c = comparison;
    recording_json(c->table.profile, notes, json);
    json_text(json, "verdict", outcome_name(c->verdict.outcome));
    json_text(json, "reason", c->verdict.reason);
    json_real(json, "detectable_percent", diff_percent(c, c->verdict.detectable));
    json_number_if(json, "runs_needed", c->verdict.pairs_needed, c->verdict.pairs_needed);
    json_bool(json, "settled", c->stopping.is_settled);
    json_bool(json, "may_be_fixed_time", c->verdict.may_be_fixed_time);
    write_method(c, json);
    write_side(c, BASE, json);
    write_side(c, HEAD, json);
    write_change(c, "total", c->changes.whole, json);
    write_resources(c, json);
    json_open(json, "alike", '{');
    json_real(json, "percent", 100 * (c->changes.noise_model.speeds.alike - 1));
    json_bool(json, "significant", changes_are_alike(&c->changes));
    json_bool(json, "failed",
              c->verdict.gates.total == GATE_FAILED && !c->findings[FINDING_REGRESSION].count);
    json_close(json, '}');
    write_findings(c, json);
    checks_json(checks, json);
    write_functions(c, json);
}
