/* Stacks that stop at once in user space, or go straight into unmapped memory, as happens when a
 * frame-pointer walk meets code that keeps none. They are counted as recorded, before
 * any filter. */
#ifndef FLAMEFOLD_AGGREGATE_VIEW_BROKEN_STACKS_H
#define FLAMEFOLD_AGGREGATE_VIEW_BROKEN_STACKS_H

#include "aggregate/model/profile.h"

struct broken_stacks {
    struct tally broken, total;
    bool has_callers; /* Some stack has more than one frame. */
};

/* Of the roots that are `selected`, by their index. */
struct broken_stacks broken_stacks_find(const struct profile *profile, const bool *selected);

static inline bool broken_stacks_are_many(const struct broken_stacks *stacks)
{
    return stacks->has_callers && stacks->broken.weight > stacks->total.weight / 5;
}

#endif
