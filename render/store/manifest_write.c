#include "render/store/manifest.h"

#include "render/common/json.h"
#include "render/store/manifest_layout.h"

static void write_options(const struct option_values *options, bool (*is_stored)(const char *),
                          struct json *json)
{
    json_open(json, "options", '[');
    for (size_t i = 0; i < options->count; i++) {
        if (!is_stored(options->items[i].name))
            continue;
        json_open(json, NULL, '{');
        json_text(json, "name", options->items[i].name);
        json_text(json, "value", options->items[i].value);
        json_close(json, '}');
    }
    json_close(json, ']');
}

static void write_source_file(const struct source_file *file, struct json *json)
{
    json_open(json, NULL, '{');
    json_text(json, "side", MANIFEST_SIDES[file->side]);
    json_text(json, "recorded", file->recorded);
    json_text(json, "path", file->path);
    json_bool(json, "generated", file->is_generated);
    json_bool(json, "linkable", file->is_linkable);
    json_number(json, "edited_line", file->edited_line);
    json_open(json, "touched", '[');
    for (size_t i = 0; i < file->touched.count; i++) {
        json_open(json, NULL, '{');
        json_number(json, "start_line", file->touched.items[i].start_line);
        json_number(json, "edited_line", file->touched.items[i].edited_line);
        json_close(json, '}');
    }
    json_close(json, ']');
    json_close(json, '}');
}

static void write_benchmark(const struct benchmark *benchmark, bool (*is_stored)(const char *),
                            struct json *json)
{
    json_open(json, NULL, '{');
    json_text(json, "name", benchmark->name);
    json_text(json, "state", MANIFEST_STATES[benchmark->state]);
    json_text(json, "reason", benchmark->reason);
    if (benchmark->head.runs) {
        json_open(json, "alone", '{');
        json_number(json, "cpu_ns", benchmark->head.cpu_ns);
        json_number(json, "wall_ns", benchmark->head.wall_ns);
        json_number(json, "peak_rss_bytes", benchmark->head.peak_rss_bytes);
        json_close(json, '}');
    }
    write_options(&benchmark->options, is_stored, json);
    json_open(json, "sources", '[');
    for (size_t i = 0; i < benchmark->sources.count; i++)
        write_source_file(&benchmark->sources.items[i], json);
    json_close(json, ']');
    json_close(json, '}');
}

static void write_notes(const struct notes *notes, struct json *json)
{
    json_open(json, "notes", '[');
    for (const struct note *note = notes->items; note && note < notes->items + notes->count;
         note++) {
        json_open(json, NULL, '{');
        json_bool(json, "warning", note->is_warning);
        json_text(json, "subject", note->subject);
        json_text(json, "text", note->text);
        json_text(json, "quote", note->quote);
        json_close(json, '}');
    }
    json_close(json, ']');
}

void manifest_write(const struct suite *suite, bool (*is_stored)(const char *option),
                    struct buffer *out)
{
    struct json json = {.out = out};
    json_open(&json, NULL, '{');
    json_number(&json, "version", MANIFEST_VERSION);
    for (enum side side = BASE; side < SIDES; side++) {
        json_open(&json, MANIFEST_SIDES[side], '{');
        json_text(&json, "commit", suite->commits[side]);
        json_text(&json, "label", suite->labels[side]);
        json_close(&json, '}');
    }
    json_text(&json, "edits", suite->edits);
    json_text(&json, "source_url", suite->source_url);
    write_options(&suite->options, is_stored, &json);
    write_notes(&suite->notes, &json);
    json_open(&json, "benchmarks", '[');
    for (size_t i = 0; i < suite->benchmarks.count; i++)
        write_benchmark(&suite->benchmarks.items[i], is_stored, &json);
    json_close(&json, ']');
    json_close(&json, '}');
}
