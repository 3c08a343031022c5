/* What changed between the two sides of a run set, which function is to blame, and how sure that
 * is. */
#ifndef FLAMEFOLD_AGGREGATE_COMPARE_COMPARISON_H
#define FLAMEFOLD_AGGREGATE_COMPARE_COMPARISON_H

#include "aggregate/compare/noise_model.h"
#include "aggregate/totals/checks.h"

struct compare_options {
    /* Percentages of the base: the least change that counts in a function, and in all alike. */
    double threshold, gate_total;
    bool shares; /* Compare each function's share, and ignore the totals. */
};

enum status {
    STATUS_UNCHANGED,
    STATUS_SLOWER,
    STATUS_FASTER,
    STATUS_NEW,
    STATUS_GONE,
    STATUS_MOVED
};

enum verdict { VERDICT_UNCHANGED, VERDICT_REGRESSION, VERDICT_IMPROVEMENT, VERDICT_INCONCLUSIVE };

struct row {
    const struct shown_function *function;
    /* `charged` is the stacks whose nearest own frame it is, and those with none that end in it. */
    struct change self, total, charged;
    enum status status;
    bool by_total; /* Its status is that of its total, not of what is charged to it. */
    const struct row
        *partner;            /* The function that its cost moved to or from, or that it replaces. */
    const struct row *cause; /* The caller that made it, and its other callees, do more or less. */
    double moved_in;         /* How much of its growth was elsewhere before. */
    bool excused;            /* That is as good as all of it. */
};

/* Some of a finding's change, and the function that it is in; NULL for the blamed one itself. */
struct portion {
    const struct shown_function *function;
    double before, after;
};

struct finding {
    const struct row *row;
    struct change change;
    node_id node; /* The end of the call path where it changed most. */
    ARRAY(struct portion)
    portions; /* Library calls, or for a total its callees; largest change first. */
};

struct findings {
    struct finding *items; /* Largest change first. */
    size_t count, capacity;
};

/* What is known of a node of the run set's tree. */
struct node_charge {
    double before, after; /* Of the stacks that end there. */
    node_id owner;        /* The node that they are charged to. */
    node_id call;         /* The library frame that an own owner called on the way, or TREE_TOP. */
};

struct comparison {
    struct run_set *run_set;
    const struct compare_options *options;
    struct noise_model noise_model;
    struct row *rows;                 /* By function. */
    struct node_charge *node_charges; /* By node. */
    struct change whole;              /* The totals, as recorded. */
    struct change scaled;             /* The same at the speed of the base. */
    struct change outside;            /* The stacks with no own frame. */

    struct findings regressions, improvements;
    struct findings doubts; /* Would be regressions, but the inputs could be the cause. */
    bool too_many_changes;  /* Some were not examined for cost that only moved. */
    bool slower_alike, faster_alike, total_fails;
    enum verdict verdict;
    const char *reason; /* Our own words: why it is inconclusive, else NULL. */
};

/* The run set must be finished. It and the options must outlive the comparison, which must not
 * move. */
void comparison_build(struct comparison *comparison, struct run_set *run_set,
                      const struct compare_options *options);
void comparison_free(struct comparison *comparison);

struct rows {
    const struct row **items; /* The caller frees them. */
    size_t count, capacity;
};

enum ranking { RANK_BY_CHANGE, RANK_BY_SIZE };

struct rows comparison_rank(const struct comparison *comparison, enum ranking ranking);

/* Budgets are for the head, and the limit on unnamed code for the worse side. */
struct checks comparison_check(const struct comparison *comparison,
                               const struct check_options *limits);

/* The change that a row's status is about. */
static inline struct change row_change(const struct row *row)
{
    if (row->by_total)
        return row->total;
    return row->charged.before > 0 || row->charged.after > 0 ? row->charged : row->self;
}

static inline struct row *comparison_row_at(const struct comparison *comparison, node_id node)
{
    return &comparison->rows[run_set_function_at(comparison->run_set, node)];
}

const char *status_name(enum status status);
const char *verdict_name(enum verdict verdict);

#endif
