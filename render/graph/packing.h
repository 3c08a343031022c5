/* The embedded profile, pruned as far as it takes to fit. */
#ifndef FLAMEFOLD_RENDER_GRAPH_PACKING_H
#define FLAMEFOLD_RENDER_GRAPH_PACKING_H

#include "aggregate/view/view.h"

/* Set the first two, and leave the rest zero. */
struct packed_profile {
    const struct view *view;
    size_t max_size; /* Of the whole file. */

    size_t nodes; /* How many of the view's nodes it holds. */
    struct buffer bytes;
};

/* About the least weight that leaves at most `wanted` nodes. Sets `nodes` to how many it leaves. */
uint64_t packing_least_weight(struct packed_profile *profile, size_t wanted);

/* Packs all of it, unless that cannot fit. It takes a struct packed_profile, changes nothing else,
 * and so may run beside the drawing. */
void *packing_try_whole(void *profile);

/* Prunes it until it fits, and returns false if even its root does not. */
bool packing_fit(struct packed_profile *profile, size_t budget);

#endif
