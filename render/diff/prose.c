/* The sections of a comparison that are sentences. */
#include "render/diff/diff.h"

#include <math.h>

#include "render/diff/figures.h"

enum { MOST_FINDINGS = 8, MOST_PORTIONS = 4, MOST_CALLERS = 5 };

static void write_regression(const struct rendition *r, const struct comparison *c,
                             struct buffer *out)
{
    if (!c->regressions.count) {
        buffer_printf(out, "Regression: everything is %.0f%% slower",
                      100 * (c->yardstick.speeds.alike - 1));
        return;
    }
    buffer_add_text(out, "Regression: ");
    rendition_name(r, c->regressions.items[0].row->function->name, false, out);
    buffer_printf(out, " adds %s to the total",
                  diff_share(c, growth(c->regressions.items[0].change)).text);
    if (c->regressions.count > 1)
        buffer_printf(out, ", and %s grew",
                      figure_of(c->regressions.count - 1, "more function").text);
}

static void write_improvement(const struct rendition *r, const struct comparison *c,
                              struct buffer *out)
{
    if (!c->improvements.count) {
        buffer_printf(out, "Improvement: everything takes %.0f%% less",
                      100 * (1 - c->yardstick.speeds.alike));
        return;
    }
    buffer_add_text(out, "Improvement: ");
    rendition_name(r, c->improvements.items[0].row->function->name, false, out);
    buffer_printf(out, " saves %s of the total",
                  diff_share(c, -growth(c->improvements.items[0].change)).text);
}

static void section_verdict(void *context, struct buffer *out)
{
    const struct rendition *r = context;
    const struct comparison *c = r->document->comparison;
    buffer_add_text(out, "### ");
    if (c->verdict == VERDICT_REGRESSION)
        write_regression(r, c, out);
    else if (c->verdict == VERDICT_IMPROVEMENT)
        write_improvement(r, c, out);
    else if (c->verdict == VERDICT_INCONCLUSIVE)
        buffer_printf(out, "Inconclusive: %s", c->reason);
    else
        buffer_printf(out, "Unchanged: no function changed significantly by %g%% of the total",
                      c->options->threshold);
    if (r->document->checks->failed)
        buffer_add_text(out, "; a limit was exceeded");
    if (r->document->options->title) {
        buffer_add_text(out, "\n\n");
        section_title(context, out);
    }
}

/* The nearest callers that are own code, or any where the function is not. */
static void write_path(const struct rendition *r, const struct finding *finding, struct buffer *out)
{
    const struct view *view = &r->document->comparison->pool->view;
    const struct function *path[MOST_CALLERS + 1];
    size_t count = 0;
    bool cut = false;
    for (node_id node = finding->node; node; node = view->tree.nodes[node].parent) {
        const struct function *function = view_function(view, node);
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
        rendition_name(r, path[count]->name, false, out);
        buffer_add_text(out, count ? " → " : "\n");
    }
}

static void write_portions(const struct rendition *r, const struct finding *finding,
                           struct buffer *out)
{
    const struct comparison *c = r->document->comparison;
    size_t listed = 0;
    for (size_t i = 0; i < finding->portions.count && listed < MOST_PORTIONS; i++) {
        const struct portion *portion = &finding->portions.items[i];
        double part = (portion->after - portion->before) / growth(finding->change);
        if (part < 0.03 || (!portion->function && part > 0.97))
            continue;
        buffer_add_text(out, listed++ ? ", " : "  - Spent in: ");
        if (portion->function)
            rendition_name(r, portion->function->name, false, out);
        buffer_printf(out, "%s %s", portion->function ? "" : "itself",
                      diff_growth(c, portion->after - portion->before).text);
    }
    buffer_repeat(out, "\n", listed > 0);
}

static void write_findings(const struct rendition *r, const struct findings *findings,
                           const char *mark, struct buffer *out)
{
    const struct comparison *c = r->document->comparison;
    size_t most = r->rows < MOST_FINDINGS ? r->rows : MOST_FINDINGS;
    for (size_t i = 0; i < findings->count && i < most; i++) {
        const struct finding *finding = &findings->items[i];
        buffer_printf(out, "- **%s** ", diff_interval(c, finding->change).text);
        rendition_name(r, finding->row->function->name, false, out);
        buffer_printf(out, " %s %s%s: %s → %s", mark, status_name(finding->row->status),
                      finding->row->by_total ? ", with what it calls" : "",
                      diff_weight(c, finding->change.before).text,
                      diff_weight(c, finding->change.after).text);
        if (finding->change.before > 0)
            buffer_printf(out, " (%s)", diff_relative(finding->change).text);
        if (finding->row->moved_in > 0 && finding->row->partner) {
            buffer_add_text(out, ", counting what moved from ");
            rendition_name(r, finding->row->partner->function->name, false, out);
        }
        buffer_add_char(out, '\n');
        write_path(r, finding, out);
        write_portions(r, finding, out);
    }
    if (findings->count > most)
        buffer_printf(out, "- %s not shown.\n",
                      figure_of(findings->count - most, "more function").text);
}

static void write_moves(const struct rendition *r, const struct comparison *c, struct buffer *out)
{
    size_t listed = 0, most = r->rows < MOST_FINDINGS ? r->rows : MOST_FINDINGS;
    for (size_t i = 0; i < pool_function_count(c->pool); i++) {
        const struct row *row = &c->rows[i];
        if (!row->excused || growth(row->charged) < c->yardstick.threshold || listed++ >= most)
            continue;
        buffer_printf(out, "- %s moved from ", diff_share(c, growth(row->charged)).text);
        if (row->partner)
            rendition_name(r, row->partner->function->name, false, out);
        buffer_printf(out, "%s to ", row->partner ? "" : "stacks with none of your code");
        rendition_name(r, row->function->name, false, out);
        buffer_add_text(out, ", which adds nothing\n");
    }
    if (listed > most)
        buffer_printf(out, "- %s not shown.\n", figure_of(listed - most, "more move").text);
}

static void section_findings(void *context, struct buffer *out)
{
    const struct rendition *r = context;
    const struct comparison *c = r->document->comparison;
    write_findings(r, &c->regressions, "is", out);
    write_findings(r, &c->doubts, "may be", out);
    write_findings(r, &c->improvements, "is", out);
    write_moves(r, c, out);
}

static void write_runs(const struct comparison *c, struct buffer *out)
{
    const size_t *counts = c->pool->run_counts;
    if (counts[BASE] == counts[HEAD])
        buffer_printf(out, "%s a side", figure_of(counts[BASE], "run").text);
    else
        buffer_printf(out, "%s against %zu", figure_of(counts[BASE], "run").text, counts[HEAD]);
}

static void section_overall(void *context, struct buffer *out)
{
    const struct rendition *r = context;
    const struct comparison *c = r->document->comparison;
    buffer_add_text(out, "From ");
    rendition_name(r, c->pool->labels[BASE], false, out);
    buffer_add_text(out, " (base) to ");
    rendition_name(r, c->pool->labels[HEAD], false, out);
    buffer_printf(out, " (head), the total went from %s to %s (%s), over ",
                  diff_weight(c, c->whole.before).text, diff_weight(c, c->whole.after).text,
                  diff_interval(c, c->whole).text);
    write_runs(c, out);
    buffer_add_text(out, ".");
    if (c->slower_alike || c->faster_alike)
        buffer_printf(
            out, " **Everything is %s alike, by %.0f%%.** The machine may be the cause%s.",
            c->slower_alike ? "slower" : "faster", fabs(100 * (c->yardstick.speeds.alike - 1)),
            c->pool->view.unit == UNIT_UNKNOWN || c->pool->view.unit == UNIT_SAMPLES
                ? ", or a different sampling rate, for which there is `--shares`"
                : "");
    if (c->slower_alike)
        buffer_printf(out, " That is %s the %g%% of `--gate-total`.",
                      c->total_fails ? "above" : "within", c->options->gate_total);
    if (!yardstick_knows_noise(&c->yardstick))
        buffer_add_text(out, " With one run a side, run-to-run noise is unknown and only large "
                             "changes fail; record three or more.");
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
    const struct rendition *r = context;
    const struct comparison *c = r->document->comparison;
    buffer_add_text(out, "The event is ");
    rendition_name(r, c->pool->view.event.name, false, out);
    buffer_printf(out,
                  ". Each sample is charged to the nearest function of yours on its stack. %s "
                  "Percentages are of the base's total, and ± is what noise alone could explain, "
                  "given the number of functions.",
                  scalings[c->yardstick.speeds.scaling]);
    for (size_t i = 0; i < c->pool->runs.count; i++) {
        if (c->pool->runs.items[i].sample_weight > 0 &&
            !event_is_derived(c->pool->view.event.name)) {
            buffer_printf(
                out,
                " The weights come with no counts of samples, so a sample is taken to weigh %g.",
                c->pool->runs.items[i].sample_weight);
            break;
        }
    }
}

static void section_graph(void *context, struct buffer *out)
{
    const struct rendition *r = context;
    if (r->html && r->document->comparison->pool->view.total.weight)
        buffer_add_text(out, GRAPH_MARK);
    else if (r->graph_file)
        buffer_printf(out, "![Differential flame graph](%s)", r->graph_file);
}

struct document diff_document(const struct comparison *comparison, const struct checks *checks,
                              const struct report_options *options,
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
                             .profile = &comparison->pool->profile,
                             .checks = checks,
                             .comparison = comparison};
}
