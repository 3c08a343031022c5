#include "aggregate/compare/verdict.h"

#include <math.h>

#include "aggregate/compare/doubts.h"
#include "aggregate/compare/likeness.h"
#include "aggregate/statistics/sequence.h"

/* A change that is this many standard errors beyond its limit is found nine times in ten. */
static const double POWER = 1.28;
/* A total that changed waits for this many pairs for its cause to be named. */
enum { PAIRS_TO_NAME = 9 };
/* Totals that differ by less than this part are the same "to within a hair". */
static const double HAIR = 0.005;

struct judge {
    const struct blame *blame;
    const struct changes *changes;
    const struct resource_change *resources;
    struct findings *findings;
    bool wall_is_near_limit;
    struct verdict verdict;
};

static enum gate gate_of(struct change change, double suspect, double limit)
{
    if (!(growth(change) > 0) || growth(change) < suspect)
        return GATE_PASSED;
    return has_grown(change) && growth(change) >= limit ? GATE_FAILED : GATE_OPEN;
}

/* The percentage that the machine may add to the total's limit. One that the user chose holds. */
static double doubt_about_machine(const struct changes *changes)
{
    bool holds = changes->table->experiment != RUNS_APART || !isnan(changes->options->gate_total);
    return holds ? 0
                 : (100 + changes->total_limit) * (noise_model_swing(&changes->noise_model, 1) - 1);
}

static void judge_total(struct judge *judge)
{
    const struct changes *changes = judge->changes;
    const struct compare_options *options = changes->options;
    struct change gated = judge->blame->gated;
    bool is_chosen = !isnan(options->gate_total), is_alike = likeness_of_recorders(changes->table);
    double limit = changes->total_limit, suspect = is_chosen ? limit : options->threshold;
    double doubt = doubt_about_machine(changes);
    /* A total with no stacks stands for its one function, whose test allows for the machine. It
     * does not allow for the cost of sampling only one side, so then any growth leaves a doubt. */
    if (changes->table->totals_only && !is_alike) {
        suspect = fmin(limit, options->threshold);
    } else if (changes->table->totals_only && has_grown(changes->scaled)) {
        limit = suspect;
        doubt = 0;
    }
    judge->verdict.total_limit = limit;
    judge->verdict.total = gate_of(gated, changes->whole.before * suspect / 100,
                                   changes->whole.before * (limit + doubt) / 100);
}

/* Other jobs make the wall time noisy, by keeping its threads from their CPUs. Without that time it
 * is steady, and so decides what the wall time itself leaves in doubt. It decides no more than
 * that, since threads also keep each other waiting. But between runs that are not pairs other jobs
 * may have met only one side, so there the wall time does not fail alone. */
static enum gate gate_of_wall(struct change wall, struct change unqueued, double part,
                              bool is_paired)
{
    double limit = wall.before * part, steady_limit = unqueued.before * part;
    enum gate plain = gate_of(wall, limit, limit),
              steady = gate_of(unqueued, steady_limit, steady_limit);
    if (plain != GATE_PASSED && steady == GATE_FAILED)
        return GATE_FAILED;
    if (plain == GATE_FAILED)
        return is_paired ? GATE_FAILED : GATE_OPEN;
    bool may_be_over = plain == GATE_OPEN || growth(wall) + wall.noise / 2 >= limit;
    return steady != GATE_PASSED && may_be_over ? GATE_OPEN : GATE_PASSED;
}

/* The growth of CPU time that the gate leaves out, as accepted or filtered, is left out of the wall
 * time too. So is all of it between runs that are not pairs, where it may be the machine's. */
static void judge_resources(struct judge *judge, double accepted_wait)
{
    const struct changes *changes = judge->changes;
    const struct compare_options *options = changes->options;
    struct change cpu = judge->resources[RESOURCE_CPU].change,
                  wall = judge->resources[RESOURCE_WALL].change,
                  unqueued = judge->resources[RESOURCE_UNQUEUED].change,
                  memory = judge->resources[RESOURCE_MEMORY].change,
                  alone = judge->resources[RESOURCE_CPU_ALONE].change;
    if (!isnan(options->gate_memory))
        judge->verdict.memory = gate_of(memory, memory.before * options->gate_memory / 100, 0);
    if (!(unqueued.before > 0 && cpu.before > 0 && alone.before > 0))
        return;
    bool is_paired = changes->table->experiment != RUNS_APART;
    double gated =
        changes->table->view.unit == UNIT_NANOSECONDS ? growth(judge->blame->gated) : growth(cpu);
    double left_out = fmax(growth(cpu) - (is_paired ? gated : 0), 0) / cpu.before,
           part = options->gate_wall / 100;
    bool is_waiting = growth(alone) / alone.before < growth(wall) / wall.before / 2;
    wall.after -= accepted_wait + wall.before * left_out;
    unqueued.after -= accepted_wait + unqueued.before * left_out;
    judge->verdict.wall = gate_of_wall(wall, unqueued, part, is_paired);
    judge->verdict.is_waiting = is_waiting && judge->verdict.wall != GATE_PASSED;
    judge->wall_is_near_limit = growth(unqueued) + unqueued.error >= unqueued.before * part &&
                                growth(wall) + wall.noise / 2 >= wall.before * part;
}

static enum finding_kind kind_of(struct judge *judge, const struct row *row, struct change change)
{
    if (growth(change) < 0)
        return row->status == STATUS_UNCHANGED ? FINDING_KINDS : FINDING_IMPROVEMENT;
    if (row->accepted)
        return FINDING_ACCEPTED;
    if (row->status == STATUS_UNCHANGED)
        return FINDING_UNSETTLED;
    const char *doubt = doubt_about_growth(judge->changes, change);
    judge->verdict.reason = judge->verdict.reason ? judge->verdict.reason : doubt;
    return doubt ? FINDING_DOUBTFUL : FINDING_REGRESSION;
}

/* Returns whether every function without a finding is known to have grown by less than the
 * threshold. */
static bool list_findings(struct judge *judge)
{
    const struct blame *blame = judge->blame;
    bool is_bounded = true;
    for (const struct row *row = blame->rows; row < blame->rows + blame_row_count(blame); row++) {
        struct change change = row->by_total ? row->tested->total : row->tested->charged;
        change.before += row->by_total ? 0 : row->moved_in - row->moved_out;
        judge->verdict.detectable =
            fmax(judge->verdict.detectable,
                 row->tested->charged.noise + POWER * row->tested->charged.error);
        if (row->status == STATUS_MOVED || row->excused || row->cause ||
            judge->changes->table->totals_only)
            continue;
        is_bounded &= row->accepted || growth(change) + change.noise <= judge->changes->threshold;
        if (!(fabs(growth(change)) > 0) || fabs(growth(change)) < judge->changes->threshold)
            continue;
        enum finding_kind kind = kind_of(judge, row, change);
        if (kind != FINDING_KINDS)
            ARRAY_PUSH(
                judge->findings[kind],
                (struct finding){.row = row,
                                 .status = row->status ? row->status : row_status_for(row, change),
                                 .change = change});
    }
    return is_bounded;
}

static double sum_of(const struct findings *findings)
{
    double sum = 0;
    for (size_t i = 0; i < findings->count; i++)
        sum += growth(findings->items[i].change);
    return sum;
}

/* Whether the functions that changed save more than they add, and the total agrees. */
static bool looks_net_faster(const struct judge *judge)
{
    double net = sum_of(&judge->findings[FINDING_IMPROVEMENT]) +
                 sum_of(&judge->findings[FINDING_REGRESSION]);
    return !judge->changes->options->shares && net < 0 &&
           fmax(net, growth(judge->blame->gated)) <= -judge->changes->threshold;
}

/* Where the functions show it, the total is a second witness. Between runs that are not pairs a
 * lower total alone may be a faster machine. */
static bool is_net_faster(const struct judge *judge)
{
    const struct changes *changes = judge->changes;
    struct change gated = judge->blame->gated;
    double saved = -growth(gated);
    if (looks_net_faster(judge) && leans(gated, -1))
        return true;
    if (!has_shrunk(gated))
        return false;
    if (changes->table->experiment != RUNS_APART)
        return saved >= changes->threshold || judge->findings[FINDING_IMPROVEMENT].count;
    if (changes->table->totals_only && likeness_of_recorders(changes->table))
        return has_shrunk(changes->scaled);
    return saved >
               gated.after * (judge->verdict.total_limit + doubt_about_machine(changes)) / 100 &&
           !judge->findings[FINDING_REGRESSION].count;
}

/* Noise falls with the root of the number of runs, and a few runs overstate it. */
static void leave_open(struct judge *judge, struct change change, size_t runs, const char *reason)
{
    const double deviations = 3 + POWER;
    double needed = ceil((double)runs * pow(deviations * change.error / growth(change), 2));
    size_t least = 3;
    if (judge->changes->table->experiment != RUNS_APART) {
        /* Wall time has only some of the pairs, and the others are made already. */
        size_t pairs = judge->changes->table->counts[HEAD];
        needed += (double)(pairs - runs);
        least = pairs + (runs + 1) / 2;
    }
    if (judge->verdict.reason)
        return;
    judge->verdict.reason = reason;
    judge->verdict.pairs_needed = needed > (double)least ? (size_t)fmin(needed, 1e9) : least;
}

static void find_reason(struct judge *judge)
{
    struct verdict *verdict = &judge->verdict;
    const struct resource_change *resources = judge->resources;
    const struct findings *unsettled = &judge->findings[FINDING_UNSETTLED];
    size_t runs = judge->changes->table->counts[HEAD], worst = 0;
    struct change gated = judge->blame->gated;
    if (!verdict->reason)
        verdict->reason = doubt_about_sight(judge->changes);
    if (!verdict->reason && !(judge->changes->table->work > 0) &&
        resources_show_fixed_time(judge->changes->table))
        verdict->reason =
            "the benchmark seems to run for a fixed time, so its time says nothing of its speed";
    if (verdict->wall == GATE_OPEN)
        leave_open(judge, resources[RESOURCE_UNQUEUED].change, resources[RESOURCE_WALL].runs,
                   "wall time looks longer, but noise could explain that");
    if (verdict->memory == GATE_OPEN)
        leave_open(judge, resources[RESOURCE_MEMORY].change, runs,
                   "peak memory looks larger, but noise could explain that");
    if (verdict->is_net_faster)
        return;
    if (judge->findings[FINDING_REGRESSION].count)
        leave_open(
            judge, (struct change){gated.after, gated.before, gated.noise, gated.error}, runs,
            "a function grew while the total looks lower, but noise could explain the total");
    for (size_t i = 1; i < unsettled->count; i++)
        worst =
            growth(unsettled->items[i].change) > growth(unsettled->items[worst].change) ? i : worst;
    if (verdict->total == GATE_OPEN)
        leave_open(judge, gated, runs,
                   has_grown(gated)
                       ? "the total is higher, but these runs are not pairs, so the machine may be "
                         "the cause"
                       : "the total looks higher, but noise could explain that");
    if (unsettled->count)
        leave_open(judge, unsettled->items[worst].change, runs,
                   "a function looks slower, but noise could explain that");
}

static enum outcome outcome_of(struct judge *judge)
{
    struct verdict *verdict = &judge->verdict;
    bool function_fails = judge->findings[FINDING_REGRESSION].count && !verdict->is_net_faster &&
                          !looks_net_faster(judge);
    if (function_fails || verdict->total == GATE_FAILED || verdict->wall == GATE_FAILED ||
        verdict->memory == GATE_FAILED) {
        verdict->reason = NULL;
        return OUTCOME_REGRESSION;
    }
    find_reason(judge);
    if (verdict->reason)
        return OUTCOME_INCONCLUSIVE;
    double saved = -sum_of(&judge->findings[FINDING_IMPROVEMENT]);
    bool is_net_slower = judge->changes->table->experiment != RUNS_APART &&
                         !judge->changes->options->shares && has_grown(judge->blame->gated);
    return verdict->is_net_faster ||
                   (saved > sum_of(&judge->findings[FINDING_ACCEPTED]) && !is_net_slower)
               ? OUTCOME_IMPROVEMENT
               : OUTCOME_UNCHANGED;
}

/* Whether the findings account for half of the total's change, or there is no use in waiting. */
static bool is_explained(const struct judge *judge, enum finding_kind kind)
{
    const struct run_table *table = judge->changes->table;
    return table->totals_only || table->counts[BASE] >= PAIRS_TO_NAME ||
           fabs(sum_of(&judge->findings[kind])) > fabs(growth(judge->blame->gated)) / 2;
}

/* A regression must be clear of the threshold and not just of zero, and a function that grew is not
 * the last word while the total may yet prove lower. */
static bool is_settled_but_for_wall(const struct judge *judge, bool functions_are_bounded)
{
    const struct changes *changes = judge->changes;
    const struct verdict *verdict = &judge->verdict;
    const struct findings *regressions = &judge->findings[FINDING_REGRESSION];
    struct change gated = judge->blame->gated;
    double limit = changes->whole.before * verdict->total_limit / 100;
    bool is_clear = false;
    for (size_t i = 0; i < regressions->count; i++)
        is_clear |= growth(regressions->items[i].change) - regressions->items[i].change.noise / 2 >=
                    changes->threshold;
    if (verdict->memory == GATE_FAILED || (is_clear && changes->options->gate_each))
        return true;
    if (verdict->total == GATE_FAILED)
        return is_explained(judge, FINDING_REGRESSION) &&
               (is_clear || growth(gated) - gated.noise / 2 >= limit);
    if (verdict->outcome == OUTCOME_REGRESSION)
        return is_clear && (changes->options->shares || growth(gated) > -gated.error);
    if (verdict->outcome == OUTCOME_INCONCLUSIVE)
        return false;
    if (verdict->is_net_faster && !changes->options->gate_each)
        return is_explained(judge, FINDING_IMPROVEMENT);
    return functions_are_bounded &&
           (changes->options->shares || growth(gated) + gated.noise <= limit);
}

/* Runs alone take time from the pairs, so more are asked for only if wall time looks too long, or
 * if it is all that is left in doubt. */
static void settle(struct judge *judge, bool functions_are_bounded)
{
    struct verdict *verdict = &judge->verdict;
    size_t runs = judge->resources[RESOURCE_WALL].runs;
    bool is_proven = verdict->wall == GATE_FAILED && runs >= FIRST_LOOK,
         is_thin = verdict->outcome == OUTCOME_UNCHANGED && runs && runs < FIRST_LOOK,
         is_rest_settled = is_settled_but_for_wall(judge, functions_are_bounded);
    bool is_last_doubt = is_rest_settled && verdict->outcome != OUTCOME_REGRESSION &&
                         (judge->wall_is_near_limit || is_thin);
    verdict->needs_wall = (verdict->wall != GATE_PASSED && !is_proven) || is_last_doubt;
    verdict->is_settled = is_proven || (is_rest_settled && !is_last_doubt);
}

/* In a benchmark that runs for a fixed time, what one function gains the others lose. */
static bool may_be_fixed_time(const struct judge *judge)
{
    const struct changes *changes = judge->changes;
    struct change wall = judge->resources[RESOURCE_WALL].change;
    double shifted[SIDES] = {0};
    for (size_t i = 0; i < blame_row_count(judge->blame); i++) {
        struct change change = changes->functions[i].charged;
        if (change.before > 0 && change.after > 0 && (has_grown(change) || has_shrunk(change)))
            shifted[has_grown(change)] += fabs(growth(change));
    }
    bool is_same_time = fabs(growth(changes->whole)) < HAIR * changes->whole.before ||
                        fabs(growth(wall)) < HAIR * wall.before;
    bool shifts =
        fmax(shifted[0], shifted[1]) > fmax(changes->threshold, 4 * HAIR * changes->whole.before);
    return !(changes->table->work > 0) && !changes->options->shares &&
           ((is_same_time && shifts) || resources_show_fixed_time(changes->table));
}

struct verdict verdict_decide(const struct blame *blame,
                              const struct resource_change resources[RESOURCES],
                              double accepted_wait, struct findings findings[FINDING_KINDS])
{
    const struct changes *changes = blame->changes;
    struct judge judge = {
        .blame = blame, .changes = changes, .resources = resources, .findings = findings};
    bool judges_totals = !changes->options->shares && !doubt_about_runs(changes->table);
    if (judges_totals) {
        judge_total(&judge);
        judge_resources(&judge, accepted_wait);
    }
    bool functions_are_bounded = list_findings(&judge);
    if (judges_totals && changes->table->experiment != RUNS_APART)
        judge.verdict.detectable = blame->gated.noise + POWER * blame->gated.error;
    judge.verdict.is_net_faster = judges_totals && is_net_faster(&judge);
    judge.verdict.outcome = outcome_of(&judge);
    settle(&judge, functions_are_bounded);
    judge.verdict.may_be_fixed_time = may_be_fixed_time(&judge);
    return judge.verdict;
}
