/* The hashed call tree. A node is an index, found from its parent and a key; what a key stands for
 * is up to the tree's owner. Node 0 is the top and has no key.
 *
 * A child's index is always above its parent's. So one pass upward through the indexes sees every
 * caller before its callees, and one pass downward sums subtrees, with no recursion. */
#ifndef FLAMEFOLD_AGGREGATE_MODEL_TREE_H
#define FLAMEFOLD_AGGREGATE_MODEL_TREE_H

#include <stdbool.h>

#include "aggregate/base/alloc.h"
#include "aggregate/base/flat_table.h"

typedef uint32_t node_id;
enum { TREE_TOP = 0 };

struct tally {
    uint64_t samples, weight;
};

struct node {
    node_id parent;
    uint32_t key;
    /* Most nodes have one child, made right after them. Keeping the first child here makes the
     * common step a read of the next few bytes, and keeps those nodes out of the hash table. */
    node_id first_child;
};

struct tree {
    struct node *nodes;
    struct tally *self; /* By node: the stacks that end there. */
    size_t count, capacity;
    struct flat_table later_children;
};

static inline void tally_add(struct tally *sum, struct tally more)
{
    sum->samples += more.samples;
    sum->weight += more.weight;
}

static inline bool tally_is_empty(struct tally tally)
{
    return (tally.samples | tally.weight) == 0;
}

/* For sorting, heaviest first. */
static inline int tally_compare(struct tally a, struct tally b)
{
    return a.weight != b.weight ? COMPARE(b.weight, a.weight) : COMPARE(b.samples, a.samples);
}

void tree_init(struct tree *tree);
void tree_free(struct tree *tree);

/* Makes room for this many nodes at once, which saves copying. Unused room costs no memory. */
void tree_reserve(struct tree *tree, size_t count);

/* The slow half of tree_child(). */
node_id tree_other_child(struct tree *tree, node_id parent, uint32_t key);

/* Finds or adds a child. Adding moves `nodes` and `self`. */
static inline node_id tree_child(struct tree *tree, node_id parent, uint32_t key)
{
    node_id first = tree->nodes[parent].first_child;
    return first && tree->nodes[first].key == key ? first : tree_other_child(tree, parent, key);
}

static inline void tree_count(struct tree *tree, node_id node, struct tally tally)
{
    tally_add(&tree->self[node], tally);
}

/* Frees what only tree_child() needs, which must not be called afterwards. */
void tree_finish(struct tree *tree);

/* By node: its own tally and that of all below it. The caller frees the array. */
struct tally *tree_totals(const struct tree *tree);

/* Makes `reversed` hold each stack of `tree` leaf first. */
void tree_reverse(const struct tree *tree, struct tree *reversed);

#endif
