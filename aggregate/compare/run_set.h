/* The runs of both sides, on one call tree whose functions are matched by their stable names. A run
 * is added from its view, which can then be freed. */
#ifndef FLAMEFOLD_AGGREGATE_COMPARE_RUN_SET_H
#define FLAMEFOLD_AGGREGATE_COMPARE_RUN_SET_H

#include "aggregate/view/view.h"

enum side { BASE, HEAD, SIDES };

/* In the run set's unit. */
struct amount {
    double weight, samples;
};

struct run_stack {
    node_id node;
    struct tally tally;
};

struct run {
    enum side side;
    struct input input; /* The first of its files, with the counts and marks of all. */
    ARRAY(struct run_stack) stacks;
    enum unit unit;
    double worth;         /* Of a unit of its weights, in the run set's unit. */
    double sample_weight; /* A guess, if it has no counts; else 0. */
    struct amount total;
    double unsampled_ns;       /* Of its measured CPU time, if its event is a clock; else 0. */
    double unnamed, truncated; /* Shares of its weight, from 0 to 1. */
};

struct run_set {
    struct profile profile; /* Holds only texts, and the inputs and notes of all runs. */
    /* Its tree has the stacks of all runs and no inlined frames. A comparison weighs it. */
    struct view view;
    struct view_options options;
    ARRAY(struct run) runs;
    size_t run_counts[SIDES];
    bool per_work;             /* Every run is scaled to the work of a mean run of the base. */
    bool totals_only;          /* Some run has no stacks, so each run is one frame. */
    const char *labels[SIDES]; /* What outputs call the sides; for the caller to set. */
};

/* The run set must not move afterwards. */
void run_set_init(struct run_set *run_set);
void run_set_free(struct run_set *run_set);

/* `notes` are those on the run. Fails if the view is of another event than the runs before it. */
bool run_set_add(struct run_set *run_set, enum side side, const struct view *view,
                 const struct notes *notes, struct error *err);

/* After the last run: brings all to one unit, and warns of what makes the sides unlike. */
void run_set_finish(struct run_set *run_set);

/* The mean over a side's runs of their unnamed, or their truncated, share. */
double run_set_unnamed(const struct run_set *run_set, enum side side);
double run_set_truncated(const struct run_set *run_set, enum side side);

static inline size_t run_set_function_count(const struct run_set *run_set)
{
    return run_set->view.frames.functions.count;
}

static inline uint32_t run_set_function_at(const struct run_set *run_set, node_id node)
{
    return frame_function_index(run_set->view.tree.nodes[node].key);
}

static inline struct amount run_amount(const struct run *run, struct tally tally)
{
    return (struct amount){(double)tally.weight * run->worth,
                           run->sample_weight > 0 ? (double)tally.weight / run->sample_weight
                                                  : (double)tally.samples};
}

#endif
