/* One function, as JSON. docs/json.md lists the keys. */
#include "render/show/show.h"

#include <stdlib.h>

#include "render/common/recording.h"

static void write_neighbours(const char *key, const struct neighbours *list, struct json *json)
{
    json_open_list(json, key);
    for (size_t i = 0; i < list->count; i++) {
        json_open(json, NULL, '{');
        json_text(json, "name", list->items[i].function->name);
        json_text(json, "module", list->items[i].function->module);
        tally_json_at(json, "total", list->items[i].total);
        json_close(json, '}');
    }
    json_close(json, ']');
}

static void write_lines(const struct portrait *portrait, struct source_text source,
                        struct json *json)
{
    struct line_weights lines =
        show_heaviest_lines(portrait, json_room(json, portrait->lines.count));
    json_open_list(json, "lines");
    json_omit_excess(json, portrait->lines.count);
    for (const struct line_weight *line = lines.items; line && line < lines.items + lines.count;
         line++) {
        json_open(json, NULL, '{');
        json_text(json, "file", line->file);
        json_number_if(json, "line", line->file, line->line);
        tally_json_at(json, "self", line->self);
        tally_json_at(json, "total", line->total);
        json_text(json, "source", source_text_at(source, line->file, line->line));
        json_close(json, '}');
    }
    json_close(json, ']');
    free(lines.items);
}

/* Cutting the list would drop the end of the run, so a limit makes the buckets wider instead. */
static void write_activity(const struct portrait *portrait, struct json *json)
{
    if (!portrait->bucket_ns) {
        json_text(json, "activity", NULL);
        return;
    }
    size_t count = portrait->activity.count,
           step = count ? (count - 1) / json_room(json, count) + 1 : 1;
    json_open(json, "activity", '{');
    json_number(json, "bucket_ns", portrait->bucket_ns * step);
    json_open(json, "weights", '[');
    for (size_t first = 0; first < count; first += step) {
        uint64_t weight = 0;
        for (size_t i = first; i < first + step && i < count; i++)
            weight += portrait->activity.items[i];
        json_number(json, NULL, weight);
    }
    json_close(json, ']');
    json_close(json, '}');
}

void show_write_json(const struct portrait *portrait, struct source_text source,
                     const struct notes *notes, struct json *json)
{
    const struct view *view = portrait->view;
    json_text(json, "name", portrait->function->name);
    json_text(json, "module", portrait->function->module);
    json_bool(json, "own", portrait->function->own);
    json_text(json, "event", view->event.name);
    json_text(json, "unit", unit_name(view->unit));
    tally_json_at(json, "self", portrait->self);
    tally_json_at(json, "total", portrait->total);
    tally_json_at(json, "profile_total", view->total);
    write_neighbours("callers", &portrait->callers, json);
    write_neighbours("callees", &portrait->callees, json);
    write_lines(portrait, source, json);
    write_activity(portrait, json);
    recording_json(view->profile, notes, json);
}
