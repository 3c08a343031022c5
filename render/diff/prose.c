/* The sections of a comparison that say what was compared, and the list of all its sections. */
#include "render/diff/diff.h"

#include <math.h>

#include "render/common/recording.h"
#include "render/diff/figures.h"

enum { LONGEST_LABEL = 48 };

static void write_label(const struct section_context *section, enum side side, struct buffer *out)
{
    struct section_context narrow = *section;
    narrow.name_length = narrow.name_length < LONGEST_LABEL ? narrow.name_length : LONGEST_LABEL;
    section_write_name(&narrow, section->document->comparison->labels[side], false, out);
}

static void write_runs(const struct comparison *c, struct buffer *out)
{
    const size_t *counts = c->table.counts;
    if (c->table.experiment == PAIRS_TOGETHER)
        buffer_printf(out, "%s run together on one CPU; wall time is from %s run alone",
                      figure_of(counts[BASE], "pair").text,
                      figure_of(c->resources[RESOURCE_WALL].runs, "pair").text);
    else if (c->table.experiment == PAIRS_IN_TURN)
        buffer_printf(out, "%s run in turn", figure_of(counts[BASE], "pair").text);
    else if (counts[BASE] == counts[HEAD])
        buffer_printf(out, "%s a side", figure_of(counts[BASE], "run").text);
    else
        buffer_printf(out, "%s against %zu", figure_of(counts[BASE], "run").text, counts[HEAD]);
}

static void write_alike(const struct comparison *c, struct buffer *out)
{
    enum unit unit = c->table.view.unit;
    double alike = c->changes.noise_model.speeds.alike;
    buffer_printf(out, " **Everything is %s alike, by %.0f%%.** The machine may be the cause%s.",
                  alike > 1 ? "slower" : "faster", fabs(100 * (alike - 1)),
                  unit == UNIT_UNKNOWN || unit == UNIT_SAMPLES
                      ? ", or a different sampling rate, for which there is `--shares`"
                      : "");
    const struct gates *gates = &c->verdict.gates;
    double limit = gates->total_limit + gates->machine_doubt;
    const char *relation = 100 * (alike - 1) > limit ? "not clearly above" : "within";
    if (alike <= 1)
        return;
    buffer_printf(out, " That is %s the %g%% of `--gate-total`",
                  gates->total == GATE_FAILED ? "above" : relation,
                  gates->machine_doubt >= 1 ? round(limit) : gates->total_limit);
    if (gates->machine_doubt >= 1)
        buffer_printf(out, ", which is raised from %g%% since the machine may be unsteady",
                      gates->total_limit);
    buffer_add_text(out, ".");
}

void section_overall(void *context, struct buffer *out)
{
    const struct section_context *section = context;
    const struct comparison *c = section->document->comparison;
    diff_write_resources(section, out);
    buffer_add_text(out, "\nFrom ");
    write_label(section, BASE, out);
    buffer_add_text(out, " to ");
    write_label(section, HEAD, out);
    buffer_add_text(out, ", over ");
    write_runs(c, out);
    buffer_add_char(out, '.');
    if (c->table.work > 0)
        buffer_printf(out, " Functions are compared for the same amount of work, %.10g units.",
                      c->table.work);
    if (c->table.experiment == RUNS_APART && changes_are_alike(&c->changes))
        write_alike(c, out);
    if (c->table.count == SIDES)
        buffer_add_text(out, " With one run a side, run-to-run noise is unknown and only large "
                             "changes fail; record three or more.");
    else if (c->verdict.pairs_needed && c->table.experiment != PAIRS_TOGETHER)
        buffer_add_text(out, " Pairs from `record --together` have far less noise.");
    if (recording_write_recorder(c->table.profile, " Recorded by ", out))
        buffer_add_char(out, '.');
}

void section_method(void *context, struct buffer *out)
{
    const struct section_context *section = context;
    const struct comparison *c = section->document->comparison;
    buffer_add_text(out, "The event is ");
    section_write_name(section, c->table.view.event.name, false, out);
    if (c->table.totals_only) {
        buffer_add_text(out, ". A run has no stacks, so only the totals are compared. ± is what "
                             "noise alone could explain.");
        return;
    }
    buffer_add_text(out,
                    ". Each sample is charged to the nearest function of yours on its stack. ");
    if (c->changes.options->shares)
        buffer_add_text(out, "Runs are scaled to the same total, so only shares are compared. ");
    else if (run_table_needs_scaling(&c->table))
        buffer_add_text(out, "Runs are scaled to cancel the speed of the machine. ");
    buffer_printf(out,
                  "%s Percentages are of the base's total, and ± is what noise alone could "
                  "explain, given the number of functions%s.",
                  c->table.experiment == RUNS_APART
                      ? "They are not pairs, so a change must be more than the machine could drift."
                      : "The pairs are judged by a trimmed t-test.",
                  c->table.is_sequential ? " and of looks at the result" : "");
    for (const struct run *run = c->table.runs; run < c->table.runs + c->table.count; run++) {
        if (run->sample_weight > 0 && !event_is_derived(c->table.view.event.name)) {
            buffer_printf(
                out,
                " The weights come with no counts of samples, so a sample is taken to weigh %g.",
                run->sample_weight);
            break;
        }
    }
}

static void section_graph(void *context, struct buffer *out)
{
    const struct section_context *section = context;
    if (section->html && section->document->comparison->table.view.total.weight)
        buffer_add_text(out, GRAPH_MARK);
    else if (section->graph_file)
        buffer_printf(out, "![Differential flame graph](%s)", section->graph_file);
}

struct document diff_document(const struct comparison *comparison, const struct checks *checks,
                              const struct notes *notes, const struct report_options *options,
                              const struct templates *templates)
{
    static const struct slot slots[] = {
        {"title", section_title},
        {"verdict", section_verdict},
        {"checks", section_checks},
        {"findings", section_findings},
        {"overall", section_overall},
        {"notes", section_notes},
        {"graph", section_graph},
        {"changes", section_changes},
        {"functions", section_largest},
        {"method", section_method},
        {"recording", section_recording},
        {"runs", section_runs},
        {0},
    };
    return (struct document){.templates = templates,
                             .template_name = "diff.md",
                             .default_title = "Profile comparison",
                             .slots = slots,
                             .options = options,
                             .profile = comparison->table.profile,
                             .notes = notes,
                             .checks = checks,
                             .comparison = comparison};
}
