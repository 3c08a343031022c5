/* The JSON of `flamefold top` and `flamefold report`. docs/json.md lists the keys. */
#include "render/top/top.h"

#include "render/common/recording.h"
#include "render/report/kernel_json.h"

static void write_function(const struct function_total *row, struct json *json)
{
    json_open(json, NULL, '{');
    json_text(json, "name", row->function->name);
    json_text(json, "module", row->function->module);
    json_bool(json, "named", row->function->named);
    json_bool(json, "own", row->function->own);
    tally_json_at(json, "self", row->self);
    tally_json_at(json, "total", row->total);
    json_close(json, '}');
}

static void write_module(const struct module_total *row, struct json *json)
{
    json_open(json, NULL, '{');
    json_text(json, "name", row->name);
    tally_json_at(json, "self", row->self);
    tally_json_at(json, "total", row->total);
    json_close(json, '}');
}

static void write_thread(const struct thread_total *row, struct json *json)
{
    json_open(json, NULL, '{');
    json_text(json, "name", row->name);
    json_id(json, "pid", row->pid);
    json_id(json, "tid", row->tid);
    tally_json_at(json, "total", row->total);
    json_close(json, '}');
}

static void write_attribution(const struct attribution *attribution, struct json *json)
{
    json_open_list(json, "own_code");
    for (size_t i = 0; i < attribution->own.count; i++) {
        json_open(json, NULL, '{');
        json_text(json, "name", attribution->own.items[i].function->name);
        tally_json_at(json, "charged", attribution->own.items[i].tally);
        json_close(json, '}');
    }
    json_close(json, ']');
    json_open_list(json, "lines");
    for (size_t i = 0; i < attribution->lines.count; i++) {
        const struct line_total *row = &attribution->lines.items[i];
        json_open(json, NULL, '{');
        json_text(json, "file", row->file);
        json_number(json, "line", row->line);
        json_text(json, "function", row->function->name);
        tally_json_at(json, "self", row->self);
        json_close(json, '}');
    }
    json_close(json, ']');
}

static const char *name_of(const struct shown_function *function)
{
    return function ? function->name : NULL;
}

static void write_hot_spots(const struct hot_spots *spots, struct json *json)
{
    static const char *const kinds[] = {[HOT_OWN] = "own",
                                        [HOT_UNDER] = "under",
                                        [HOT_IN] = "in",
                                        [HOT_CHORE] = "runtime",
                                        [HOT_WAITING] = "waiting"};
    static const char *const chores[CHORES] = {NULL, "garbage_collection", "compilation"};
    json_open_list(json, "hot_spots");
    for (const struct hot_spot *spot = spots->items; spot && spot < spots->items + spots->count;
         spot++) {
        json_open(json, NULL, '{');
        json_text(json, "kind", kinds[spot->kind]);
        json_text(json, "function", name_of(spot->function));
        json_text(json, "callee", name_of(spot->part.callee));
        json_text(json, "caller", name_of(spot->caller));
        json_text(json, "thread", name_of(spot->thread));
        json_text(json, "work", chores[spot->chore ? spot->chore : spot->part.chore]);
        tally_json_at(json, "total", spot->tally);
        json_close(json, '}');
    }
    json_close(json, ']');
}

static void write_stretches(const struct timeline *timeline, const struct episode *episode,
                            struct json *json)
{
    for (size_t i = 0; i < episode->stretches.count; i++) {
        struct stretch stretch = episode->stretches.items[i];
        json_open(json, NULL, '{');
        if (episode->function) {
            json_text(json, "kind", episode->kind == EPISODE_PHASE ? "phase" : "burst");
            json_text(json, "function", episode->function->name);
            json_bool(json, "self", episode->is_self);
            json_ratio(json, "percent", 100 * (double)stretch.held.weight,
                       (double)stretch.all.weight);
        }
        json_text(json, "thread", episode->thread);
        json_number(json, "from_ns", stretch.from * timeline->bucket_ns);
        json_number(json, "to_ns", stretch.to * timeline->bucket_ns);
        json_close(json, '}');
    }
}

static void write_timeline(const struct timeline *timeline, struct json *json)
{
    json_open(json, "timeline", '{');
    json_number_if(json, "bucket_ns", timeline->bucket_ns, timeline->bucket_ns);
    for (int of_stalls = 0; of_stalls <= 1; of_stalls++) {
        json_open_list(json, of_stalls ? "stalls" : "bursts");
        for (size_t i = 0; i < timeline->episodes.count; i++)
            if ((timeline->episodes.items[i].kind == EPISODE_STALL) == of_stalls)
                write_stretches(timeline, &timeline->episodes.items[i], json);
        json_close(json, ']');
    }
    json_close(json, '}');
}

void top_write_json(const struct view *view, const struct summary *summary,
                    const struct report *report, const struct notes *notes, struct json *json)
{
    recording_json(view->profile, notes, json);
    json_text(json, "event", view->event.name);
    json_text(json, "unit", unit_name(view->unit));
    tally_json_at(json, "total", view->total);
    tally_json_at(json, "unnamed", summary->unnamed);
    tally_json_at(json, "truncated", summary->truncated);
    json_open_list(json, "functions");
    for (size_t i = 0; i < summary->functions.count; i++)
        write_function(&summary->functions.items[i], json);
    json_close(json, ']');
    json_open_list(json, "modules");
    for (size_t i = 0; i < summary->modules.count; i++)
        write_module(&summary->modules.items[i], json);
    json_close(json, ']');
    json_open_list(json, "threads");
    for (size_t i = 0; i < summary->threads.count; i++)
        write_thread(&summary->threads.items[i], json);
    json_close(json, ']');
    if (report) {
        write_hot_spots(&report->hot_spots, json);
        write_timeline(&report->timeline, json);
        write_attribution(&report->attribution, json);
        kernel_write_json(&report->usage, &view->profile->activity, json);
        checks_json(&report->checks, json);
    }
}
