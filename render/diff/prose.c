/* The sections of a comparison that are sentences. */
#include "render/diff/diff.h"

#include <math.h>

#include "render/common/recording.h"
#include "render/diff/figures.h"

enum { MOST_FINDINGS = 8, MOST_PORTIONS = 4, MOST_CALLERS = 5 };

static void write_regression(const struct section_context *section, const struct comparison *c,
                             struct buffer *out)
{
    if (!c->regressions.count) {
        buffer_printf(out, "Regression: everything is %.0f%% slower",
                      100 * (c->noise_model.speeds.alike - 1));
        return;
    }
    buffer_add_text(out, "Regression: ");
    section_write_name(section, c->regressions.items[0].row->function->name, false, out);
    buffer_printf(out, " adds %s to the total",
                  diff_share(c, growth(c->regressions.items[0].change)).text);
    if (c->regressions.count > 1)
        buffer_printf(out, ", and %s grew",
                      figure_of(c->regressions.count - 1, "more function").text);
}

static void write_improvement(const struct section_context *section, const struct comparison *c,
                              struct buffer *out)
{
    if (!c->improvements.count) {
        buffer_printf(out, "Improvement: everything takes %.0f%% less",
                      100 * (1 - c->noise_model.speeds.alike));
        return;
    }
    buffer_add_text(out, "Improvement: ");
    section_write_name(section, c->improvements.items[0].row->function->name, false, out);
    buffer_printf(out, " saves %s of the total",
                  diff_share(c, -growth(c->improvements.items[0].change)).text);
}

static void write_verdict_on_totals(const struct comparison *c, struct buffer *out)
{
    if (c->verdict == VERDICT_UNCHANGED)
        buffer_add_text(out, "Unchanged: the total did not change significantly");
    else
        buffer_printf(out, "%s: the total %s by %s", c->total_fails ? "Regression" : "Improvement",
                      c->total_fails ? "grew" : "fell", diff_share(c, fabs(growth(c->whole))).text);
    buffer_add_text(out, "; without stacks, no function can be named");
}

static void section_verdict(void *context, struct buffer *out)
{
    const struct section_context *section = context;
    const struct comparison *c = section->document->comparison;
    buffer_add_text(out, "### ");
    if (c->run_set->totals_only && c->verdict != VERDICT_INCONCLUSIVE)
        write_verdict_on_totals(c, out);
    else if (c->verdict == VERDICT_REGRESSION)
        write_regression(section, c, out);
    else if (c->verdict == VERDICT_IMPROVEMENT)
        write_improvement(section, c, out);
    else if (c->verdict == VERDICT_INCONCLUSIVE)
        buffer_printf(out, "Inconclusive: %s", c->reason);
    else
        buffer_printf(out, "Unchanged: no function changed significantly by %g%% of the total",
                      c->options->threshold);
    if (section->document->checks->failed)
        buffer_add_text(out, "; a limit was exceeded");
    if (section->document->options->title) {
        buffer_add_text(out, "\n\n");
        section_title(context, out);
    }
}

/* The nearest callers that are own code, or any where the function is not. */
static void write_path(const struct section_context *section, const struct finding *finding,
                       struct buffer *out)
{
    const struct view *view = &section->document->comparison->run_set->view;
    const struct shown_function *path[MOST_CALLERS + 1];
    size_t count = 0;
    bool cut = false;
    for (node_id node = finding->node; node; node = view->tree.nodes[node].parent) {
        const struct shown_function *function = view_function(view, node);
        if ((finding->row->function->own && !function->own) ||
            (count && path[count - 1] == function))
            continue;
        cut = count == COUNT_OF(path);
        if (!cut)
            path[count++] = function;
    }
    if (count < 2)
        return;
    buffer_printf(out, "  - Path: %s", cut ? "… → " : "");
    while (count-- > 0) {
        section_write_name(section, path[count]->name, false, out);
        buffer_add_text(out, count ? " → " : "\n");
    }
}

static void write_portions(const struct section_context *section, const struct finding *finding,
                           struct buffer *out)
{
    const struct comparison *c = section->document->comparison;
    size_t listed = 0;
    for (size_t i = 0; i < finding->portions.count && listed < MOST_PORTIONS; i++) {
        const struct portion *portion = &finding->portions.items[i];
        double part = (portion->after - portion->before) / growth(finding->change);
        if (part < 0.03 || (!portion->function && part > 0.97))
            continue;
        buffer_add_text(out, listed++ ? ", " : "  - Spent in: ");
        if (portion->function)
            section_write_name(section, portion->function->name, false, out);
        buffer_printf(out, "%s %s", portion->function ? "" : "itself",
                      diff_growth(c, portion->after - portion->before).text);
    }
    buffer_repeat(out, "\n", listed > 0);
}

static void write_findings(const struct section_context *section, const struct findings *findings,
                           const char *mark, struct buffer *out)
{
    const struct comparison *c = section->document->comparison;
    size_t most = section->rows < MOST_FINDINGS ? section->rows : MOST_FINDINGS;
    for (size_t i = 0; i < findings->count && i < most; i++) {
        const struct finding *finding = &findings->items[i];
        buffer_printf(out, "- **%s** ", diff_interval(c, finding->change).text);
        section_write_name(section, finding->row->function->name, false, out);
        buffer_printf(out, " %s %s%s: %s → %s", mark, status_name(finding->row->status),
                      finding->row->by_total ? ", with what it calls" : "",
                      diff_weight(c, finding->change.before).text,
                      diff_weight(c, finding->change.after).text);
        if (finding->change.before > 0)
            buffer_printf(out, " (%s)", diff_relative(finding->change).text);
        if (finding->row->moved_in > 0 && finding->row->partner) {
            buffer_add_text(out, ", counting what moved from ");
            section_write_name(section, finding->row->partner->function->name, false, out);
        }
        buffer_add_char(out, '\n');
        write_path(section, finding, out);
        write_portions(section, finding, out);
    }
    if (findings->count > most)
        buffer_printf(out, "- %s not shown.\n",
                      figure_of(findings->count - most, "more function").text);
}

static void write_moves(const struct section_context *section, const struct comparison *c,
                        struct buffer *out)
{
    size_t listed = 0, most = section->rows < MOST_FINDINGS ? section->rows : MOST_FINDINGS;
    for (size_t i = 0; i < run_set_function_count(c->run_set); i++) {
        const struct row *row = &c->rows[i];
        if (!row->excused || growth(row->charged) < c->noise_model.threshold || listed++ >= most)
            continue;
        buffer_printf(out, "- %s moved from ", diff_share(c, growth(row->charged)).text);
        if (row->partner)
            section_write_name(section, row->partner->function->name, false, out);
        buffer_printf(out, "%s to ", row->partner ? "" : "stacks with none of your code");
        section_write_name(section, row->function->name, false, out);
        buffer_add_text(out, ", which adds nothing\n");
    }
    if (listed > most)
        buffer_printf(out, "- %s not shown.\n", figure_of(listed - most, "more move").text);
}

static void section_findings(void *context, struct buffer *out)
{
    const struct section_context *section = context;
    const struct comparison *c = section->document->comparison;
    write_findings(section, &c->regressions, "is", out);
    write_findings(section, &c->doubts, "may be", out);
    write_findings(section, &c->improvements, "is", out);
    write_moves(section, c, out);
}

static void write_runs(const struct comparison *c, struct buffer *out)
{
    const size_t *counts = c->run_set->run_counts;
    if (counts[BASE] == counts[HEAD])
        buffer_printf(out, "%s a side", figure_of(counts[BASE], "run").text);
    else
        buffer_printf(out, "%s against %zu", figure_of(counts[BASE], "run").text, counts[HEAD]);
}

static void write_alike(const struct comparison *c, struct buffer *out)
{
    buffer_printf(out, " **Everything is %s alike, by %.0f%%.** The machine may be the cause%s.",
                  c->slower_alike ? "slower" : "faster",
                  fabs(100 * (c->noise_model.speeds.alike - 1)),
                  c->run_set->view.unit == UNIT_UNKNOWN || c->run_set->view.unit == UNIT_SAMPLES
                      ? ", or a different sampling rate, for which there is `--shares`"
                      : "");
    if (c->slower_alike)
        buffer_printf(out, " That is %s the %g%% of `--gate-total`.",
                      c->total_fails ? "above" : "within", c->options->gate_total);
}

/* Of a side whose runs all have them. */
static void write_measures(const struct run_set *run_set, enum side side, struct buffer *out)
{
    struct measures sum = {0};
    size_t count = 0;
    for (size_t i = 0; i < run_set->runs.count; i++) {
        struct measures measures = run_set->runs.items[i].input.measures;
        if (run_set->runs.items[i].side == side)
            sum = count++ ? measures_sum(sum, measures) : measures;
    }
    if (!sum.runs)
        return;
    buffer_printf(out, "\n- A mean run of the %s: ", side == BASE ? "base" : "head");
    recording_write_measures(sum, out);
}

static void section_overall(void *context, struct buffer *out)
{
    const struct section_context *section = context;
    const struct comparison *c = section->document->comparison;
    buffer_add_text(out, "From ");
    section_write_name(section, c->run_set->labels[BASE], false, out);
    buffer_add_text(out, " (base) to ");
    section_write_name(section, c->run_set->labels[HEAD], false, out);
    buffer_printf(out, " (head), the total went from %s to %s (%s), over ",
                  diff_weight(c, c->whole.before).text, diff_weight(c, c->whole.after).text,
                  diff_interval(c, c->whole).text);
    write_runs(c, out);
    buffer_add_text(out, c->run_set->per_work ? ", for the same amount of work." : ".");
    if ((c->slower_alike || c->faster_alike) && !c->run_set->totals_only)
        write_alike(c, out);
    if (!noise_model_knows_noise(&c->noise_model))
        buffer_add_text(out, " With one run a side, run-to-run noise is unknown and only large "
                             "changes fail; record three or more.");
    if (recording_write_recorder(&c->run_set->profile, " Recorded by ", out))
        buffer_add_text(out, ".\n");
    write_measures(c->run_set, BASE, out);
    write_measures(c->run_set, HEAD, out);
}

static void section_method(void *context, struct buffer *out)
{
    static const char *const scalings[] = {
        [SCALED] = "Runs are scaled to cancel the speed of the machine.",
        [SCALED_TO_SHARES] = "Runs are scaled to the same total, so only shares are compared.",
        [UNSCALED_DOMINATED] = "One function holds most of the weight, so absolute weights decide.",
        [UNSCALED_FEW] = "Too few functions anchor a scale, so absolute weights decide.",
        [UNSCALED_SPLIT] =
            "Many functions moved together while others did not, so absolute weights decide.",
    };
    const struct section_context *section = context;
    const struct comparison *c = section->document->comparison;
    buffer_add_text(out, "The event is ");
    section_write_name(section, c->run_set->view.event.name, false, out);
    if (c->run_set->totals_only) {
        buffer_add_text(out, ". A run has no stacks, so only the totals are compared. ± is what "
                             "noise alone could explain.");
        return;
    }
    buffer_printf(out,
                  ". Each sample is charged to the nearest function of yours on its stack. %s "
                  "Percentages are of the base's total, and ± is what noise alone could explain, "
                  "given the number of functions.",
                  scalings[c->noise_model.speeds.scaling]);
    for (size_t i = 0; i < c->run_set->runs.count; i++) {
        if (c->run_set->runs.items[i].sample_weight > 0 &&
            !event_is_derived(c->run_set->view.event.name)) {
            buffer_printf(
                out,
                " The weights come with no counts of samples, so a sample is taken to weigh %g.",
                c->run_set->runs.items[i].sample_weight);
            break;
        }
    }
}

static void section_graph(void *context, struct buffer *out)
{
    const struct section_context *section = context;
    if (section->html && section->document->comparison->run_set->view.total.weight)
        buffer_add_text(out, GRAPH_MARK);
    else if (section->graph_file)
        buffer_printf(out, "![Differential flame graph](%s)", section->graph_file);
}

struct document diff_document(const struct comparison *comparison, const struct checks *checks,
                              const struct notes *notes, const struct report_options *options,
                              const struct templates *templates)
{
    static const struct slot slots[] = {
        {"title", section_title},         {"verdict", section_verdict},
        {"checks", section_checks},       {"findings", section_findings},
        {"overall", section_overall},     {"notes", section_notes},
        {"graph", section_graph},         {"changes", section_changes},
        {"functions", section_largest},   {"method", section_method},
        {"recording", section_recording}, {0},
    };
    return (struct document){.templates = templates,
                             .template_name = "diff.md",
                             .default_title = "Profile comparison",
                             .slots = slots,
                             .options = options,
                             .profile = &comparison->run_set->profile,
                             .notes = notes,
                             .checks = checks,
                             .comparison = comparison};
}
