/* A suite as the XML of JUnit, which CI services show as tests. Each benchmark is a test case. */
#include "render/commits/suite.h"

#include "render/commits/suite_words.h"
#include "render/common/escape.h"
#include "render/common/figures.h"

enum { MOST_FINDINGS = 10 };

enum result { RESULT_PASSED, RESULT_FAILURE, RESULT_ERROR, RESULT_SKIPPED, RESULTS };

static enum result result_of(const struct benchmark *benchmark)
{
    const struct comparison *c = benchmark->comparison;
    if (!c)
        return benchmark->state == BENCHMARK_NEW || benchmark->state == BENCHMARK_GONE
                   ? RESULT_SKIPPED
                   : RESULT_ERROR;
    if (c->verdict.outcome == OUTCOME_REGRESSION || benchmark->checks->failed ||
        (c->changes.options->gate_each && c->findings[FINDING_REGRESSION].count))
        return RESULT_FAILURE;
    return c->verdict.outcome == OUTCOME_INCONCLUSIVE ? RESULT_SKIPPED : RESULT_PASSED;
}

/* The file may be printed to a job's log, where "##[" starts a command anywhere in a line. */
static void write_text(struct span text, struct buffer *out)
{
    while (text.size) {
        const char *bracket = memchr(text.at, '[', text.size);
        escape_xml(out, span_split(&text, '['));
        buffer_repeat(out, "&#91;", bracket != NULL);
    }
}

/* It starts with our own mark, since "::" would start a command there too. Empties `line`. */
static void write_line(struct buffer *line, struct buffer *out)
{
    buffer_add_text(out, "\n- ");
    write_text(buffer_span(line), out);
    line->size = 0;
}

static void write_details(const struct benchmark *benchmark, struct buffer *out)
{
    const struct comparison *c = benchmark->comparison;
    struct buffer line = {0};
    for (size_t i = 0; i < benchmark->checks->count; i++) {
        check_write_plain(&benchmark->checks->items[i], &line);
        write_line(&line, out);
    }
    if (c->wait.row) {
        finding_write_plain(c, &c->wait, &line);
        write_line(&line, out);
    }
    for (enum finding_kind kind = 0; kind < FINDING_KINDS; kind++) {
        for (size_t i = 0; i < c->findings[kind].count && i < MOST_FINDINGS; i++) {
            finding_write_plain(c, &c->findings[kind].items[i], &line);
            write_line(&line, out);
        }
        if (c->findings[kind].count > MOST_FINDINGS)
            buffer_printf(out, "\n- and %s",
                          figure_of(c->findings[kind].count - MOST_FINDINGS, "more function").text);
    }
    buffer_free(&line);
}

static void write_case(const struct benchmark *benchmark, struct buffer *out)
{
    static const char *const elements[RESULTS] = {"system-out", "failure", "error", "skipped"};
    enum result result = result_of(benchmark);
    struct buffer verdict = {0};
    benchmark_write_verdict(benchmark, NULL, &verdict);
    buffer_repeat(&verdict, "; a limit was exceeded",
                  benchmark->checks && benchmark->checks->failed);
    buffer_add_text(out, "<testcase classname=\"flamefold\" name=\"");
    write_text(span_of(benchmark->name), out);
    buffer_printf(out, "\">\n<%s", elements[result]);
    if (result != RESULT_PASSED) {
        buffer_add_text(out, " message=\"");
        write_text(buffer_span(&verdict), out);
        buffer_add_char(out, '"');
    }
    buffer_add_char(out, '>');
    write_text(buffer_span(&verdict), out);
    if (benchmark->comparison)
        write_details(benchmark, out);
    buffer_printf(out, "</%s>\n</testcase>\n", elements[result]);
    buffer_free(&verdict);
}

void suite_write_junit(const struct suite *suite, struct buffer *out)
{
    struct buffer cases = {0};
    size_t counts[RESULTS] = {0}, tests = 0;
    for (size_t i = 0; i < suite->benchmarks.count; i++) {
        const struct benchmark *benchmark = &suite->benchmarks.items[i];
        if (benchmark->state == BENCHMARK_LEFT_OUT)
            continue;
        tests++;
        counts[result_of(benchmark)]++;
        write_case(benchmark, &cases);
    }
    buffer_printf(out,
                  "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n"
                  "<testsuite name=\"flamefold\" tests=\"%zu\" failures=\"%zu\" errors=\"%zu\" "
                  "skipped=\"%zu\">\n%s</testsuite>\n</testsuites>\n",
                  tests, counts[RESULT_FAILURE], counts[RESULT_ERROR], counts[RESULT_SKIPPED],
                  buffer_text(&cases));
    buffer_free(&cases);
}
