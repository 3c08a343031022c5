#include "aggregate/compare/verdict.h"

#include <math.h>

#include "aggregate/compare/doubts.h"
#include "aggregate/compare/likeness.h"

/* A change that is this many standard errors beyond its limit is found nine times in ten. */
static const double POWER = 1.28;
/* Totals that differ by less than this part are the same "to within a hair". */
static const double HAIR = 0.005;

struct judge {
    const struct blame *blame;
    const struct changes *changes;
    const struct resource_change *resources;
    struct findings *findings;
    double likely_saving; /* In functions that only the machine's unsteadiness leaves in doubt. */
    struct verdict verdict;
};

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

/* Returns whether the functions are bounded. */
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
        if (row->status == STATUS_UNCHANGED && leans(change, -1) &&
            change.before > change.after * (1 + judge->changes->noise_model.test.drift))
            judge->likely_saving -= growth(change);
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

/* Whether the functions that changed, and `more` growth, come to a saving, and the total agrees. */
static bool is_net_saving(const struct judge *judge, double more)
{
    double net = findings_growth(&judge->findings[FINDING_IMPROVEMENT]) +
                 findings_growth(&judge->findings[FINDING_REGRESSION]) + more;
    return !judge->changes->options->shares && net < 0 &&
           fmax(net, growth(judge->blame->gated)) <= -judge->changes->threshold;
}

/* That is enough to keep a function that grew from failing. */
static bool may_be_net_faster(const struct judge *judge)
{
    return is_net_saving(judge, has_shrunk(judge->blame->gated) ? -judge->likely_saving : 0);
}

/* Where the functions show it, the total is a second witness. Between runs that are not pairs a
 * lower total alone may be a faster machine, so what only looks slower must be outweighed too. */
static bool is_net_faster(const struct judge *judge)
{
    const struct changes *changes = judge->changes;
    struct change gated = judge->blame->gated;
    double saved = -growth(gated);
    bool is_paired = changes->table->experiment != RUNS_APART;
    double unsettled = is_paired ? 0 : findings_growth(&judge->findings[FINDING_UNSETTLED]);
    if (is_net_saving(judge, unsettled) && leans(gated, -1))
        return true;
    if (!has_shrunk(gated))
        return false;
    if (is_paired)
        return saved >= changes->threshold || judge->findings[FINDING_IMPROVEMENT].count;
    if (changes->table->totals_only && likeness_of_recorders(changes->table))
        return has_shrunk(changes->scaled);
    return saved > gated.after *
                       (judge->verdict.gates.total_limit + judge->verdict.gates.machine_doubt) /
                       100 &&
           !judge->findings[FINDING_REGRESSION].count && unsettled < saved / 4;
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
    if (verdict->gates.wall == GATE_OPEN)
        leave_open(judge, resources[RESOURCE_UNQUEUED].change, resources[RESOURCE_WALL].runs,
                   "wall time looks longer, but noise could explain that");
    if (verdict->gates.memory == GATE_OPEN)
        leave_open(judge, resources[RESOURCE_MEMORY].change, runs,
                   "peak memory looks larger, but noise could explain that");
    if (verdict->is_net_faster)
        return;
    if (judge->findings[FINDING_REGRESSION].count)
        leave_open(
            judge, (struct change){gated.after, gated.before, gated.noise, gated.error}, runs,
            has_shrunk(gated)
                ? "a function grew while the total is lower, but these runs are not pairs, so the "
                  "machine may be the cause"
                : "a function grew while the total looks lower, but noise could explain the total");
    for (size_t i = 1; i < unsettled->count; i++)
        worst =
            growth(unsettled->items[i].change) > growth(unsettled->items[worst].change) ? i : worst;
    if (verdict->gates.total == GATE_OPEN)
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
                          !may_be_net_faster(judge);
    if (function_fails || verdict->gates.total == GATE_FAILED ||
        verdict->gates.wall == GATE_FAILED || verdict->gates.memory == GATE_FAILED) {
        verdict->reason = NULL;
        return OUTCOME_REGRESSION;
    }
    find_reason(judge);
    if (verdict->reason)
        return OUTCOME_INCONCLUSIVE;
    double saved = -findings_growth(&judge->findings[FINDING_IMPROVEMENT]);
    bool is_net_slower = judge->changes->table->experiment != RUNS_APART &&
                         !judge->changes->options->shares && has_grown(judge->blame->gated);
    return verdict->is_net_faster ||
                   (saved > findings_growth(&judge->findings[FINDING_ACCEPTED]) && !is_net_slower)
               ? OUTCOME_IMPROVEMENT
               : OUTCOME_UNCHANGED;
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
    if (judges_totals)
        judge.verdict.gates = gates_judge(blame, resources, accepted_wait);
    judge.verdict.are_functions_bounded = list_findings(&judge);
    if (judges_totals && changes->table->experiment != RUNS_APART)
        judge.verdict.detectable = blame->gated.noise + POWER * blame->gated.error;
    judge.verdict.is_net_faster = judges_totals && is_net_faster(&judge);
    judge.verdict.outcome = outcome_of(&judge);
    judge.verdict.may_be_fixed_time = may_be_fixed_time(&judge);
    return judge.verdict;
}
