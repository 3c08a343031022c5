/* The last step of a comparison: from its findings to the verdict and the reason for it. */
#include "aggregate/compare/steps.h"

#include <math.h>
#include <stdlib.h>

#include "aggregate/compare/likeness.h"

/* A new function needs about this many samples to stand out from chance. */
enum { SAMPLES_TO_SHOW = 10 };

/* With more of the weight in truncated stacks, a caller's growth could go unseen. */
static const double MOST_TRUNCATED = 0.1;

/* The samples of a run miss a few percent of its CPU time, more or less by chance. */
static const double MOST_UNSAMPLED_GROWTH = 0.1;

static const char PRUNED[] = "a profile was pruned, so its small functions count for their callers";
static const char INCOMPLETE[] = "a recording was cut short";

static double samples_of(const struct run_set *run_set, enum side side)
{
    double samples = 0;
    for (size_t r = 0; r < run_set->runs.count; r++)
        samples += run_set->runs.items[r].side == side ? run_set->runs.items[r].total.samples : 0;
    return samples;
}

static bool has_empty_run(const struct run_set *run_set)
{
    for (size_t r = 0; r < run_set->runs.count; r++)
        if (!(run_set->runs.items[r].total.weight > 0))
            return true;
    return false;
}

/* Scaling makes a function that alone kept its weight seem to have changed. */
static bool only_stood_still(const struct comparison *comparison, struct change change)
{
    const struct speeds *speeds = &comparison->noise_model.speeds;
    if (speeds->scaling != SCALED || !(change.before > 0 && change.after > 0))
        return false;
    double scaled = log(change.after / change.before);
    return fabs(scaled + log(speeds->alike)) < fabs(scaled) / 5;
}

/* What else could have caused a regression, or NULL. Pruning, truncation and missing symbols only
 * shift weight between functions, so they cannot explain growth that the whole shows too. */
static const char *doubt_about(const struct comparison *comparison, struct change change)
{
    const struct run_set *run_set = comparison->run_set;
    struct change scaled = comparison->scaled;
    double share = growth(change) / comparison->noise_model.total;
    if (has_empty_run(run_set))
        return "a run has no samples";
    if (profile_is_incomplete(&run_set->profile))
        return INCOMPLETE;
    if (only_stood_still(comparison, change))
        return "all else got faster while a function kept its time, so either the machine is "
               "faster and the function slower, or neither is";
    if (growth(scaled) > fmax(growth(change), scaled.noise) / 2)
        return NULL;
    if (profile_is_pruned(&run_set->profile))
        return PRUNED;
    if (comparison->too_many_changes)
        return "too many functions changed to tell which of them were only renamed";
    if (fabs(run_set_truncated(run_set, HEAD) - run_set_truncated(run_set, BASE)) > share / 2)
        return "the sides differ in how many stacks are truncated";
    if (run_set_unnamed(run_set, BASE) - run_set_unnamed(run_set, HEAD) > fmax(share / 2, 0.05) ||
        run_set_unnamed(run_set, HEAD) - run_set_unnamed(run_set, BASE) > fmax(share / 2, 0.05))
        return "the sides differ in how many samples have a name";
    return NULL;
}

static void set_doubts_apart(struct comparison *comparison)
{
    size_t kept = 0;
    for (size_t i = 0; i < comparison->regressions.count; i++) {
        struct finding finding = comparison->regressions.items[i];
        const char *doubt = doubt_about(comparison, finding.change);
        if (doubt)
            ARRAY_PUSH(comparison->doubts, finding);
        else
            comparison->regressions.items[kept++] = finding;
        comparison->reason = comparison->reason ? comparison->reason : doubt;
    }
    comparison->regressions.count = kept;
}

/* Where the whole got slower, a function that merely kept its time did not get faster. */
static void drop_false_improvements(struct comparison *comparison)
{
    size_t kept = 0;
    for (size_t i = 0; i < comparison->improvements.count; i++) {
        struct finding finding = comparison->improvements.items[i];
        if (only_stood_still(comparison, finding.change)) {
            comparison->rows[finding.row - comparison->rows].status = STATUS_UNCHANGED;
            free(finding.portions.items);
        } else {
            comparison->improvements.items[kept++] = finding;
        }
    }
    comparison->improvements.count = kept;
}

/* As a share of the base's CPU time; 0 unless all runs were measured. */
static double unsampled_growth(const struct run_set *run_set)
{
    double unsampled[SIDES] = {0}, base_ns = 0;
    for (const struct run *run = run_set->runs.items;
         run < run_set->runs.items + run_set->runs.count; run++) {
        if (!run->input.measures.runs)
            return 0;
        double part = run->worth / (double)run_set->run_counts[run->side];
        unsampled[run->side] += run->unsampled_ns * part;
        base_ns += run->side == BASE ? (double)run->input.measures.cpu_ns * part : 0;
    }
    return base_ns > 0 ? (unsampled[HEAD] - unsampled[BASE]) / base_ns : 0;
}

/* What could hide a regression, or NULL. */
static const char *blind_spot(const struct comparison *comparison)
{
    struct run_set *run_set = comparison->run_set;
    double samples = fmin(samples_of(run_set, BASE), samples_of(run_set, HEAD));
    double truncated = fmax(run_set_truncated(run_set, BASE), run_set_truncated(run_set, HEAD));
    double threshold = comparison->options->threshold > 0 ? comparison->options->threshold : 1;
    if (has_empty_run(run_set))
        return "a run has no samples";
    if (profile_is_incomplete(&run_set->profile))
        return INCOMPLETE;
    if (profile_is_pruned(&run_set->profile))
        return PRUNED;
    if (samples * threshold / 100 < SAMPLES_TO_SHOW)
        return profile_format(
            &run_set->profile,
            "too few samples: one side has about %.0f, and a change of %g%% needs %.0f to show",
            samples, threshold, ceil(SAMPLES_TO_SHOW * 100 / threshold));
    if (truncated > MOST_TRUNCATED)
        return profile_format(
            &run_set->profile,
            "%.0f%% of one side is in truncated stacks, whose callers are unknown",
            100 * truncated);
    if (!comparison->options->shares &&
        unsampled_growth(run_set) > fmax(MOST_UNSAMPLED_GROWTH, threshold / 100))
        return profile_format(&run_set->profile,
                              "CPU time that is in no sample adds %.0f%% to the total",
                              100 * unsampled_growth(run_set));
    struct change whole = comparison->whole;
    if (!comparison->options->shares && has_grown(whole) &&
        100 * growth(whole) / whole.before > fmax(comparison->options->gate_total, threshold))
        return profile_format(&run_set->profile,
                              "the total grew by %.0f%%, though not alike and in no one function",
                              100 * growth(whole) / whole.before);
    return NULL;
}

static void judge_whole(struct comparison *comparison)
{
    const struct speeds *speeds = &comparison->noise_model.speeds;
    struct change alike = comparison->whole;
    if (speeds->scaling == SCALED_TO_SHARES || has_empty_run(comparison->run_set) ||
        profile_is_incomplete(&comparison->run_set->profile))
        return;
    alike.after = alike.before * speeds->alike;
    comparison->slower_alike = has_grown(alike) && has_grown(comparison->whole);
    comparison->faster_alike = has_shrunk(alike) && has_shrunk(comparison->whole);
    comparison->total_fails =
        comparison->slower_alike && 100 * (speeds->alike - 1) > comparison->options->gate_total;
}

static bool has_improved(const struct comparison *comparison)
{
    if (comparison->improvements.count)
        return true;
    return comparison->faster_alike &&
           100 * (1 / comparison->noise_model.speeds.alike - 1) > comparison->options->gate_total;
}

void verdict_decide(struct comparison *comparison)
{
    judge_whole(comparison);
    set_doubts_apart(comparison);
    drop_false_improvements(comparison);
    if (comparison->regressions.count || comparison->total_fails) {
        comparison->verdict = VERDICT_REGRESSION;
        comparison->reason = NULL;
        return;
    }
    comparison->reason = comparison->reason ? comparison->reason : blind_spot(comparison);
    comparison->verdict = comparison->reason         ? VERDICT_INCONCLUSIVE
                          : has_improved(comparison) ? VERDICT_IMPROVEMENT
                                                     : VERDICT_UNCHANGED;
}

void verdict_decide_by_totals(struct comparison *comparison)
{
    if (has_empty_run(comparison->run_set))
        comparison->reason = "a run has no samples";
    else if (profile_is_incomplete(&comparison->run_set->profile))
        comparison->reason = INCOMPLETE;
    else if (comparison->options->shares)
        comparison->reason = "a run has no stacks, so there are no shares to compare";
    if (comparison->reason) {
        comparison->verdict = VERDICT_INCONCLUSIVE;
        return;
    }
    struct change whole = comparison->whole = comparison->scaled;
    if (fabs(growth(whole)) <= fmax(whole.noise, comparison->noise_model.threshold))
        return;
    if (!likeness_of_recorders(comparison->run_set) &&
        100 * fabs(growth(whole)) / whole.before <= comparison->options->gate_total) {
        comparison->reason = UNLIKE_RECORDERS;
        comparison->verdict = VERDICT_INCONCLUSIVE;
        return;
    }
    comparison->total_fails = comparison->slower_alike = growth(whole) > 0;
    comparison->faster_alike = !comparison->slower_alike;
    comparison->verdict = comparison->total_fails ? VERDICT_REGRESSION : VERDICT_IMPROVEMENT;
}
