/* Folding recursion: a call to a function that is already on the stack returns to its first frame,
 * so a;b;a;b;c becomes a;b;c. Every leaf keeps its weight, and every edge left is a real call. */
#ifndef FLAMEFOLD_AGGREGATE_VIEW_RECURSION_H
#define FLAMEFOLD_AGGREGATE_VIEW_RECURSION_H

#include "aggregate/view/view.h"

/* Gives the key for a function's first frame when the one with the key `again` is folded into it.
 */
struct recursion_merger {
    uint32_t (*merge)(void *context, uint32_t first,
                      uint32_t again); /* With NULL the first stays. */
    void *context;
};

/* Makes `out` a folded copy of a tree whose keys are as in the profile's; it may hold branches with
 * no samples. Functions are told apart by raw name, since two instances of a template that share a
 * short name are no recursion. `places` are NULL, or by node of the profile: nodes of `tree`, which
 * become those of `out`. */
void recursion_fold(const struct tree *tree, const struct view *view,
                    struct recursion_merger merger, struct tree *out, node_id *places);

#endif
