/* When the stacks of a tree were sampled: a table of (node, bucket, tally). Times count from the
 * start of each recording. Buckets double in width as a recording grows, so the table's size
 * follows the distinct stacks and not the samples. All zeros is an empty table. */
#ifndef FLAMEFOLD_AGGREGATE_MODEL_TIMES_H
#define FLAMEFOLD_AGGREGATE_MODEL_TIMES_H

#include "aggregate/model/tree.h"

#define NO_TIME UINT64_MAX

enum {
    NARROWEST_BUCKET_NS = 1000000,
    MOST_BUCKETS = 16384,
    /* Buckets are widened until the cells are within the first, but never to fewer than the second.
     */
    MOST_CELLS = 1 << 20,
    FEWEST_BUCKETS = 64,
};

struct time_cell {
    node_id node;
    uint32_t bucket;
    struct tally tally;
};

struct times {
    ARRAY(struct time_cell) cells; /* Once settled, by node and then by bucket, and each once. */
    unsigned doublings;
    uint32_t buckets;     /* One more than the last that is in use. */
    size_t settled_count; /* Of the cells, when they were last settled. */
    ARRAY(uint32_t)
    last_cells; /* By node: 1 + the index of the cell that it last added to, or 0. */
};

/* A moment if the length is 0. */
struct time_span {
    uint64_t from, length;
};

static inline uint64_t times_bucket_ns(const struct times *times)
{
    return (uint64_t)NARROWEST_BUCKET_NS << times->doublings;
}

/* The weight is spread evenly over the span, and the samples count at its start. Nothing is added
 * if it starts at NO_TIME. */
void times_add(struct times *times, node_id node, struct time_span span, struct tally tally);

/* Whether a stored table's buckets can be this wide. */
bool times_is_bucket_width(uint64_t ns);

/* For times that are known no better than this. */
void times_widen_to(struct times *times, uint64_t bucket_ns);

/* The result depends only on what was added, and not on its order or on when it was last settled.
 */
void times_settle(struct times *times);

/* For a tree whose nodes were renumbered: `places` tell by old index the new one. */
void times_renumber(struct times *times, const node_id *places);

/* A settled table for a tree that was made from another. `places` tell by node where its stacks
 * went, or TREE_TOP if they were dropped. */
struct times times_moved(const struct times *times, const node_id *places);

/* Adds the table of another tree, whose nodes have gone to these `places` in this one's. */
void times_merge(struct times *times, const struct times *other, const node_id *places);

void times_free(struct times *times);

#endif
