/* The options that drop stacks or frames: --focus, --ignore, --root, --hide, --no-inline and
 * --collapse-libs. The first three see each stack whole, before any frame is removed. */
#ifndef FLAMEFOLD_AGGREGATE_VIEW_FILTER_H
#define FLAMEFOLD_AGGREGATE_VIEW_FILTER_H

#include "aggregate/view/frames.h"

bool filter_is_needed(const struct view_options *options);

/* Makes `out` a filtered copy of a profile's tree, with the same keys. `selected` tells, by
 * index, which roots to keep. `out` may hold branches with no samples. */
void filter_tree(const struct tree *tree, const bool *selected, const struct frames *frames,
                 const struct view_options *options, struct tree *out);

#endif
