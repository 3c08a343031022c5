#include "aggregate/model/walk.h"

#include <stdlib.h>

struct walk_links {
    node_id child, sibling;
};

struct walk walk_begin(const struct tree *tree, const uint32_t *ranks)
{
    struct walk walk = {.node = TREE_TOP, .entering = true, .tree = tree, .ranks = ranks};
    walk.links = alloc_zeroed(tree->count, sizeof *walk.links);
    for (node_id node = (node_id)tree->count - 1; node > TREE_TOP; node--) {
        struct walk_links *parent = &walk.links[tree->nodes[node].parent];
        walk.links[node].sibling = parent->child;
        parent->child = node;
    }
    return walk;
}

static int compare_numbers(const void *a, const void *b)
{
    return COMPARE(*(const uint64_t *)a, *(const uint64_t *)b);
}

/* Children are sorted only when the walk reaches them, as a graph skips most of a large tree. */
static void sort_children(struct walk *walk)
{
    node_id *link = &walk->links[walk->node].child;
    walk->sorted.count = 0;
    for (node_id child = *link; child; child = walk->links[child].sibling)
        ARRAY_PUSH(walk->sorted, (uint64_t)walk->ranks[walk->tree->nodes[child].key] << 32 | child);
    ARRAY_SORT(walk->sorted, compare_numbers);
    for (size_t i = 0; i < walk->sorted.count; i++) {
        *link = (node_id)walk->sorted.items[i];
        link = &walk->links[*link].sibling;
    }
    *link = TREE_TOP;
}

bool walk_next(struct walk *walk)
{
    struct walk_links links = walk->links[walk->node];
    if (walk->entering && links.child && !walk->skipping) {
        if (walk->ranks && walk->links[links.child].sibling)
            sort_children(walk);
        walk->node = walk->links[walk->node].child;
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
    free(walk->sorted.items);
}
