#include "render/common/recording.h"

#include "render/common/escape.h"
#include "render/common/figures.h"

/* Of a thousand merged files, the first few stand for the rest. */
enum { MOST_VALUES = 5 };

static const struct {
    const char *title, *key;
} FACT_NAMES[FACT_COUNT] = {
    [FACT_COMMAND] = {"Command", "command"},
    [FACT_APP] = {"App", "app"},
    [FACT_HOST] = {"Host", "host"},
    [FACT_DEVICE] = {"Device", "device"},
    [FACT_SYSTEM] = {"System", "system"},
    [FACT_KERNEL] = {"Kernel", "kernel"},
    [FACT_ARCHITECTURE] = {"Architecture", "architecture"},
    [FACT_CPU] = {"CPU", "cpu"},
    [FACT_RECORDER] = {"Recorder", "recorder"},
};

/* Lists the distinct values of the text that lies `offset` bytes into each input. */
static void add_values(struct table *table, const struct profile *profile, const char *title,
                       size_t offset)
{
    struct registry values = {0};
    for (size_t i = 0; i < profile->inputs.count; i++) {
        const char *value;
        memcpy(&value, (const char *)&profile->inputs.items[i] + offset, sizeof value);
        if (value)
            registry_text(&values, span_of(value));
    }
    for (size_t i = 0; i < values.count && i <= MOST_VALUES; i++) {
        table_add(table, i ? NULL : title);
        if (i < MOST_VALUES)
            table_add(table, values.items[i]);
        else
            table_printf(table, "and %zu more", values.count - i);
    }
    registry_free(&values);
}

struct table recording_table(const struct profile *profile)
{
    static const struct column columns[] = {{"Recording", COLUMN_WORDS}, {"", COLUMN_NAME}, {0}};
    struct table table = {.columns = columns};
    add_values(&table, profile, "File", offsetof(struct input, path));
    add_values(&table, profile, "Format", offsetof(struct input, format));
    for (size_t fact = 0; fact < FACT_COUNT; fact++)
        add_values(&table, profile, FACT_NAMES[fact].title,
                   offsetof(struct input, facts) + fact * sizeof(char *));
    uint64_t duration = profile_sum_of_inputs(profile).duration_ns;
    if (duration) {
        table_add(&table, "Duration");
        table_add(&table, figure_weight(duration, UNIT_NANOSECONDS).text);
    }
    return table;
}

static void input_json(const struct input *input, struct json *json)
{
    json_open(json, NULL, '{');
    json_text(json, "path", input->path);
    json_text(json, "format", input->format);
    for (size_t fact = 0; fact < FACT_COUNT; fact++)
        json_text(json, FACT_NAMES[fact].key, input->facts[fact]);
    json_number(json, "duration_ns", input->duration_ns);
    json_number(json, "lost", input->lost);
    json_number(json, "skipped", input->skipped);
    json_bool(json, "incomplete", input->incomplete);
    json_bool(json, "pruned", input->pruned);
    json_close(json, '}');
}

void recording_begin_json(const struct profile *profile, const struct notes *notes,
                          struct json *json)
{
    json_open(json, NULL, '{');
    json_number(json, "schema", JSON_SCHEMA);
    json_bool(json, "incomplete", profile_is_incomplete(profile));
    json_open(json, "inputs", '[');
    for (size_t i = 0; i < profile->inputs.count; i++)
        input_json(&profile->inputs.items[i], json);
    json_close(json, ']');
    json_open(json, "notes", '[');
    for (size_t i = 0; i < notes->count; i++) {
        const struct note *note = &notes->items[i];
        json_open(json, NULL, '{');
        json_text(json, "level", note->is_warning ? "warning" : "note");
        json_text(json, "subject", note->subject);
        json_text(json, "text", note->text);
        json_text(json, "quote", note->quote);
        json_close(json, '}');
    }
    json_close(json, ']');
}

void tally_json(struct json *json, struct tally tally)
{
    json_number(json, "samples", tally.samples);
    json_number(json, "weight", tally.weight);
}

void checks_json(const struct checks *checks, struct json *json)
{
    json_open(json, "checks", '[');
    for (size_t i = 0; i < checks->count; i++) {
        const struct check *check = &checks->items[i];
        json_open(json, NULL, '{');
        json_text(json, "kind", check->pattern ? "budget" : "unnamed");
        json_text(json, "pattern", check->pattern);
        json_real(json, "percent", check->percent);
        json_real(json, "limit", check->limit);
        json_bool(json, "failed", check->failed);
        json_close(json, '}');
    }
    json_close(json, ']');
}

void note_for_terminal(const struct note *note, struct buffer *out)
{
    buffer_add_text(out, note->is_warning ? "warning: " : "note: ");
    if (note->subject) {
        escape_terminal(out, span_of(note->subject));
        buffer_add_text(out, ": ");
    }
    buffer_add_text(out, note->text);
    if (note->quote) {
        buffer_add_text(out, ": ");
        escape_terminal(out, span_of(note->quote));
    }
    buffer_add_char(out, '\n');
}
