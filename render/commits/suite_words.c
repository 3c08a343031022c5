#include "render/commits/suite_words.h"

#include <stdlib.h>

#include "render/diff/diff.h"
#include "render/diff/figures.h"

const char *benchmark_verdict_name(const struct benchmark *benchmark)
{
    static const char *const names[BENCHMARK_STATES] = {[BENCHMARK_NEW] = "new",
                                                        [BENCHMARK_GONE] = "gone",
                                                        [BENCHMARK_FAILED] = "failed",
                                                        [BENCHMARK_MISSING] = "missing"};
    return benchmark->comparison ? outcome_name(benchmark->comparison->verdict.outcome)
                                 : names[benchmark->state];
}

void benchmark_write_verdict(const struct benchmark *benchmark,
                             const struct section_context *section, struct buffer *out)
{
    static const char *const causes[BENCHMARK_STATES] = {
        [BENCHMARK_NEW] = "the base lacks it, so there is nothing to compare",
        [BENCHMARK_GONE] = "the base has it, and the head does not",
        [BENCHMARK_FAILED] = "",
        [BENCHMARK_MISSING] = "no shard ran it"};
    const struct comparison *c = benchmark->comparison;
    if (!c || c->verdict.outcome != OUTCOME_UNCHANGED)
        buffer_printf(out, "%s: ", benchmark_verdict_name(benchmark));
    if (c) {
        diff_write_outcome(c, section, out);
        return;
    }
    const char *cause = causes[benchmark->state];
    buffer_printf(out, "%s%s", cause, cause[0] && benchmark->reason ? "; " : "");
    diff_write_name(section, benchmark->reason ? benchmark->reason : "", out);
}

bool comparison_shows_change(const struct comparison *c)
{
    const struct change changes[] = {c->changes.whole, c->resources[RESOURCE_WALL].change,
                                     c->resources[RESOURCE_MEMORY].change};
    bool shows = false;
    for (size_t i = 0; i < COUNT_OF(changes); i++)
        shows |= has_grown(changes[i]) || has_shrunk(changes[i]);
    return shows;
}

/* The bound is that of the least sensitive benchmark. */
static void write_unchanged(const struct suite *suite, struct buffer *out)
{
    const struct comparison *weakest = NULL;
    bool has_accepted = false, has_changes = false;
    for (size_t i = 0; i < suite->benchmarks.count; i++) {
        const struct comparison *c = suite->benchmarks.items[i].comparison;
        if (!c)
            continue;
        has_accepted |= suite_blamed(c) != NULL;
        has_changes |= comparison_shows_change(c);
        if (!weakest || diff_percent(c, c->verdict.detectable) >
                            diff_percent(weakest, weakest->verdict.detectable))
            weakest = c;
    }
    buffer_printf(out, "No change%s in %s%s",
                  has_changes && !has_accepted ? " beyond the limits" : "",
                  figure_of(suite_count(suite, BENCHMARK_COMPARED), "benchmark").text,
                  has_accepted ? " but what was accepted" : "");
    if (weakest)
        buffer_printf(out, ": a slowdown of %s would have shown",
                      diff_bound(weakest, weakest->verdict.detectable).text);
}

/* The benchmark that ranks first among those with the suite's own outcome, or NULL. */
static const struct benchmark *find_leader(const struct suite *suite, enum outcome outcome)
{
    struct ranked_benchmarks ranked = suite_rank(suite);
    const struct benchmark *leader = NULL;
    for (size_t i = ranked.count; i-- > 0;)
        if (ranked.items[i]->comparison && ranked.items[i]->comparison->verdict.outcome == outcome)
            leader = ranked.items[i];
    free(ranked.items);
    return leader;
}

static void write_leader(const struct suite *suite, const struct benchmark *leader,
                         const struct section_context *section, struct buffer *out)
{
    size_t others = suite_count_outcome(suite, leader->comparison->verdict.outcome) - 1;
    buffer_add_text(out, " in ");
    diff_write_name(section, leader->name, out);
    if (others)
        buffer_printf(out, ", as in %s", figure_of(others, "other benchmark").text);
    buffer_add_text(out, ": ");
    diff_write_outcome(leader->comparison, section, out);
}

/* `*separator` comes before the next clause. */
static void write_count(size_t count, const char *what, const char **separator, struct buffer *out)
{
    if (!count)
        return;
    buffer_printf(out, "%s%s %s", *separator, figure_of(count, "benchmark").text, what);
    *separator = "; ";
}

void suite_write_verdict(const struct suite *suite, const struct section_context *section,
                         struct buffer *out)
{
    static const char *const starts[] = {"", "Regression", "Improvement", "Inconclusive"};
    enum outcome outcome = suite_outcome(suite);
    const struct benchmark *leader = find_leader(suite, outcome);
    const char *separator = leader ? "; " : ": ";
    buffer_add_text(out, starts[outcome]);
    if (outcome == OUTCOME_UNCHANGED)
        write_unchanged(suite, out);
    else if (leader)
        write_leader(suite, leader, section, out);
    size_t over_limit = 0, new = suite_count(suite, BENCHMARK_NEW);
    for (size_t i = 0; i < suite->benchmarks.count; i++)
        over_limit +=
            suite->benchmarks.items[i].checks && suite->benchmarks.items[i].checks->failed;
    write_count(suite_count(suite, BENCHMARK_FAILED), "failed", &separator, out);
    write_count(suite_count(suite, BENCHMARK_MISSING), "ran in no shard", &separator, out);
    write_count(over_limit, "exceeded a limit", &separator, out);
    if (!suite_count(suite, BENCHMARK_COMPARED))
        write_count(new, new == 1 ? "is new" : "are new", &separator, out);
}

void finding_write_plain(const struct comparison *c, const struct finding *finding,
                         struct buffer *out)
{
    bool is_wait = finding == &c->wait;
    const struct comparison *of = is_wait ? c->waits : c;
    bool is_sure = is_wait || finding->row->status != STATUS_UNCHANGED;
    diff_write_name(NULL, finding->row->function->name, out);
    if (is_wait)
        buffer_add_text(out, " waits longer");
    else
        buffer_printf(out, " %s %s%s, %s of the total", is_sure ? "is" : "may be",
                      status_name(finding->status),
                      finding->row->by_total ? " with what it calls" : "",
                      diff_interval(c, finding->change).text);
    buffer_printf(out, ": %s → %s.", diff_weight(of, finding->change.before).text,
                  diff_weight(of, finding->change.after).text);
    buffer_add_text(out, finding->row->accepted ? " That is accepted. " : " ");
    diff_write_touch(NULL, finding->touch, out);
    buffer_add_char(out, '.');
}

void check_write_plain(const struct check *check, struct buffer *out)
{
    buffer_printf(out, "%s takes %.2f%%, and the limit is %g%%.",
                  check->pattern ? check->pattern : "Unnamed code", check->percent, check->limit);
}
