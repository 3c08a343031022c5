#include "render/commits/bisection.h"

#include "render/commits/steps.h"
#include "render/common/recording.h"

static void section_summary(void *context, struct buffer *out)
{
    const struct section_context *section = context;
    const struct bisection *bisection = section->document->bisection;
    size_t slower = bisection_count_slower(bisection, DISCOVERY_CHANGE);
    buffer_add_text(out, "### ");
    size_t start = out->size;
    list_count(slower, "slowdown", start, out);
    list_count(bisection_count(bisection, DISCOVERY_CHANGE) - slower, "speed-up", start, out);
    list_count(bisection_count(bisection, DISCOVERY_CREEP), "gradual change", start, out);
    list_count(bisection_count(bisection, DISCOVERY_UNSETTLED), "open question", start, out);
    buffer_printf(out, "%s in %s", out->size > start ? "" : "No change was found",
                  figure_of(bisection->count - 1, "commit").text);
}

/* A stretch that has no step is shown by its total. */
static struct shown_step shown_step_of(const struct measurement *measurement)
{
    struct change change = measurement->measures[MEASURE_TOTAL];
    struct step total = {.percent = measurement_percent(measurement, MEASURE_TOTAL, growth(change)),
                         .margin = measurement_percent(measurement, MEASURE_TOTAL, change.noise)};
    return (struct shown_step){measurement->step.exists ? measurement->step : total, total.percent,
                               total.margin, measurement->threshold};
}

static void section_steps(void *context, struct buffer *out)
{
    static const struct column columns[] = {{"Benchmark", COLUMN_NAME}, STEP_COLUMNS, {0}};
    const struct section_context *section = context;
    const struct bisection *bisection = section->document->bisection;
    struct table table = {.columns = columns};
    for (size_t i = 0; i < bisection->discoveries.count && table_rows(&table) < section->rows;
         i++) {
        const struct discovery *found = &bisection->discoveries.items[i];
        if (found->kind != DISCOVERY_CHANGE)
            continue;
        table_add(&table, section_fit_name(section, found->measurement.benchmark));
        step_add_cells(section, &table, bisection->commits, found->from, found->to,
                       shown_step_of(&found->measurement));
    }
    if (table_rows(&table))
        section_finish_table(section, &table, bisection_count(bisection, DISCOVERY_CHANGE),
                             "more change", out);
}

static void write_stretch(const struct section_context *section, const struct discovery *found,
                          struct buffer *out)
{
    struct step step = shown_step_of(&found->measurement).step;
    bool is_creep = found->kind == DISCOVERY_CREEP;
    buffer_add_text(out, is_creep ? "- **Creep:** " : "- Not settled: ");
    section_write_name(section, found->measurement.benchmark, false, out);
    buffer_printf(out, " changes by %s%s", step_size(step, found->measurement.threshold).text,
                  step.function ? " in " : "");
    section_write_name(section, step.function ? step.function : "", false, out);
    buffer_printf(out, " over %s, ", figure_of(found->to - found->from, "commit").text);
    commits_write(section, section->document->bisection->commits, found->from, found->to, false,
                  out);
    buffer_add_text(out, is_creep ? ". No one of them showed a change of the threshold.\n"
                                  : ". Noise could hide a change there; raise `--max-time`.\n");
}

static void section_stretches(void *context, struct buffer *out)
{
    const struct section_context *section = context;
    const struct bisection *bisection = section->document->bisection;
    size_t count = 0;
    for (size_t i = 0; i < bisection->discoveries.count; i++)
        if (bisection->discoveries.items[i].kind != DISCOVERY_CHANGE && count++ < section->rows)
            write_stretch(section, &bisection->discoveries.items[i], out);
    section_finish_list(count, section->rows, "more range", out);
}

static void section_skipped(void *context, struct buffer *out)
{
    const struct section_context *section = context;
    const struct bisection *bisection = section->document->bisection;
    for (size_t i = 0; i < bisection->skipped.count && i < section->rows; i++) {
        const struct skipped_commit *skipped = &bisection->skipped.items[i];
        buffer_add_text(out, "- Skipped ");
        commits_write(section, bisection->commits, skipped->commit, skipped->commit, false, out);
        buffer_add_text(out, skipped->benchmark ? ", which cannot run " : ", which does not build");
        section_write_name(section, skipped->benchmark ? skipped->benchmark : "", false, out);
        buffer_add_text(out, ": ");
        section_write_name(section, bisection->commits[skipped->commit].subject, false, out);
        buffer_add_char(out, '\n');
    }
    section_finish_list(bisection->skipped.count, section->rows, "more skipped commit", out);
}

static void section_effort(void *context, struct buffer *out)
{
    const struct section_context *section = context;
    const struct bisection *bisection = section->document->bisection;
    commits_write(section, bisection->commits, 0, bisection->count - 1, false, out);
    buffer_printf(out, " took %s and %s. ± is what noise alone could explain.",
                  figure_of(bisection->builds, "build").text,
                  figure_of(bisection->comparisons, "comparison").text);
    if (bisection->longest_unsplit > 1)
        buffer_printf(out,
                      " A change that was undone within %zu commits could have been missed; a "
                      "higher `--parts` looks closer.",
                      bisection->longest_unsplit);
}

struct document bisection_document(const struct bisection *bisection,
                                   const struct report_options *options,
                                   const struct templates *templates)
{
    static const struct slot slots[] = {
        {"title", section_title},     {"summary", section_summary},
        {"changes", section_steps},   {"stretches", section_stretches},
        {"skipped", section_skipped}, {"notes", section_notes},
        {"effort", section_effort},   {0},
    };
    return (struct document){.templates = templates,
                             .template_name = "bisect.md",
                             .default_title = "Bisection",
                             .slots = slots,
                             .options = options,
                             .notes = &bisection->notes,
                             .bisection = bisection};
}

static void write_discoveries(const struct bisection *bisection, enum discovery_kind kind,
                              struct json *json)
{
    static const char *const keys[DISCOVERY_KINDS] = {"changes", "creep", "unsettled"};
    json_open_list(json, keys[kind]);
    for (size_t i = 0; i < bisection->discoveries.count; i++) {
        const struct discovery *found = &bisection->discoveries.items[i];
        if (found->kind != kind)
            continue;
        json_open(json, NULL, '{');
        commits_json(bisection->commits, found->from, found->to, json);
        json_text(json, "benchmark", found->measurement.benchmark);
        step_json(shown_step_of(&found->measurement), json);
        json_close(json, '}');
    }
    json_close(json, ']');
}

void bisection_write_json(const struct bisection *bisection, struct json *json)
{
    json_number(json, "schema", JSON_SCHEMA);
    json_text(json, "good", bisection->commits[0].id);
    json_text(json, "bad", bisection->commits[bisection->count - 1].id);
    for (enum discovery_kind kind = 0; kind < DISCOVERY_KINDS; kind++)
        write_discoveries(bisection, kind, json);
    json_open_list(json, "skipped");
    for (size_t i = 0; i < bisection->skipped.count; i++) {
        json_open(json, NULL, '{');
        json_text(json, "commit", bisection->commits[bisection->skipped.items[i].commit].id);
        json_text(json, "benchmark", bisection->skipped.items[i].benchmark);
        json_close(json, '}');
    }
    json_close(json, ']');
    json_number(json, "builds", bisection->builds);
    json_number(json, "comparisons", bisection->comparisons);
    json_number(json, "longest_unsplit", bisection->longest_unsplit);
    notes_json(&bisection->notes, json);
}
