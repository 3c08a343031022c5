/* A depth-first walk that does not recurse, however deep the tree:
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
    const uint32_t *ranks;
    /* With ranks: the siblings that are yet to come, the next one last. Each is its rank and its
     * index, in one number. */
    ARRAY(uint64_t) waiting;
    bool skipping;
};

/* Siblings come by rising `ranks[key]`; with NULL, in no order that means anything. */
static inline struct walk walk_begin(const struct tree *tree, const uint32_t *ranks)
{
    return (struct walk){.node = TREE_TOP, .entering = true, .tree = tree, .ranks = ranks};
}

/* For walk_next(): the first of the node's children by rank, and its next sibling by rank or 0. */
node_id walk_ranked_child(struct walk *walk);
node_id walk_ranked_sibling(struct walk *walk);

static inline bool walk_next(struct walk *walk)
{
    const struct node *node = &walk->tree->nodes[walk->node];
    /* A sibling that was added much later lies far away. */
    __builtin_prefetch(&walk->tree->nodes[node->next_sibling]);
    if (walk->entering && node->first_child && !walk->skipping) {
        walk->node = walk->ranks ? walk_ranked_child(walk) : node->first_child;
        walk->depth++;
    } else if (walk->entering) {
        walk->entering = walk->skipping = false;
    } else {
        node_id sibling = walk->ranks ? walk_ranked_sibling(walk) : node->next_sibling;
        walk->entering = sibling != 0;
        walk->node = sibling ? sibling : node->parent;
        walk->depth -= !sibling;
    }
    return walk->node != TREE_TOP;
}

/* Called on entering a node, makes the next step leave it. */
static inline void walk_skip_children(struct walk *walk)
{
    walk->skipping = true;
}

void walk_end(struct walk *walk);

#endif
