/* The runs of both sides as they come, on one call tree whose functions go by their stable names.
 * A run is added from its view, which can then be freed. */
#ifndef FLAMEFOLD_AGGREGATE_COMPARE_RUN_SET_H
#define FLAMEFOLD_AGGREGATE_COMPARE_RUN_SET_H

#include "aggregate/view/view.h"

enum side { BASE, HEAD, SIDES };

struct amount {
    double weight, samples;
};

struct run_stack {
    node_id node;
    struct tally tally;
};

/* What is charged to one line of a function, in the file where that starts. */
struct run_line {
    const char *file;
    uint32_t function, start_line, line;
    struct tally tally;
};

struct run {
    enum side side;
    struct input input; /* The first of its files, with the counts and marks of all. */
    ARRAY(struct run_stack) stacks;
    ARRAY(struct run_line) lines;
    enum unit unit;
    double worth;         /* Of a unit of its weights, in the unit of all runs. */
    double sample_weight; /* A guess, if it has no counts; else 0. */
    struct amount total;
    bool is_all_cpu_time;      /* Its event is a clock, and no sample was left out. */
    double unnamed, truncated; /* Shares of its weight, from 0 to 1. */
};

struct run_set {
    struct profile profile; /* Holds only texts, and the inputs and notes of all runs. */
    struct view view;       /* Has only the event, the unit, the functions and the tree. */
    ARRAY(struct run) runs;
    size_t run_counts[SIDES];
    const char *labels[SIDES]; /* What outputs call the sides; for the caller to set. */
};

void run_set_init(struct run_set *run_set);
void run_set_free(struct run_set *run_set);

/* `notes` are those on the run. Fails if the view is of another event than the runs before it. */
bool run_set_add(struct run_set *run_set, enum side side, const struct view *view,
                 const struct notes *notes, struct error *err);

static inline struct amount run_amount(const struct run *run, struct tally tally)
{
    return (struct amount){(double)tally.weight * run->worth,
                           run->sample_weight > 0 ? (double)tally.weight / run->sample_weight
                                                  : (double)tally.samples};
}

#endif
