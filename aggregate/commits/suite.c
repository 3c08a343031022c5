#include "aggregate/commits/suite.h"

#include <math.h>
#include <stdlib.h>

struct benchmark *suite_find(const struct suite *suite, const char *name)
{
    for (size_t i = 0; i < suite->benchmarks.count; i++)
        if (strcmp(suite->benchmarks.items[i].name, name) == 0)
            return &suite->benchmarks.items[i];
    return NULL;
}

size_t suite_count(const struct suite *suite, enum benchmark_state state)
{
    size_t count = 0;
    for (size_t i = 0; i < suite->benchmarks.count; i++)
        count += suite->benchmarks.items[i].state == state;
    return count;
}

size_t suite_count_outcome(const struct suite *suite, enum outcome outcome)
{
    size_t count = 0;
    for (size_t i = 0; i < suite->benchmarks.count; i++) {
        const struct comparison *comparison = suite->benchmarks.items[i].comparison;
        count += comparison && comparison->verdict.outcome == outcome;
    }
    return count;
}

enum outcome suite_outcome(const struct suite *suite)
{
    if (suite_count_outcome(suite, OUTCOME_REGRESSION))
        return OUTCOME_REGRESSION;
    if (suite_count_outcome(suite, OUTCOME_INCONCLUSIVE) || suite_count(suite, BENCHMARK_FAILED) ||
        suite_count(suite, BENCHMARK_MISSING) || !suite_count(suite, BENCHMARK_COMPARED))
        return OUTCOME_INCONCLUSIVE;
    return suite_count_outcome(suite, OUTCOME_IMPROVEMENT) ? OUTCOME_IMPROVEMENT
                                                           : OUTCOME_UNCHANGED;
}

const struct finding *suite_blamed(const struct comparison *comparison)
{
    static const enum finding_kind kinds[] = {[OUTCOME_UNCHANGED] = FINDING_ACCEPTED,
                                              [OUTCOME_REGRESSION] = FINDING_REGRESSION,
                                              [OUTCOME_IMPROVEMENT] = FINDING_IMPROVEMENT,
                                              [OUTCOME_INCONCLUSIVE] = FINDING_UNSETTLED};
    const struct verdict *verdict = &comparison->verdict;
    const struct findings *findings = &comparison->findings[kinds[verdict->outcome]];
    if (comparison->wait.row && (verdict->gates.wall == GATE_FAILED || !findings->count))
        return &comparison->wait;
    return findings->count ? findings->items : NULL;
}

/* Lower comes first. */
static int urgency_of(const struct benchmark *benchmark)
{
    static const int by_outcome[] = {[OUTCOME_REGRESSION] = 0,
                                     [OUTCOME_INCONCLUSIVE] = 3,
                                     [OUTCOME_IMPROVEMENT] = 4,
                                     [OUTCOME_UNCHANGED] = 7};
    const struct comparison *comparison = benchmark->comparison;
    if (!comparison)
        return benchmark->state == BENCHMARK_NEW || benchmark->state == BENCHMARK_GONE ? 6 : 1;
    int urgency = by_outcome[comparison->verdict.outcome];
    if (urgency && benchmark->checks->failed)
        return 2;
    return comparison->verdict.outcome == OUTCOME_UNCHANGED && suite_blamed(comparison) ? 5
                                                                                        : urgency;
}

static double size_of(const struct benchmark *benchmark)
{
    const struct comparison *comparison = benchmark->comparison;
    if (!comparison || comparison->verdict.outcome == OUTCOME_UNCHANGED)
        return 0;
    return fabs(growth(comparison->changes.whole)) / fmax(comparison->changes.whole.before, 1);
}

static int compare_benchmarks(const void *left, const void *right)
{
    const struct benchmark *a = *(const struct benchmark *const *)left,
                           *b = *(const struct benchmark *const *)right;
    if (urgency_of(a) != urgency_of(b))
        return COMPARE(urgency_of(a), urgency_of(b));
    return size_of(a) != size_of(b) ? COMPARE(size_of(b), size_of(a)) : COMPARE(a, b);
}

struct ranked_benchmarks suite_rank(const struct suite *suite)
{
    struct ranked_benchmarks ranked = {0};
    for (size_t i = 0; i < suite->benchmarks.count; i++)
        if (suite->benchmarks.items[i].state != BENCHMARK_LEFT_OUT)
            ARRAY_PUSH(ranked, &suite->benchmarks.items[i]);
    ARRAY_SORT(ranked, compare_benchmarks);
    return ranked;
}

static bool adopt_commits(struct suite *suite, struct suite *shard, struct error *err)
{
    if (!suite->edits) {
        memcpy(suite->commits, shard->commits, sizeof suite->commits);
        memcpy(suite->labels, shard->labels, sizeof suite->labels);
        suite->edits = shard->edits;
        suite->source_url = shard->source_url;
        suite->options = shard->options;
        shard->options = (struct option_values){0};
    }
    if (strcmp(suite->commits[BASE], shard->commits[BASE]) != 0 ||
        strcmp(suite->commits[HEAD], shard->commits[HEAD]) != 0)
        return fail(err, "it compares %.12s with %.12s, and the folders before it %.12s with %.12s",
                    shard->commits[BASE], shard->commits[HEAD], suite->commits[BASE],
                    suite->commits[HEAD]);
    return strcmp(suite->edits, shard->edits) == 0 ||
           fail(err, "its head has other uncommitted changes than that of the folders before it");
}

bool suite_merge(struct suite *suite, struct suite *shard, struct error *err)
{
    if (!adopt_commits(suite, shard, err))
        return false;
    notes_add_all(&suite->notes, &shard->notes);
    for (size_t i = 0; i < shard->benchmarks.count; i++) {
        struct benchmark *from = &shard->benchmarks.items[i];
        if (!suite_find(suite, from->name))
            ARRAY_PUSH(suite->benchmarks,
                       (struct benchmark){.name = from->name, .state = BENCHMARK_MISSING});
        struct benchmark *to = suite_find(suite, from->name);
        if (from->state == BENCHMARK_LEFT_OUT || from->state == BENCHMARK_MISSING)
            continue;
        if (to->state != BENCHMARK_MISSING && to->state != BENCHMARK_GONE)
            return fail(err, "the benchmark '%s' is in an earlier folder too", from->name);
        free(to->options.items);
        *to = *from;
        from->options = (struct option_values){0};
        from->sources = (struct sources){0};
    }
    return true;
}

void suite_free(struct suite *suite)
{
    for (size_t i = 0; i < suite->benchmarks.count; i++) {
        free(suite->benchmarks.items[i].options.items);
        sources_free(&suite->benchmarks.items[i].sources);
    }
    free(suite->benchmarks.items);
    free(suite->options.items);
    notes_free(&suite->notes);
    registry_free(&suite->texts);
}
