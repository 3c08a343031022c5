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
    /* All of a node's children are in this list, the first few in the order in which they came. */
    node_id first_child, next_sibling;
    uint32_t tally; /* Its index in `tallies`. */
};

struct tallies {
    struct tally *items;
    size_t count, capacity;
};

struct tree {
    struct node *nodes;
    size_t count, capacity;
    /* Stacks end in few of the nodes. All the others share the first tally, which stays empty. */
    struct tallies tallies;
    /* Most nodes have one child, made right after them, and few have many. So only the children
     * that are far down their list are hashed. */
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

/* Finds or adds a child. Adding moves `nodes`. */
static inline node_id tree_child(struct tree *tree, node_id parent, uint32_t key)
{
    node_id first = tree->nodes[parent].first_child;
    return first && tree->nodes[first].key == key ? first : tree_other_child(tree, parent, key);
}

/* The stacks that end at a node. */
static inline struct tally tree_self(const struct tree *tree, node_id node)
{
    return tree->tallies.items[tree->nodes[node].tally];
}

static inline void tree_count(struct tree *tree, node_id node, struct tally tally)
{
    if (tally_is_empty(tally))
        return;
    uint32_t *index = &tree->nodes[node].tally;
    if (*index) {
        tally_add(&tree->tallies.items[*index], tally);
    } else {
        *index = (uint32_t)tree->tallies.count;
        ARRAY_PUSH(tree->tallies, tally);
    }
}

/* Empties a tree whose top has no samples, so that a copy of it can be built in its own memory.
 * Returns the old tree, of which only `tallies` is to be freed. Its nodes must be copied in order,
 * each to one node at most, and each is gone once that is done. */
struct tree tree_restart(struct tree *tree);

/* Puts `names[key]` in place of each key below the top's children. No two may get the same. */
void tree_rename_keys(struct tree *tree, const uint32_t *names);

/* By node: its own tally and that of all below it. The caller frees the array. */
struct tally *tree_totals(const struct tree *tree);

/* By node: the key of the top's child that it is, or lies below. The caller frees the array. */
uint32_t *tree_top_keys(const struct tree *tree);

/* Makes `reversed` hold each stack of `tree` leaf first. */
void tree_reverse(const struct tree *tree, struct tree *reversed);

/* The same, but a stack stops at the first node that weighs less than `least_weight` in all. Stacks
 * share few nodes when they are reversed, so this is far smaller. */
void tree_reverse_heavy(const struct tree *tree, uint64_t least_weight, struct tree *reversed);

#endif
