/* The output of `flamefold info`, for a terminal. */
#include "render/info/info.h"

#include <inttypes.h>

#include "render/common/escape.h"
#include "render/common/figures.h"
#include "render/common/recording.h"

/* Enough for a recording of a whole desktop. */
enum { MOST_ROWS = 1000, MOST_MAPPINGS = 50000 };

static void write_section(const char *title, struct table *table, struct buffer *out)
{
    buffer_printf(out, "\n%s\n%s", title, table->cells.count ? "" : "  none\n");
    table_finish_terminal(table, "  ", out);
}

static void write_events(const struct profile *profile, size_t rows, struct buffer *out)
{
    static const struct column columns[] = {{"Event", COLUMN_NAME},
                                            {"Samples", COLUMN_NUMBER},
                                            {"Weight", COLUMN_NUMBER},
                                            {"Unit", COLUMN_WORDS},
                                            {0}};
    struct table table = {.columns = columns};
    for (size_t i = 0; i < profile->events.count && i < rows; i++) {
        const struct event *event = profile->events.items[i];
        table_add(&table, event->name);
        table_add(&table, figure_count(event->total.samples).text);
        table_add(&table, figure_count(event->total.weight).text);
        table_add(&table, unit_name(event->unit));
    }
    write_section("Events", &table, out);
    table_write_left_out(profile->events.count, rows, "more event", "  ", out);
}

static void write_processes(const struct profile *profile, size_t rows, struct buffer *out)
{
    static const struct column columns[] = {{"Pid", COLUMN_NUMBER},
                                            {"Parent", COLUMN_NUMBER},
                                            {"Name", COLUMN_NAME},
                                            {"", COLUMN_WORDS},
                                            {0}};
    struct table table = {.columns = columns};
    for (size_t i = 0; i < profile->processes.count && i < rows; i++) {
        const struct process_entry *process = &profile->processes.items[i];
        table_add_id(&table, process->pid);
        table_add_id(&table, process->parent);
        table_add(&table, process->name);
        table_add(&table, process->by_exec ? "after exec" : NULL);
    }
    write_section("Processes", &table, out);
    table_write_left_out(profile->processes.count, rows, "more row", "  ", out);
}

static void write_labels(const struct registry *keys, size_t rows, struct buffer *out)
{
    if (keys->count)
        buffer_add_text(out, "\nLabels\n");
    for (size_t i = 0; i < keys->count && i < rows; i++) {
        buffer_add_text(out, "  ");
        escape_terminal(out, span_of(keys->items[i]));
        buffer_add_char(out, '\n');
    }
    table_write_left_out(keys->count, rows, "more label", "  ", out);
}

static void write_detail(const char *what, const char *text, const char *verdict,
                         struct buffer *out)
{
    buffer_printf(out, "          %s ", what);
    escape_terminal(out, span_of(text));
    buffer_printf(out, "%s%s\n", verdict ? ": " : "", verdict ? verdict : "");
}

static void write_binary(const struct module_use *use, uint64_t samples, struct buffer *out)
{
    const struct module *module = use->module;
    buffer_printf(out, "  %6s  ",
                  use->on_stacks ? figure_percent(use->samples, samples).text : "-");
    escape_terminal(out, span_of(module->path));
    buffer_add_char(out, '\n');
    if (module->build_id)
        write_detail("build id", module->build_id, NULL, out);
    if (module->symbols)
        write_detail("symbols from", module->symbols, NULL, out);
    else if (module->attempts)
        buffer_add_text(out, "          no symbols\n");
    for (const struct attempt *attempt = module->attempts; attempt; attempt = attempt->next)
        write_detail("tried", attempt->path, attempt->verdict, out);
}

static void write_binaries(const struct inventory *inventory, size_t rows, struct buffer *out)
{
    buffer_printf(out, "\nBinaries, with the share of samples that end in each\n%s",
                  inventory->modules.count ? "" : "  none\n");
    for (size_t i = 0; i < inventory->modules.count && i < rows; i++)
        write_binary(&inventory->modules.items[i], inventory->samples, out);
    table_write_left_out(inventory->modules.count, rows, "more file", "  ", out);
}

static void write_mappings(const struct profile *profile, size_t rows, struct buffer *out)
{
    static const struct column columns[] = {
        {"Pid", COLUMN_NUMBER},       {"Time (ns)", COLUMN_NUMBER},
        {"Start", COLUMN_NUMBER},     {"Size", COLUMN_NUMBER},
        {"Offset", COLUMN_NUMBER},    {"Mode", COLUMN_WORDS},
        {"Executable", COLUMN_WORDS}, {"Path", COLUMN_NAME},
        {"Replaces", COLUMN_NAME},    {0}};
    struct table table = {.columns = columns};
    for (size_t i = 0; i < profile->mappings.count && i < rows; i++) {
        const struct mapping_entry *mapping = &profile->mappings.items[i];
        table_add_id(&table, mapping->pid);
        if (mapping->time == NO_TIME)
            table_add(&table, NULL);
        else
            table_printf(&table, "%" PRIu64, mapping->time);
        table_printf(&table, "0x%" PRIx64, mapping->start);
        table_printf(&table, "0x%" PRIx64, mapping->size);
        table_printf(&table, "0x%" PRIx64, mapping->offset);
        table_add(&table, mapping->kernel ? "kernel" : "user");
        table_add(&table, mapping->executable ? "yes" : "no");
        table_add(&table, mapping->path);
        table_add(&table, mapping->replaces);
    }
    write_section("Mappings, in the order in which they took effect", &table, out);
    table_write_left_out(profile->mappings.count, rows, "more mapping", "  ", out);
}

static void write_health(const struct profile *profile, const struct inventory *inventory,
                         struct buffer *out)
{
    struct input sum = profile_sum_of_inputs(profile);
    buffer_printf(out, "\nHealth\n  %s\n",
                  profile_is_incomplete(profile) ? "INCOMPLETE: the recording was cut short"
                                                 : "no sign of a cut");
    if (inventory->samples)
        buffer_printf(out, "  %s; %s end in a frame with no name; %s have a truncated stack\n",
                      figure_of(inventory->samples, "sample").text,
                      figure_percent(inventory->unnamed, inventory->samples).text,
                      figure_percent(inventory->truncated, inventory->samples).text);
    else if (!profile->roots.count)
        buffer_add_text(out, "  no samples\n");
    buffer_printf(out, "  %s lost by the recorder; %s skipped while reading\n",
                  figure_of(sum.lost, "record").text, figure_count(sum.skipped).text);
}

void info_write_text(const struct profile *profile, const struct inventory *inventory,
                     bool with_maps, size_t limit, struct buffer *out)
{
    size_t rows = limit ? limit : MOST_ROWS;
    struct table facts = recording_table(profile, true);
    table_finish_terminal(&facts, "  ", out);
    write_events(profile, rows, out);
    write_labels(&profile->label_keys, rows, out);
    if (profile->processes.count) /* Only a raw recording lists them. */
        write_processes(profile, rows, out);
    write_binaries(inventory, rows, out);
    if (with_maps)
        write_mappings(profile, limit ? limit : MOST_MAPPINGS, out);
    write_health(profile, inventory, out);
}
