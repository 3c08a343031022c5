#include "aggregate/compare/doubts.h"

#include <math.h>

#include "aggregate/compare/likeness.h"

/* A new function needs about this many samples to stand out from chance. */
enum { SAMPLES_TO_SHOW = 10 };

/* With more of the weight in truncated stacks, a caller's growth could go unseen. */
static const double MOST_TRUNCATED = 0.1;

static const char PRUNED[] = "a profile was pruned, so its small functions count for their callers";

const char *doubt_about_runs(const struct run_table *table)
{
    for (size_t r = 0; r < table->count; r++)
        if (!(table->runs[r].total.weight > 0))
            return "a run has no samples";
    return profile_is_incomplete(table->profile) ? "a recording was cut short" : NULL;
}

/* Pruning, truncation and missing symbols only shift weight between functions, so they cannot
 * explain growth that the whole shows too. */
const char *doubt_about_growth(const struct changes *changes, struct change change)
{
    const struct run_table *table = changes->table;
    double share = growth(change) / changes->whole.before;
    if (doubt_about_runs(table) ||
        growth(changes->scaled) > fmax(growth(change) / 2, changes->scaled.error))
        return doubt_about_runs(table);
    if (profile_is_pruned(table->profile))
        return PRUNED;
    if (fabs(run_table_truncated(table, HEAD) - run_table_truncated(table, BASE)) > share / 2)
        return "the sides differ in how many stacks are truncated";
    if (fabs(run_table_unnamed(table, HEAD) - run_table_unnamed(table, BASE)) >
        fmax(share / 2, NOTABLE_UNNAMED))
        return "the sides differ in how many samples have a name";
    return NULL;
}

const char *doubt_about_sight(const struct changes *changes)
{
    const struct run_table *table = changes->table;
    double samples[SIDES] = {0};
    for (size_t r = 0; r < table->count; r++)
        samples[table->runs[r].side] += table->runs[r].total.samples;
    double fewest = fmin(samples[BASE], samples[HEAD]);
    double truncated = fmax(run_table_truncated(table, BASE), run_table_truncated(table, HEAD));
    double threshold = changes->options->threshold > 0 ? changes->options->threshold : 1;
    if (doubt_about_runs(table))
        return doubt_about_runs(table);
    if (table->totals_only)
        return changes->options->shares ? "a run has no stacks, so there are no shares to compare"
                                        : NULL;
    if (profile_is_pruned(table->profile))
        return PRUNED;
    if (fewest * threshold / 100 < SAMPLES_TO_SHOW)
        return profile_format(
            table->profile,
            "too few samples: one side has about %.0f, and a change of %g%% needs %.0f to show",
            fewest, threshold, ceil(SAMPLES_TO_SHOW * 100 / threshold));
    if (truncated > MOST_TRUNCATED)
        return profile_format(
            table->profile, "%.0f%% of one side is in truncated stacks, whose callers are unknown",
            100 * truncated);
    return NULL;
}
