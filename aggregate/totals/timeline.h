/* The few things that set some times of a recording apart from the rest. */
#ifndef FLAMEFOLD_AGGREGATE_TOTALS_TIMELINE_H
#define FLAMEFOLD_AGGREGATE_TOTALS_TIMELINE_H

#include "aggregate/totals/episodes.h"

struct timeline {
    struct episodes episodes; /* By their start. There are none if the profile is steady. */
    uint64_t bucket_ns;       /* 0 if the times are not known. */
    uint32_t buckets;
    size_t too_deep; /* The functions whose total weight was not followed. */
};

/* The view is as for cells_of(). */
void timeline_build(struct timeline *timeline, const struct view *view);
void timeline_free(struct timeline *timeline);

#endif
