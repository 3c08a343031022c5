/* The first line of a comparison, which is its verdict. */
#include "render/diff/diff.h"

#include <math.h>

#include "render/common/escape.h"
#include "render/diff/figures.h"

void diff_write_name(const struct section_context *section, const char *name, struct buffer *out)
{
    if (section)
        section_write_name(section, name, false, out);
    else
        add_shortened(out, span_of(name));
}

static void write_name(const struct section_context *section, const struct finding *finding,
                       struct buffer *out)
{
    diff_write_name(section, finding->row->function->name, out);
}

static const char *total_name(const struct comparison *c)
{
    return c->resources[RESOURCE_CPU].is_total ? "CPU time" : "the total";
}

static void write_growth(const struct comparison *c, const struct section_context *section,
                         const struct findings *findings, struct buffer *out)
{
    write_name(section, findings->items, out);
    buffer_printf(out, " adds %s to the total",
                  diff_share(c, growth(findings->items[0].change)).text);
    if (findings->count > 1)
        buffer_printf(out, ", and %s grew", figure_of(findings->count - 1, "more function").text);
}

static void write_rise(const char *what, struct change change, struct buffer *out)
{
    buffer_printf(out, "%s is up by %.0f%%", what, 100 * growth(change) / change.before);
}

void diff_write_regression(const struct comparison *c, const struct section_context *section,
                           struct buffer *out)
{
    const struct verdict *verdict = &c->verdict;
    const struct findings *regressions = &c->findings[FINDING_REGRESSION];
    bool is_by_cpu =
        verdict->gates.total == GATE_FAILED || (regressions->count && !verdict->is_net_faster);
    if (verdict->gates.wall == GATE_FAILED && (verdict->gates.is_waiting || !is_by_cpu)) {
        write_rise("wall time", c->resources[RESOURCE_WALL].change, out);
        buffer_add_text(out, c->wait.row ? ", waiting in " : "");
        if (c->wait.row)
            write_name(section, &c->wait, out);
    } else if (verdict->gates.memory == GATE_FAILED && !is_by_cpu) {
        write_rise("peak memory", c->resources[RESOURCE_MEMORY].change, out);
    } else if (regressions->count) {
        write_growth(c, section, regressions, out);
    } else {
        buffer_printf(out, "%s is up by %s%s", total_name(c),
                      diff_share(c, growth(c->blame.gated)).text,
                      c->table.totals_only ? "" : ", with no one function to blame");
    }
}

static void write_improvement(const struct comparison *c, const struct section_context *section,
                              struct buffer *out)
{
    const struct findings *improvements = &c->findings[FINDING_IMPROVEMENT];
    size_t grown = c->findings[FINDING_REGRESSION].count;
    if (c->verdict.is_net_faster)
        buffer_printf(out, "%s is down by %s%s%s", total_name(c),
                      diff_share(c, -growth(c->blame.gated)).text,
                      c->findings[FINDING_ACCEPTED].count ? " but for what was accepted" : "",
                      improvements->count ? "; " : "");
    if (improvements->count) {
        write_name(section, improvements->items, out);
        buffer_printf(out, " saves %s%s",
                      diff_share(c, -growth(improvements->items[0].change)).text,
                      c->verdict.is_net_faster ? "" : " of the total");
    }
    if (grown)
        buffer_printf(out, ", and %s grew%s", figure_of(grown, "function").text,
                      c->changes.options->gate_each ? ", which fails `--gate-each`" : "");
}

static void write_inconclusive(const struct comparison *c, struct buffer *out)
{
    buffer_add_text(out, c->verdict.reason);
    if (c->verdict.pairs_needed)
        buffer_printf(out, "; about %s would settle it",
                      figure_of(c->verdict.pairs_needed, "pair").text);
    if (c->changes.options->gate_each && c->findings[FINDING_REGRESSION].count)
        buffer_add_text(out, "; what grew fails `--gate-each`");
}

/* "No change" must not stand over a table that shows one. */
static void write_ungated(const char *what, struct change change, struct buffer *out)
{
    if (change.before > 0 && (has_grown(change) || has_shrunk(change)))
        buffer_printf(out, "; %s is %s by %.1f%%", what, has_grown(change) ? "up" : "down",
                      100 * fabs(growth(change)) / change.before);
}

static void write_unchanged(const struct comparison *c, struct buffer *out)
{
    bool is_of_functions =
        c->changes.options->shares || (c->table.experiment == RUNS_APART && !c->table.totals_only);
    buffer_add_text(out, "No change");
    if (c->findings[FINDING_ACCEPTED].count || (c->wait.row && c->wait.row->accepted))
        buffer_add_text(out, " but what was accepted");
    else if (!is_of_functions && has_grown(c->blame.gated))
        buffer_printf(out, " of %g%% or more", c->verdict.gates.total_limit);
    else if (!is_of_functions && has_shrunk(c->blame.gated))
        buffer_printf(out, " of %g%% or more", c->changes.options->threshold);
    buffer_printf(out, ": a slowdown of %s%s would have shown",
                  diff_bound(c, c->verdict.detectable).text,
                  is_of_functions ? " in any one function" : "");
    if (c->changes.options->shares)
        return;
    write_ungated(total_name(c), c->changes.whole, out);
    write_ungated("wall time", c->resources[RESOURCE_WALL].change, out);
    write_ungated("peak memory", c->resources[RESOURCE_MEMORY].change, out);
}

void diff_write_outcome(const struct comparison *c, const struct section_context *section,
                        struct buffer *out)
{
    if (c->verdict.outcome == OUTCOME_REGRESSION)
        diff_write_regression(c, section, out);
    else if (c->verdict.outcome == OUTCOME_IMPROVEMENT)
        write_improvement(c, section, out);
    else if (c->verdict.outcome == OUTCOME_INCONCLUSIVE)
        write_inconclusive(c, out);
    else
        write_unchanged(c, out);
    if (c->table.totals_only && c->verdict.outcome != OUTCOME_INCONCLUSIVE)
        buffer_add_text(out, "; without stacks, no function can be named");
}

void section_verdict(void *context, struct buffer *out)
{
    const struct section_context *section = context;
    const struct comparison *c = section->document->comparison;
    static const char *const starts[] = {
        "### ", "### Regression: ", "### Improvement: ", "### Inconclusive: "};
    buffer_add_text(out, starts[c->verdict.outcome]);
    diff_write_outcome(c, section, out);
    if (section->document->checks->failed)
        buffer_add_text(out, "; a limit was exceeded");
    section_given_title(context, out);
}
