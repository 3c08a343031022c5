/* The first step of a comparison: the runs in one unit, with their pairs found and their functions
 * matched. Any part of the weight can be read from it as a series, run by run. */
#ifndef FLAMEFOLD_AGGREGATE_COMPARE_RUN_TABLE_H
#define FLAMEFOLD_AGGREGATE_COMPARE_RUN_TABLE_H

#include "aggregate/compare/run_set.h"

/* How the runs were made. */
enum experiment { RUNS_APART, PAIRS_IN_TURN, PAIRS_TOGETHER };

struct run_table {
    struct profile *profile; /* The run set's. */
    struct notes notes;      /* On what makes the runs unlike. */
    /* Those of the base, then those of the head, with pairs in the same order in both. Their nodes
     * and functions are the run set's, which these two arrays turn into the view's. */
    struct run *runs;
    node_id *node_of;
    uint32_t *function_of;
    size_t count, counts[SIDES];

    /* Has no inlined frames. Its weights are those of both sides together, for a graph's widths. */
    struct view view;
    struct view_options options;
    enum experiment experiment;
    bool is_sequential; /* The results so far decided how many pairs there are. */
    bool is_look;       /* This is a look, and not the verdict. For the caller to set. */
    size_t comparisons; /* As in compare_options. For the caller to set. */
    double work;      /* If every run says how much it did, all are scaled to this much; else 0. */
    bool totals_only; /* Some run has no stacks, so each run is one frame. */
};

/* Each side must have a run. The run set must outlive the table, which must not move. */
void run_table_build(struct run_table *table, struct run_set *run_set);
void run_table_free(struct run_table *table);

/* The mean over a side's runs of their unnamed, or their truncated, share. */
double run_table_unnamed(const struct run_table *table, enum side side);
double run_table_truncated(const struct run_table *table, enum side side);

/* Whether the speed of the machine is to be taken out. Runs together had the same machine, so that
 * would only add its own error, and a wait does not follow the speed at all. */
static inline bool run_table_needs_scaling(const struct run_table *table)
{
    return table->experiment != PAIRS_TOGETHER && !table->totals_only &&
           !table->runs[0].input.pairing.is_of_waits;
}

/* What a run's times are multiplied by, to be those for the table's work. */
static inline double run_table_work_factor(const struct run_table *table, struct measures measures)
{
    return table->work > 0 && measures.work > 0 ? table->work / measures.work : 1;
}

static inline size_t run_table_function_count(const struct run_table *table)
{
    return table->view.frames.functions.count;
}

static inline uint32_t run_table_function_at(const struct run_table *table, node_id node)
{
    return frame_function_index(table->view.tree.nodes[node].key);
}

/* A series has an amount for each run of the table, and this returns one for each key, end to end.
 * It adds up stacks by `keys[node]`: those that end at the node, or with `inclusive` all that pass
 * through it. The caller frees the result. */
struct amount *run_table_series(const struct run_table *table, const uint32_t *keys,
                                size_t key_count, bool inclusive);
#define NO_KEY UINT32_MAX

/* The mean weight of a side's runs in one series, with all their samples. */
struct amount run_table_mean(const struct run_table *table, const struct amount *series,
                             enum side side);

static inline void amount_add(struct amount *sum, struct amount more)
{
    sum->weight += more.weight;
    sum->samples += more.samples;
}

#endif
