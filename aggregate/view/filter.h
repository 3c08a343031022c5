/* The options that drop stacks or frames: --focus, --ignore, --root, --hide, --no-inline and
 * --collapse-libs. The first three see each stack whole, before any frame is removed.
 *
 * A language runtime's frames are dropped here too: those that lead to a function of its language,
 * and below such a function the interpreter's loop and call stubs. What is left of the runtime is
 * its own work, such as collecting garbage. */
#ifndef FLAMEFOLD_AGGREGATE_VIEW_FILTER_H
#define FLAMEFOLD_AGGREGATE_VIEW_FILTER_H

#include "aggregate/model/walk.h"
#include "aggregate/view/frames.h"

bool filter_hides_runtime(const struct frames *frames, const struct view_options *options);

/* Goes through the stacks of a profile's tree that the options keep, depth first:
 *
 *     struct filter filter = filter_begin(tree, selected, frames, options);
 *     while (filter_next(&filter))
 *         ...
 *     filter_end(&filter); */
struct filter {
    struct walk walk;      /* Its node is where the stack ends in the tree. */
    ARRAY(uint32_t) stack; /* Its root's key, and then the locations that stay. */
    size_t shared;         /* So many of those are known to be as in the stack before. */

    const bool *selected;
    const struct view_options *options;
    struct location_traits *traits;   /* By location. NULL if no frame or stack is dropped. */
    ARRAY(struct position) positions; /* By depth in the tree. */
};

/* `selected` tells, by index, which roots to keep. With no `options`, nothing else is dropped. */
struct filter filter_begin(const struct tree *tree, const bool *selected,
                           const struct frames *frames, const struct view_options *options);
bool filter_next(struct filter *filter);
void filter_end(struct filter *filter);

/* Makes `out` a tree of those stacks. Unless `places` is NULL, it is told by node where its stacks
 * went, and is left alone for those that were dropped. */
void filter_tree(const struct tree *tree, const bool *selected, const struct frames *frames,
                 const struct view_options *options, struct tree *out, node_id *places);

#endif
