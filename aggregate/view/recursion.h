/* --fold-recursion: a call to a function that is already on the stack returns to its first frame,
 * so a;b;a;b;c becomes a;b;c. Every leaf keeps its weight, and every edge left is a real call. */
#ifndef FLAMEFOLD_AGGREGATE_VIEW_RECURSION_H
#define FLAMEFOLD_AGGREGATE_VIEW_RECURSION_H

#include "aggregate/profile.h"

/* Makes `out` a folded copy of `tree`, which has the keys of the profile's own tree. `out` may
 * hold branches with no samples. */
void recursion_fold(const struct profile *profile, const struct tree *tree, struct tree *out);

#endif
