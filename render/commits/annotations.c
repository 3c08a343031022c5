/* A suite as workflow commands of GitHub Actions. Each is one line that starts with our own words,
 * so no name can start one of its own. */
#include "render/commits/suite.h"

#include <stdlib.h>

#include "render/commits/suite_words.h"
#include "render/common/escape.h"

/* GitHub shows ten of each level for a step. */
enum { MOST_OF_A_KIND = 3 };

/* `place` may have no path. Frees `message`. */
static void annotate(const char *level, const char *benchmark, struct edit place,
                     struct buffer *message, struct buffer *out)
{
    buffer_printf(out, "::%s ", level);
    if (place.path) {
        buffer_add_text(out, "file=");
        escape_workflow(out, span_of(place.path), true);
        buffer_printf(out, ",line=%u,", place.line);
    }
    buffer_printf(out, "title=flamefold%s", benchmark ? "%3A " : "");
    escape_workflow(out, span_of(benchmark ? benchmark : ""), true);
    buffer_add_text(out, "::");
    escape_workflow(out, buffer_span(message), false);
    buffer_add_char(out, '\n');
    buffer_free(message);
}

/* Only on a line that was edited does a reviewer come across an annotation. */
static struct edit place_of(const struct finding *finding)
{
    const struct source_lines *source = &finding->source;
    if (finding->touch.edit.is_linkable)
        return finding->touch.edit;
    return source->is_linkable && source->line ? (struct edit){source->file, source->line, true}
                                               : (struct edit){0};
}

static void annotate_finding(const char *level, const struct benchmark *benchmark,
                             const struct finding *finding, struct buffer *out)
{
    struct buffer message = {0};
    finding_write_plain(benchmark->comparison, finding, &message);
    annotate(level, benchmark->name, place_of(finding), &message, out);
}

static size_t annotate_kind(const char *level, const struct benchmark *benchmark,
                            enum finding_kind kind, struct buffer *out)
{
    const struct findings *findings = &benchmark->comparison->findings[kind];
    for (size_t i = 0; i < findings->count && i < MOST_OF_A_KIND; i++)
        annotate_finding(level, benchmark, &findings->items[i], out);
    return findings->count;
}

static void annotate_verdict(const char *level, const struct benchmark *benchmark,
                             struct buffer *out)
{
    struct buffer message = {0};
    benchmark_write_verdict(benchmark, NULL, &message);
    annotate(level, benchmark->name, (struct edit){0}, &message, out);
}

static void annotate_compared(const struct benchmark *benchmark, struct buffer *out)
{
    const struct comparison *c = benchmark->comparison;
    bool is_regression = c->verdict.outcome == OUTCOME_REGRESSION;
    size_t located =
        annotate_kind(is_regression || c->changes.options->gate_each ? "error" : "warning",
                      benchmark, FINDING_REGRESSION, out);
    if (c->wait.row && c->verdict.gates.wall == GATE_FAILED)
        annotate_finding("error", benchmark, &c->wait, out);
    else if (is_regression && !located)
        annotate_verdict("error", benchmark, out);
    if (c->verdict.outcome == OUTCOME_INCONCLUSIVE)
        annotate_verdict("warning", benchmark, out);
    annotate_kind("notice", benchmark, FINDING_ACCEPTED, out);
    for (size_t i = 0; i < benchmark->checks->count; i++) {
        struct buffer message = {0};
        if (!benchmark->checks->items[i].failed)
            continue;
        check_write_plain(&benchmark->checks->items[i], &message);
        annotate("error", benchmark->name, (struct edit){0}, &message, out);
    }
}

void suite_write_annotations(const struct suite *suite, struct buffer *out)
{
    struct ranked_benchmarks ranked = suite_rank(suite);
    for (size_t i = 0; i < ranked.count; i++) {
        const struct benchmark *benchmark = ranked.items[i];
        if (benchmark->comparison)
            annotate_compared(benchmark, out);
        else if (benchmark->state == BENCHMARK_FAILED || benchmark->state == BENCHMARK_MISSING)
            annotate_verdict("error", benchmark, out);
    }
    struct buffer verdict = {0};
    suite_write_verdict(suite, NULL, &verdict);
    annotate("notice", NULL, (struct edit){0}, &verdict, out);
    free(ranked.items);
}
