/* The sections of a suite's comment, and of its page. */
#include "render/commits/suite.h"

#include <stdlib.h>

#include "render/commits/suite_words.h"
#include "render/common/escape.h"
#include "render/diff/diff.h"
#include "render/diff/figures.h"

/* With short names, a row of the table is shorter than this. */
enum { ROW_CHARACTERS = 250 };
enum { MOST_IN_PAGE = 100 };

static void section_suite_verdict(void *context, struct buffer *out)
{
    const struct section_context *section = context;
    buffer_add_text(out, "### ");
    suite_write_verdict(section->document->suite, section, out);
    section_given_title(context, out);
}

static void add_strong(const struct section_context *section, struct table *table, const char *text,
                       bool is_strong)
{
    if (!is_strong)
        table_add(table, text);
    else
        table_printf(table, section->html ? "<strong>%s</strong>" : "**%s**", text);
}

static void add_measure(const struct section_context *section, struct table *table,
                        const struct comparison *c, enum resource resource, enum gate gate)
{
    struct change change = c->resources[resource].change;
    if (!c->resources[resource].runs)
        table_add(table, NULL);
    else if (change.noise < change.before || has_grown(change))
        add_strong(section, table, diff_own_interval(c, change).text, gate == GATE_FAILED);
    else
        table_printf(table, "%s, unsure", diff_relative(change).text);
}

static void add_blamed(const struct section_context *section, struct table *table,
                       const struct comparison *c)
{
    const struct finding *blamed = suite_blamed(c);
    struct buffer cell = {0};
    if (blamed) {
        section_write_name(section, blamed->row->function->name, true, &cell);
        buffer_printf(&cell, " %s%s",
                      blamed == &c->wait ? "waits" : diff_growth(c, growth(blamed->change)).text,
                      blamed->row->accepted ? ", accepted" : "");
    }
    table_add(table, buffer_text(&cell));
    buffer_free(&cell);
}

static void add_compared(const struct section_context *section, struct table *table,
                         const struct benchmark *benchmark)
{
    const struct comparison *c = benchmark->comparison;
    const struct verdict *verdict = &c->verdict;
    struct figure words = figure_format("%s", outcome_name(verdict->outcome));
    if (verdict->outcome == OUTCOME_UNCHANGED && suite_blamed(c))
        words = figure_format("accepted");
    else if (verdict->outcome == OUTCOME_UNCHANGED && comparison_shows_change(c))
        words = figure_format("within its limits");
    else if (verdict->outcome == OUTCOME_UNCHANGED)
        words = figure_format("unchanged (%s would show)", diff_bound(c, verdict->detectable).text);
    if (benchmark->checks->failed)
        words = figure_format("%s, over a limit", outcome_name(verdict->outcome));
    add_strong(section, table, words.text,
               verdict->outcome == OUTCOME_REGRESSION || benchmark->checks->failed);
    add_measure(section, table, c, RESOURCE_CPU,
                c->resources[RESOURCE_CPU].is_total ? verdict->gates.total : GATE_PASSED);
    add_measure(section, table, c, RESOURCE_WALL, verdict->gates.wall);
    add_measure(section, table, c, RESOURCE_MEMORY, verdict->gates.memory);
    add_blamed(section, table, c);
}

static void add_uncompared(const struct section_context *section, struct table *table,
                           const struct benchmark *benchmark)
{
    struct measures head = benchmark->head;
    add_strong(section, table, benchmark_verdict_name(benchmark),
               benchmark->state == BENCHMARK_FAILED || benchmark->state == BENCHMARK_MISSING);
    table_add(table, head.runs ? figure_weight(head.cpu_ns, UNIT_NANOSECONDS).text : NULL);
    table_add(table, head.runs ? figure_weight(head.wall_ns, UNIT_NANOSECONDS).text : NULL);
    table_add(table, head.runs ? figure_weight(head.peak_rss_bytes, UNIT_BYTES).text : NULL);
    table_add(table, NULL);
}

/* Every benchmark keeps its row for as long as anything else can be cut. */
static void section_benchmarks(void *context, struct buffer *out)
{
    static const struct column columns[] = {{"Benchmark", COLUMN_NAME},
                                            {"Verdict", COLUMN_MARKUP},
                                            {"CPU time", COLUMN_NUMBER_MARKUP},
                                            {"Wall time", COLUMN_NUMBER_MARKUP},
                                            {"Peak memory", COLUMN_NUMBER_MARKUP},
                                            {"Function", COLUMN_MARKUP},
                                            {0}};
    const struct section_context *section = context;
    struct ranked_benchmarks ranked = suite_rank(section->document->suite);
    size_t most = section->is_cramped
                      ? section->document->options->max_length / ROW_CHARACTERS / 2 + 1
                      : SIZE_MAX;
    struct table table = {.columns = columns};
    for (size_t i = 0; i < ranked.count && i < most; i++) {
        table_add(&table, section_fit_name(section, ranked.items[i]->name));
        (ranked.items[i]->comparison ? add_compared : add_uncompared)(section, &table,
                                                                      ranked.items[i]);
    }
    section_finish_table(section, &table, ranked.count, "more benchmark", out);
    free(ranked.items);
}

static void section_commits(void *context, struct buffer *out)
{
    const struct section_context *section = context;
    const struct suite *suite = section->document->suite;
    bool has_work = false;
    for (size_t i = 0; i < suite->benchmarks.count; i++) {
        const struct comparison *c = suite->benchmarks.items[i].comparison;
        has_work |= c && c->table.work > 0;
    }
    buffer_add_text(out, "From ");
    section_write_name(section, suite->labels[BASE], false, out);
    buffer_add_text(out, " to ");
    section_write_name(section, suite->labels[HEAD], false, out);
    buffer_printf(out, ". ± is what noise alone could explain.%s",
                  has_work ? " Where a benchmark counts its work, times are for each unit." : "");
}

static bool has_something_to_say(const struct benchmark *benchmark)
{
    const struct comparison *c = benchmark->comparison;
    if (!c)
        return benchmark->reason;
    const struct note *first = notes_by_rank(benchmark->notes, 0);
    return c->verdict.outcome != OUTCOME_UNCHANGED || suite_blamed(c) ||
           c->verdict.may_be_fixed_time || benchmark->checks->failed ||
           (first && first->is_warning);
}

/* A graph's script takes the whole document for its own, so each has a frame. The frame is one
 * line, since a blank one would end it for Markdown. */
static void write_graph(const struct benchmark *benchmark, struct buffer *out)
{
    buffer_add_text(out, "<figure><iframe width=\"100%\" height=\"480\" title=\"");
    escape_xml(out, span_of(benchmark->name));
    buffer_add_text(out, "\" srcdoc=\"");
    escape_xml(out, span_of("<!DOCTYPE html><body style=\"margin:0\">"));
    size_t start = 0;
    for (size_t i = 0; i <= benchmark->graph.size; i++) {
        int c = i < benchmark->graph.size ? benchmark->graph.at[i] : '\n';
        if (c != '\n' && c != '\r' && c != '\t')
            continue;
        escape_xml(out, span_from(span_head(benchmark->graph, i), start));
        buffer_printf(out, "&#%d;", c);
        start = i + 1;
    }
    buffer_add_text(out, "\"></iframe></figure>\n");
}

static void end_paragraph(struct buffer *out)
{
    while (!span_ends(buffer_span(out), "\n\n"))
        buffer_add_char(out, '\n');
}

static void write_sections(struct section_context *section, section_writer *const *writers,
                           struct buffer *out)
{
    for (; *writers; writers++) {
        (*writers)(section, out);
        end_paragraph(out);
    }
}

static void write_compared(struct section_context section, const struct benchmark *benchmark,
                           struct buffer *out)
{
    struct document document =
        diff_document(benchmark->comparison, benchmark->checks, benchmark->notes,
                      section.document->options, section.document->templates);
    section.document = &document;
    write_sections(&section,
                   (section_writer *const[]){section_checks, section_runs, section_findings,
                                             section_notes, NULL},
                   out);
    if (section.html && benchmark->graph.size)
        write_graph(benchmark, out);
    end_paragraph(out);
    buffer_add_text(out, "<details><summary>What was measured</summary>\n\n");
    write_sections(&section, (section_writer *const[]){section_overall, NULL}, out);
    if (section.html)
        write_sections(
            &section,
            (section_writer *const[]){section_largest, section_method, section_recording, NULL},
            out);
    buffer_add_text(out, "</details>\n\n");
}

/* A page has any benchmark. A comment has only those that need more than their row. */
static void section_suite_findings(void *context, struct buffer *out)
{
    const struct section_context *section = context;
    struct ranked_benchmarks ranked = suite_rank(section->document->suite);
    size_t wanted = 0,
           most = section->html ? section_rows_or(section, MOST_IN_PAGE) : section->rows;
    for (size_t i = 0; i < ranked.count; i++) {
        const struct benchmark *benchmark = ranked.items[i];
        if (!(section->html || has_something_to_say(benchmark)) || wanted++ >= most)
            continue;
        buffer_add_text(out, "#### ");
        section_write_name(section, benchmark->name, false, out);
        buffer_add_text(out, " · ");
        benchmark_write_verdict(benchmark, section, out);
        end_paragraph(out);
        if (benchmark->comparison)
            write_compared(*section, benchmark, out);
    }
    if (wanted > most)
        buffer_printf(out, "The findings of %s are not shown.\n",
                      figure_of(wanted - most, "more benchmark").text);
    free(ranked.items);
}

struct document suite_document(const struct suite *suite, const struct report_options *options,
                               const struct templates *templates)
{
    static const struct slot slots[] = {
        {"title", section_title},
        {"verdict", section_suite_verdict},
        {"benchmarks", section_benchmarks},
        {"commits", section_commits},
        {"notes", section_notes},
        {"findings", section_suite_findings},
        {0},
    };
    return (struct document){.templates = templates,
                             .template_name = "compare.md",
                             .default_title = "Benchmarks",
                             .slots = slots,
                             .options = options,
                             .notes = &suite->notes,
                             .suite = suite};
}
