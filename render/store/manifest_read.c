#include "render/store/manifest.h"

#include "render/store/json_reader.h"
#include "render/store/manifest_layout.h"

static void read_options(struct json_reader *reader, yajl_val object, struct option_values *options)
{
    yajl_val item;
    while ((item = json_read_item(reader, object, "options", options->count))) {
        const char *name = json_read_text(reader, item, "name");
        ARRAY_PUSH(*options,
                   (struct option_value){name, json_read_optional_text(reader, item, "value")});
    }
}

static struct source_file read_source_file(struct json_reader *reader, yajl_val object)
{
    struct source_file file = {.side =
                                   json_read_choice(reader, object, "side", MANIFEST_SIDES, SIDES)};
    file.recorded = json_read_text(reader, object, "recorded");
    file.path = json_read_text(reader, object, "path");
    file.is_generated = json_read_bool(reader, object, "generated");
    file.is_linkable = json_read_bool(reader, object, "linkable");
    file.edited_line = (uint32_t)json_read_number(reader, object, "edited_line");
    yajl_val item;
    while ((item = json_read_item(reader, object, "touched", file.touched.count))) {
        uint32_t start = (uint32_t)json_read_number(reader, item, "start_line");
        ARRAY_PUSH(file.touched,
                   (struct touched_function){
                       start, (uint32_t)json_read_number(reader, item, "edited_line")});
    }
    return file;
}

static struct benchmark read_benchmark(struct json_reader *reader, yajl_val object)
{
    struct benchmark benchmark = {.name = json_read_text(reader, object, "name")};
    benchmark.state = json_read_choice(reader, object, "state", MANIFEST_STATES, BENCHMARK_STATES);
    benchmark.reason = json_read_optional_text(reader, object, "reason");
    if (json_has(object, "alone")) {
        yajl_val alone = json_read_object(reader, object, "alone");
        benchmark.head.runs = 1;
        benchmark.head.cpu_ns = json_read_number(reader, alone, "cpu_ns");
        benchmark.head.wall_ns = json_read_number(reader, alone, "wall_ns");
        benchmark.head.peak_rss_bytes = json_read_number(reader, alone, "peak_rss_bytes");
    }
    read_options(reader, object, &benchmark.options);
    yajl_val item;
    while ((item = json_read_item(reader, object, "sources", benchmark.sources.count))) {
        struct source_file file = read_source_file(reader, item);
        ARRAY_PUSH(benchmark.sources, file);
    }
    return benchmark;
}

/* Outputs take a note's text for our own, and do not escape it. */
static bool could_be_markup(const char *text)
{
    for (; *text; text++)
        if ((!is_word(*text) || *text == '_') && !strchr(" ,;:'-()", *text))
            return true;
    return false;
}

static struct note read_note(struct json_reader *reader, yajl_val object)
{
    struct note note = {.is_warning = json_read_bool(reader, object, "warning")};
    note.subject = json_read_optional_text(reader, object, "subject");
    note.text = json_read_text(reader, object, "text");
    note.quote = json_read_optional_text(reader, object, "quote");
    if (could_be_markup(note.text))
        return (struct note){note.subject, "a shard says", note.text, note.is_warning};
    return note;
}

bool manifest_read(struct span text, struct suite *suite, struct error *err)
{
    struct json_reader reader = {.texts = &suite->texts, .err = err};
    json_reader_open(&reader, text, MANIFEST_VERSION);
    yajl_val top = reader.top, item;
    for (enum side side = BASE; side < SIDES; side++) {
        item = json_read_object(&reader, top, MANIFEST_SIDES[side]);
        suite->commits[side] = json_read_text(&reader, item, "commit");
        suite->labels[side] = json_read_text(&reader, item, "label");
    }
    suite->edits = json_read_text(&reader, top, "edits");
    suite->source_url = json_read_optional_text(&reader, top, "source_url");
    if (suite->source_url && !span_starts(span_of(suite->source_url), "https://"))
        json_reader_refuse(&reader, "source_url", "an https address");
    read_options(&reader, top, &suite->options);
    for (size_t i = 0; (item = json_read_item(&reader, top, "notes", i)); i++)
        notes_add(&suite->notes, read_note(&reader, item));
    while ((item = json_read_item(&reader, top, "benchmarks", suite->benchmarks.count))) {
        struct benchmark benchmark = read_benchmark(&reader, item);
        ARRAY_PUSH(suite->benchmarks, benchmark);
    }
    if (!suite->benchmarks.count)
        json_reader_refuse(&reader, "benchmarks", "a list with something in it");
    return json_reader_close(&reader);
}
