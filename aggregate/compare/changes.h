/* The second step of a comparison: the test of every function, and of the total. */
#ifndef FLAMEFOLD_AGGREGATE_COMPARE_CHANGES_H
#define FLAMEFOLD_AGGREGATE_COMPARE_CHANGES_H

#include "aggregate/compare/noise_model.h"
#include "aggregate/compare/options.h"

struct function_change {
    /* `charged` is the stacks whose nearest own frame it is, and those with none that end in it. */
    struct change self, total, charged;
};

struct node_charge {
    double before, after; /* Of the stacks that end at the node. */
    node_id owner;        /* The node that they are charged to. */
    node_id call;         /* The library frame that an own owner called on the way, or TREE_TOP. */
};

struct changes {
    const struct run_table *table;
    const struct compare_options *options;
    struct noise_model noise_model;
    struct function_change *functions;
    struct node_charge *nodes;
    /* The total as it was recorded. Where the runs know their CPU time it is that, which includes
     * what no sample caught. */
    struct change whole;
    bool is_whole_measured;
    struct change scaled; /* All stacks, at the speed of the base. */
    double threshold;     /* As a weight. */
    double total_limit;   /* The percentage by which the total may grow. */
};

/* The arguments must outlive the result. */
struct changes changes_test(const struct run_table *table, const struct compare_options *options);
void changes_free(struct changes *changes);

/* As noise_model_test(), but with a narrower margin for the main cause of a change in the total. */
struct change changes_test_part(const struct changes *changes, const struct amount *series,
                                bool is_runtime);

/* The total without the stacks that end at nodes whose key is 0. `keys` may be NULL. */
struct change changes_whole_without(const struct changes *changes, const uint32_t *keys);

/* Whether what the functions share is itself a significant change of the total. */
static inline bool changes_are_alike(const struct changes *changes)
{
    double shared = changes->whole.before * (changes->noise_model.speeds.alike - 1),
           noise = changes->whole.noise;
    return (has_grown(changes->whole) && shared > noise) ||
           (has_shrunk(changes->whole) && -shared > noise);
}

#endif
