#include "aggregate/view/broken_stacks.h"

#include <stdlib.h>

/* Deeper than this, a stack is known not to be broken. */
enum { ENOUGH_FRAMES = 3 };

/* The stack down to a node. It is one word, since it is copied for each of millions of nodes. */
struct path {
    bool selected : 1, truncated : 1, starts_unmapped : 1;
    unsigned frames : 4;      /* Not counting inlined ones. */
    unsigned user_frames : 4; /* Of those, the ones in a mapping outside the kernel. */
};

static struct path extend(struct path path, const struct location *location)
{
    const struct function *function = location->function;
    if (!path.frames)
        path.starts_unmapped =
            !function->module && !function->name && function->kind != FRAME_ADDRESS;
    if (!location->inlined && path.frames < ENOUGH_FRAMES)
        path.frames++;
    if (!location->inlined && function->module && function->kind != FRAME_KERNEL)
        path.user_frames++;
    return path;
}

/* `self` may be empty. To branch on that for each of millions of nodes is slower than to add it. */
static void count_stacks(struct broken_stacks *stacks, struct path path, struct tally self)
{
    tally_add(&stacks->total, self);
    stacks->has_callers |= (path.frames > 1) & !tally_is_empty(self);
    if (!path.truncated && path.user_frames && path.user_frames <= 1U + path.starts_unmapped)
        tally_add(&stacks->broken, self);
}

struct broken_stacks broken_stacks_find(const struct profile *profile, const bool *selected)
{
    const struct tree *tree = &profile->tree;
    struct broken_stacks stacks = {0};
    struct path *paths = alloc_zeroed(tree->count, sizeof *paths);
    for (node_id id = 1; id < tree->count; id++) {
        struct node node = tree->nodes[id];
        struct path path = paths[node.parent];
        if (node.parent == TREE_TOP)
            path = (struct path){.selected = selected[node.key],
                                 .truncated = profile_root_at(profile, node.key)->truncated};
        else if (path.selected && path.user_frames < ENOUGH_FRAMES)
            path = extend(path, profile_location_at(profile, node.key));
        paths[id] = path;
        if (path.selected)
            count_stacks(&stacks, path, tree_self(tree, id));
    }
    free(paths);
    return stacks;
}
