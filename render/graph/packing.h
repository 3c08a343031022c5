/* The embedded profile, pruned as far as it takes to fit. */
#ifndef FLAMEFOLD_RENDER_GRAPH_PACKING_H
#define FLAMEFOLD_RENDER_GRAPH_PACKING_H

#include "aggregate/view/view.h"

/* Set the first three, and leave the rest zero. */
struct packed_profile {
    const struct view *view;
    const struct tally *totals; /* Of the view's tree. */
    size_t max_size;            /* Of the whole file. */

    size_t nodes; /* That it holds. */
    struct buffer bytes;
};

/* Packs all of it, unless that cannot fit. It takes a struct packed_profile, changes nothing else,
 * and so may run beside the drawing. */
void *packing_try_whole(void *profile);

/* Prunes it until it fits, and leaves it empty if even its root does not. */
void packing_fit(struct packed_profile *profile, size_t budget);

#endif
