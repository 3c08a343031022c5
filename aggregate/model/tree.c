#include "aggregate/model/tree.h"

#include <stdlib.h>
#include <string.h>

#include "aggregate/base/alloc.h"

void tree_reserve(struct tree *tree, size_t count)
{
    if (count <= tree->capacity)
        return;
    if (count > UINT32_MAX / 2)
        alloc_failed();
    tree->capacity = count;
    tree->nodes = alloc_resize(tree->nodes, tree->capacity, sizeof *tree->nodes);
    tree->self = alloc_resize(tree->self, tree->capacity, sizeof *tree->self);
}

static inline node_id add_node(struct tree *tree, node_id parent, uint32_t key)
{
    if (tree->count == tree->capacity)
        tree_reserve(tree, tree->capacity ? tree->capacity * 2 : 64);
    tree->nodes[tree->count] = (struct node){.parent = parent, .key = key};
    tree->self[tree->count] = (struct tally){0};
    return (node_id)tree->count++;
}

void tree_init(struct tree *tree)
{
    *tree = (struct tree){0};
    add_node(tree, TREE_TOP, 0);
}

void tree_free(struct tree *tree)
{
    free(tree->nodes);
    free(tree->self);
    flat_table_free(&tree->later_children);
    *tree = (struct tree){0};
}

node_id tree_other_child(struct tree *tree, node_id parent, uint32_t key)
{
    if (!tree->nodes[parent].first_child) {
        node_id first = add_node(tree, parent, key);
        tree->nodes[parent].first_child = first;
        return first;
    }
    uint64_t edge = (uint64_t)parent << 32 | key;
    node_id child = flat_table_get(&tree->later_children, edge);
    if (!child) {
        child = add_node(tree, parent, key);
        flat_table_put(&tree->later_children, edge, child);
    }
    return child;
}

void tree_finish(struct tree *tree)
{
    flat_table_free(&tree->later_children);
}

struct tally *tree_totals(const struct tree *tree)
{
    struct tally *totals = alloc_copy(tree->self, tree->count * sizeof *totals);
    for (size_t node = tree->count - 1; node > TREE_TOP; node--)
        tally_add(&totals[tree->nodes[node].parent], totals[node]);
    return totals;
}

void tree_reverse(const struct tree *tree, struct tree *reversed)
{
    tree_init(reversed);
    for (node_id leaf = 0; leaf < tree->count; leaf++) {
        if (tally_is_empty(tree->self[leaf]))
            continue;
        node_id end = TREE_TOP;
        for (node_id node = leaf; node != TREE_TOP; node = tree->nodes[node].parent)
            end = tree_child(reversed, end, tree->nodes[node].key);
        tree_count(reversed, end, tree->self[leaf]);
    }
}
