/* The third step of a comparison: which functions answer for the changes. */
#ifndef FLAMEFOLD_AGGREGATE_COMPARE_BLAME_H
#define FLAMEFOLD_AGGREGATE_COMPARE_BLAME_H

#include "aggregate/compare/changes.h"

enum status {
    STATUS_UNCHANGED,
    STATUS_SLOWER,
    STATUS_FASTER,
    STATUS_NEW,
    STATUS_GONE,
    STATUS_MOVED
};

struct row {
    const struct shown_function *function;
    const struct function_change *tested;
    enum status status;
    bool by_total;             /* Its status is that of its total, not of what is charged to it. */
    const struct row *partner; /* The function that its cost moved to or from. */
    const struct row *cause; /* The caller that made it, and its other callees, do more or less. */
    double moved_in;         /* How much of its growth was elsewhere before. */
    double moved_out; /* How much of its loss is now its partner's, if the rest counts too. */
    bool excused;     /* That is as good as all of it. */
    bool accepted;    /* It grew, and the user lets it. */
};

struct blame {
    const struct changes *changes;
    struct row *rows;    /* By function. The caller frees them. */
    struct change gated; /* The total, without the accepted functions. */
};

/* `changes` must outlive the result. */
struct blame blame_assign(const struct changes *changes);

/* Its two parts. The first excuses growth that is cost from a neighbour, as after a rename or a
 * change of inlining. The second blames the callers whose total changed though no one callee
 * accounts for it. */
void blame_moves(struct blame *blame);
void blame_callers(struct blame *blame);

/* The change that a row's status is about. */
static inline struct change row_change(const struct row *row)
{
    struct change charged = row->tested->charged;
    if (row->by_total)
        return row->tested->total;
    return charged.before > 0 || charged.after > 0 ? charged : row->tested->self;
}

/* For a change that is beyond its noise. */
static inline enum status row_status_for(const struct row *row, struct change change)
{
    if (growth(change) > 0)
        return row->tested->total.before > 0 ? STATUS_SLOWER : STATUS_NEW;
    return row->tested->total.after > 0 ? STATUS_FASTER : STATUS_GONE;
}

static inline struct row *blame_row_at(const struct blame *blame, node_id node)
{
    return &blame->rows[run_table_function_at(blame->changes->table, node)];
}

static inline size_t blame_row_count(const struct blame *blame)
{
    return run_table_function_count(blame->changes->table);
}

#endif
