/* The JSON of `flamefold top` and `flamefold report`. docs/json.md lists the keys. */
#include "render/top/top.h"

#include "render/common/figures.h"
#include "render/common/recording.h"
#include "render/report/kernel_json.h"

static void write_tally(struct json *json, const char *key, struct tally tally)
{
    json_open(json, key, '{');
    tally_json(json, tally);
    json_close(json, '}');
}

static void write_function(const struct function_total *row, struct json *json)
{
    json_open(json, NULL, '{');
    json_text(json, "name", row->function->name);
    json_text(json, "module", row->function->module);
    json_bool(json, "named", row->function->named);
    json_bool(json, "own", row->function->own);
    write_tally(json, "self", row->self);
    write_tally(json, "total", row->total);
    json_close(json, '}');
}

static void write_module(const struct module_total *row, struct json *json)
{
    json_open(json, NULL, '{');
    json_text(json, "name", row->name);
    write_tally(json, "self", row->self);
    write_tally(json, "total", row->total);
    json_close(json, '}');
}

static void write_thread(const struct thread_total *row, struct json *json)
{
    json_open(json, NULL, '{');
    json_text(json, "name", row->name);
    json_id(json, "pid", row->pid);
    json_id(json, "tid", row->tid);
    write_tally(json, "total", row->total);
    json_close(json, '}');
}

static void write_attribution(const struct attribution *attribution, size_t limit,
                              struct json *json)
{
    json_open(json, "own_code", '[');
    for (size_t i = 0; i < attribution->own.count && i < limit; i++) {
        json_open(json, NULL, '{');
        json_text(json, "name", attribution->own.items[i].function->name);
        write_tally(json, "charged", attribution->own.items[i].tally);
        json_close(json, '}');
    }
    json_close(json, ']');
    json_open(json, "lines", '[');
    for (size_t i = 0; i < attribution->lines.count && i < limit; i++) {
        const struct line_total *row = &attribution->lines.items[i];
        json_open(json, NULL, '{');
        json_text(json, "file", row->file);
        json_number(json, "line", row->line);
        json_text(json, "function", row->function->name);
        write_tally(json, "self", row->self);
        json_close(json, '}');
    }
    json_close(json, ']');
}

void top_write_json(const struct view *view, const struct summary *summary,
                    const struct report *report, const struct notes *notes, size_t limit,
                    struct buffer *out)
{
    struct json json = {.out = out};
    json_open(&json, NULL, '{');
    recording_json(view->profile, notes, &json);
    json_text(&json, "event", view->event.name);
    json_text(&json, "unit", unit_name(view->unit));
    write_tally(&json, "total", view->total);
    write_tally(&json, "unnamed", summary->unnamed);
    write_tally(&json, "truncated", summary->truncated);
    json_open(&json, "functions", '[');
    for (size_t i = 0; i < summary->functions.count && i < limit; i++)
        write_function(&summary->functions.items[i], &json);
    json_close(&json, ']');
    json_open(&json, "modules", '[');
    for (size_t i = 0; i < summary->modules.count && i < limit; i++)
        write_module(&summary->modules.items[i], &json);
    json_close(&json, ']');
    json_open(&json, "threads", '[');
    for (size_t i = 0; i < summary->threads.count && i < limit; i++)
        write_thread(&summary->threads.items[i], &json);
    json_close(&json, ']');
    if (report) {
        write_attribution(&report->attribution, limit, &json);
        kernel_write_json(&report->usage, &view->profile->activity, limit, &json);
        checks_json(&report->checks, &json);
    }
    json_close(&json, '}');
}
