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

static const struct {
    enum blind_spot spot;
    const char *words, *key;
} BLIND_SPOTS[] = {
    {BLIND_TO_STACKS, "any stacks", "stacks"},
    {BLIND_TO_KERNEL_TIME, "work done in the kernel", "kernel_time"},
    {BLIND_TO_KERNEL_FRAMES, "kernel frames", "kernel_frames"},
};

static void write_blind_spots(unsigned spots, const char *start, struct buffer *out)
{
    for (size_t i = 0; i < COUNT_OF(BLIND_SPOTS); i++) {
        if (spots & BLIND_SPOTS[i].spot) {
            buffer_printf(out, "%s%s", start, BLIND_SPOTS[i].words);
            start = " or ";
        }
    }
}

static bool was_recorded_by(const struct profile *profile, const char *recorder)
{
    for (size_t i = 0; i < profile->inputs.count; i++) {
        const struct input *input = &profile->inputs.items[i];
        const char *fact = input->facts[FACT_RECORDER];
        if (input_is_own_recording(input) && fact && span_starts(span_of(fact), recorder))
            return true;
    }
    return false;
}

bool recording_write_recorder(const struct profile *profile, const char *start, struct buffer *out)
{
    /* The fact itself is not shown here, since a saved file could hold any text. */
    static const char *const recorders[] = {"builtin", "ptrace", "timing", "perf"};
    size_t written = 0;
    for (size_t i = 0; i < COUNT_OF(recorders); i++)
        if (was_recorded_by(profile, recorders[i]))
            buffer_printf(out, "%s%s", written++ ? " and " : start, recorders[i]);
    if (written)
        write_blind_spots(profile_sum_of_inputs(profile).blind_spots, ", which could not see ",
                          out);
    return written > 0;
}

void recording_write_measures(struct measures measures, struct buffer *out)
{
    buffer_printf(out, "wall time %s%s, CPU time %s, peak memory %s",
                  figure_weight(measures.wall_ns / measures.runs, UNIT_NANOSECONDS).text,
                  measures.is_together ? " on a CPU that it shared" : "",
                  figure_weight(measures.cpu_ns / measures.runs, UNIT_NANOSECONDS).text,
                  figure_weight(measures.peak_rss_bytes, UNIT_BYTES).text);
    if (measures.work > 0)
        buffer_printf(out, ", work %.10g", measures.work / (double)measures.runs);
}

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

static void add_row(struct table *table, const char *title, const char *value)
{
    if (!value[0])
        return;
    table_add(table, title);
    table_add(table, value);
}

struct table recording_table(const struct profile *profile, bool lists_files)
{
    static const struct column columns[] = {{"Recording", COLUMN_WORDS}, {"", COLUMN_NAME}, {0}};
    struct table table = {.columns = columns};
    if (lists_files)
        add_values(&table, profile, "File", offsetof(struct input, path));
    add_values(&table, profile, "Format", offsetof(struct input, format));
    for (size_t fact = 0; fact < FACT_COUNT; fact++)
        add_values(&table, profile, FACT_NAMES[fact].title,
                   offsetof(struct input, facts) + fact * sizeof(char *));
    struct input sum = profile_sum_of_inputs(profile);
    struct buffer unseen = {0}, measures = {0};
    write_blind_spots(sum.blind_spots, "", &unseen);
    add_row(&table, "Not seen", buffer_text(&unseen));
    if (sum.duration_ns)
        add_row(&table, "Duration", figure_weight(sum.duration_ns, UNIT_NANOSECONDS).text);
    if (sum.measures.runs)
        recording_write_measures(sum.measures, &measures);
    add_row(&table, sum.measures.runs > 1 ? "A mean run" : "The run", buffer_text(&measures));
    buffer_free(&unseen);
    buffer_free(&measures);
    return table;
}

static void measures_json(struct measures measures, struct json *json)
{
    if (!measures.runs) {
        json_text(json, "measures", NULL);
        return;
    }
    json_open(json, "measures", '{');
    json_number(json, "runs", measures.runs);
    json_number(json, "wall_ns", measures.wall_ns);
    json_number(json, "cpu_ns", measures.cpu_ns);
    json_number(json, "peak_rss_bytes", measures.peak_rss_bytes);
    if (measures.work > 0)
        json_real(json, "work", measures.work);
    else
        json_text(json, "work", NULL);
    json_bool(json, "together", measures.is_together);
    json_close(json, '}');
}

static void input_json(const struct input *input, struct json *json)
{
    json_open(json, NULL, '{');
    json_text(json, "path", input->path);
    json_text(json, "format", input->format);
    for (size_t fact = 0; fact < FACT_COUNT; fact++)
        json_text(json, FACT_NAMES[fact].key, input->facts[fact]);
    json_open(json, "not_seen", '[');
    for (size_t i = 0; i < COUNT_OF(BLIND_SPOTS); i++)
        if (input->blind_spots & BLIND_SPOTS[i].spot)
            json_text(json, NULL, BLIND_SPOTS[i].key);
    json_close(json, ']');
    measures_json(input->measures, json);
    json_number(json, "duration_ns", input->duration_ns);
    json_number(json, "lost", input->lost);
    json_number(json, "skipped", input->skipped);
    json_bool(json, "incomplete", input->incomplete);
    json_bool(json, "pruned", input->pruned);
    json_close(json, '}');
}

void notes_json(const struct notes *notes, struct json *json)
{
    json_open_list(json, "notes");
    size_t omitted = json_omit_excess(json, notes->count);
    for (size_t i = 0; i < notes->count - omitted; i++) {
        /* A remark must not take the place of a warning. */
        const struct note *note = omitted ? notes_by_rank(notes, i) : &notes->items[i];
        json_open(json, NULL, '{');
        json_text(json, "level", note->is_warning ? "warning" : "note");
        json_text(json, "subject", note->subject);
        json_text(json, "text", note->text);
        json_text(json, "quote", note->quote);
        json_close(json, '}');
    }
    json_close(json, ']');
}

void recording_json(const struct profile *profile, const struct notes *notes, struct json *json)
{
    json_number(json, "schema", JSON_SCHEMA);
    json_bool(json, "incomplete", profile_is_incomplete(profile));
    json_open_list(json, "inputs");
    for (size_t i = 0; i < profile->inputs.count; i++)
        input_json(&profile->inputs.items[i], json);
    json_close(json, ']');
    notes_json(notes, json);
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

void tally_json_at(struct json *json, const char *key, struct tally tally)
{
    json_open(json, key, '{');
    tally_json(json, tally);
    json_close(json, '}');
}
