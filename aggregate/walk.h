/* A depth-first walk that needs no stack, however deep the tree:
 *
 *     struct walk walk = walk_begin(tree, NULL, 0);
 *     while (walk_next(&walk))
 *         ...
 *     walk_end(&walk);
 *
 * Every node but the top is met twice: entering, then leaving after all below it. */
#ifndef FLAMEFOLD_AGGREGATE_WALK_H
#define FLAMEFOLD_AGGREGATE_WALK_H

#include "aggregate/tree.h"

struct walk {
    node_id node;
    uint32_t depth; /* 1 for the top's children. */
    bool entering;

    const struct tree *tree;
    struct walk_links *links;
    bool skipping;
};

/* Siblings come by rising `ranks[key]`, each below `rank_count`; with NULL, oldest first. */
struct walk walk_begin(const struct tree *tree, const uint32_t *ranks, size_t rank_count);
/* The same, but nodes whose total is below `least_weight` seem to have no children. Most of a large
 * tree is below any that could be drawn, and this spares sorting it. */
struct walk walk_begin_above(const struct tree *tree, const uint32_t *ranks, size_t rank_count,
                             const struct tally *totals, uint64_t least_weight);

bool walk_next(struct walk *walk);

/* Called on entering a node, makes the next step leave it. */
void walk_skip_children(struct walk *walk);
void walk_end(struct walk *walk);

#endif
