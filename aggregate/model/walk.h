/* A depth-first walk that needs no stack, however deep the tree:
 *
 *     struct walk walk = walk_begin(tree, NULL);
 *     while (walk_next(&walk))
 *         ...
 *     walk_end(&walk);
 *
 * Every node but the top is met twice: entering, then leaving after all below it. */
#ifndef FLAMEFOLD_AGGREGATE_MODEL_WALK_H
#define FLAMEFOLD_AGGREGATE_MODEL_WALK_H

#include "aggregate/model/tree.h"

struct walk {
    node_id node;
    uint32_t depth; /* 1 for the top's children. */
    bool entering;

    const struct tree *tree;
    struct walk_links *links;
    const uint32_t *ranks;
    ARRAY(uint64_t) sorted;
    bool skipping;
};

/* Siblings come by rising `ranks[key]`; with NULL, oldest first. */
struct walk walk_begin(const struct tree *tree, const uint32_t *ranks);

bool walk_next(struct walk *walk);

/* Called on entering a node, makes the next step leave it. */
void walk_skip_children(struct walk *walk);
void walk_end(struct walk *walk);

#endif
