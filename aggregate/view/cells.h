/* A view's stacks, split by thread and by when they were sampled. */
#ifndef FLAMEFOLD_AGGREGATE_VIEW_CELLS_H
#define FLAMEFOLD_AGGREGATE_VIEW_CELLS_H

#include "aggregate/view/view.h"

struct cell {
    node_id node;  /* Of the view. */
    uint32_t root; /* Its index in the profile. */
    uint32_t bucket;
    struct tally tally; /* In the view's unit. */
};

struct cells {
    struct cell *items; /* By bucket. The caller frees them. */
    size_t count;
    uint64_t bucket_ns; /* 0 unless every stack has its time; there is then one bucket. */
    uint32_t buckets;
};

/* The view's options must have `keeps_places`, and it must not be reversed. */
struct cells cells_of(const struct view *view);

#endif
