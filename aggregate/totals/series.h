/* Each function's weight over time, in all of a view or in one of its threads. */
#ifndef FLAMEFOLD_AGGREGATE_TOTALS_SERIES_H
#define FLAMEFOLD_AGGREGATE_TOTALS_SERIES_H

#include "aggregate/view/cells.h"

struct series_point {
    uint32_t bucket;
    struct tally tally;
};

struct series {
    ARRAY(struct series_point) points; /* In order, and only those that have some weight. */
    struct tally total;
    double weighed_depth; /* The sum of each stack's weight times the depth of its first frame. */
};

struct all_series {
    struct series *by_function;      /* Of its total weight. Empty for groups and the very deep. */
    struct series *self_by_function; /* Empty unless it is own code. */
    size_t functions;
    struct tally *before; /* By bucket, and one more: all that was sampled before it. */
    uint32_t first, end;  /* The buckets from the first sample to the last. */
    uint64_t bucket_ns;
};

struct first_frame {
    node_id node;
    uint32_t depth;
};

/* Each cell costs a step for every function of its stack, so without a limit a very deep stack with
 * samples at all its levels would be quadratic. */
enum { MOST_FUNCTIONS_ABOVE = 500 };

/* By node: the nearest at or above it that is its function's first frame on the stack. Following
 * these visits each function of a stack once. For a function that lies under too many others,
 * `node` skips to a frame above it, while `depth` is still that of its own first frame. `too_deep`
 * gets the number of such functions. The caller frees the array. */
struct first_frame *series_first_frames(const struct view *view, size_t *too_deep);

/* `roots` tells by index which count, or is NULL for all. */
void series_build(struct all_series *all, const struct view *view, const struct cells *cells,
                  const struct first_frame *first_frames, const bool *roots);
void series_free(struct all_series *all);

/* Of all functions, in the buckets from `from` up to `to`. */
static inline struct tally series_between(const struct all_series *all, uint32_t from, uint32_t to)
{
    return (struct tally){all->before[to].samples - all->before[from].samples,
                          all->before[to].weight - all->before[from].weight};
}

#endif
