#include "aggregate/walk.h"

#include <stdlib.h>

#include "aggregate/base/alloc.h"

struct walk_links {
    node_id child, sibling;
};

static void link_first(struct walk *walk, node_id node)
{
    struct walk_links *parent = &walk->links[walk->tree->nodes[node].parent];
    walk->links[node].sibling = parent->child;
    parent->child = node;
}

/* A bucket sort of all nodes at once orders every list of siblings in linear time. */
static void link_by_rank(struct walk *walk, const uint32_t *ranks, size_t rank_count,
                         const struct tally *totals, uint64_t least_weight)
{
    node_id *buckets = alloc_zeroed(rank_count, sizeof *buckets);
    for (node_id node = 1; node < walk->tree->count; node++) {
        node_id parent = walk->tree->nodes[node].parent;
        if (least_weight && parent && totals[parent].weight < least_weight)
            continue;
        node_id *bucket = &buckets[ranks[walk->tree->nodes[node].key]];
        walk->links[node].sibling = *bucket;
        *bucket = node;
    }
    for (size_t rank = rank_count; rank-- > 0;) {
        for (node_id node = buckets[rank], next; node; node = next) {
            next = walk->links[node].sibling;
            link_first(walk, node);
        }
    }
    free(buckets);
}

struct walk walk_begin(const struct tree *tree, const uint32_t *ranks, size_t rank_count)
{
    return walk_begin_above(tree, ranks, rank_count, NULL, 0);
}

struct walk walk_begin_above(const struct tree *tree, const uint32_t *ranks, size_t rank_count,
                             const struct tally *totals, uint64_t least_weight)
{
    struct walk walk = {.node = TREE_TOP, .entering = true, .tree = tree};
    walk.links = alloc_zeroed(tree->count, sizeof *walk.links);
    if (ranks)
        link_by_rank(&walk, ranks, rank_count, totals, least_weight);
    else
        for (node_id node = (node_id)tree->count - 1; node > TREE_TOP; node--)
            link_first(&walk, node);
    return walk;
}

bool walk_next(struct walk *walk)
{
    struct walk_links links = walk->links[walk->node];
    if (walk->entering && links.child && !walk->skipping) {
        walk->node = links.child;
        walk->depth++;
    } else if (walk->entering) {
        walk->entering = false;
    } else if (links.sibling) {
        walk->node = links.sibling;
        walk->entering = true;
    } else {
        walk->node = walk->tree->nodes[walk->node].parent;
        walk->depth--;
    }
    walk->skipping = false;
    return walk->node != TREE_TOP;
}

void walk_skip_children(struct walk *walk)
{
    walk->skipping = true;
}

void walk_end(struct walk *walk)
{
    free(walk->links);
}
