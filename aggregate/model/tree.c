#include "aggregate/model/tree.h"

#include <stdlib.h>

#include "aggregate/base/alloc.h"

enum { UNHASHED_CHILDREN = 4 };

void tree_reserve(struct tree *tree, size_t count)
{
    if (count <= tree->capacity)
        return;
    if (count > UINT32_MAX / 2)
        alloc_failed();
    tree->capacity = count;
    tree->nodes = alloc_resize(tree->nodes, tree->capacity, sizeof *tree->nodes);
}

static inline node_id add_node(struct tree *tree, node_id parent, uint32_t key)
{
    if (tree->count == tree->capacity)
        tree_reserve(tree, tree->capacity ? tree->capacity * 2 : 64);
    tree->nodes[tree->count] = (struct node){.parent = parent, .key = key};
    return (node_id)tree->count++;
}

void tree_init(struct tree *tree)
{
    *tree = (struct tree){0};
    ARRAY_PUSH(tree->tallies, (struct tally){0});
    add_node(tree, TREE_TOP, 0);
}

void tree_free(struct tree *tree)
{
    free(tree->nodes);
    free(tree->tallies.items);
    flat_table_free(&tree->later_children);
    *tree = (struct tree){0};
}

static node_id add_sibling(struct tree *tree, node_id after, uint32_t key)
{
    node_id added = add_node(tree, tree->nodes[after].parent, key);
    tree->nodes[added].next_sibling = tree->nodes[after].next_sibling;
    return tree->nodes[after].next_sibling = added;
}

static uint64_t edge_key(node_id parent, uint32_t key)
{
    return (uint64_t)parent << 32 | key;
}

node_id tree_other_child(struct tree *tree, node_id parent, uint32_t key)
{
    node_id last = tree->nodes[parent].first_child;
    if (!last) {
        node_id first = add_node(tree, parent, key);
        return tree->nodes[parent].first_child = first;
    }
    for (int passed = 1; passed < UNHASHED_CHILDREN; passed++) {
        node_id next = tree->nodes[last].next_sibling;
        if (!next)
            return add_sibling(tree, last, key);
        if (tree->nodes[next].key == key)
            return next;
        last = next;
    }
    uint64_t edge = edge_key(parent, key);
    node_id child = flat_table_get(&tree->later_children, edge);
    if (!child) {
        child = add_sibling(tree, last, key);
        flat_table_put(&tree->later_children, edge, child);
    }
    return child;
}

struct tree tree_restart(struct tree *tree)
{
    struct tree old = {.nodes = tree->nodes, .count = tree->count, .tallies = tree->tallies};
    flat_table_free(&tree->later_children);
    *tree = (struct tree){.nodes = tree->nodes, .count = 1, .capacity = tree->capacity};
    ARRAY_PUSH(tree->tallies, (struct tally){0});
    tree->nodes[TREE_TOP] = (struct node){0};
    return old;
}

void tree_rename_keys(struct tree *tree, const uint32_t *names)
{
    for (struct node *node = tree->nodes + 1; node < tree->nodes + tree->count; node++)
        node->key = node->parent == TREE_TOP ? node->key : names[node->key];
    struct flat_table old = tree->later_children;
    tree->later_children = (struct flat_table){0};
    for (size_t i = 0; i < old.capacity; i++) {
        const struct node *child = &tree->nodes[old.slots[i].value];
        if (old.slots[i].value)
            flat_table_put(&tree->later_children, edge_key(child->parent, child->key),
                           old.slots[i].value);
    }
    flat_table_free(&old);
}

struct tally *tree_totals(const struct tree *tree)
{
    struct tally *totals = alloc_zeroed(tree->count, sizeof *totals);
    for (node_id id = (node_id)tree->count - 1; id > TREE_TOP; id--) {
        struct tally total = tree_self(tree, id);
        tally_add(&total, totals[id]);
        totals[id] = total;
        tally_add(&totals[tree->nodes[id].parent], total);
    }
    tally_add(&totals[TREE_TOP], tree_self(tree, TREE_TOP));
    return totals;
}

void tree_reverse(const struct tree *tree, struct tree *reversed)
{
    tree_init(reversed);
    for (node_id leaf = 0; leaf < tree->count; leaf++) {
        if (tally_is_empty(tree_self(tree, leaf)))
            continue;
        node_id end = TREE_TOP;
        for (node_id node = leaf; node != TREE_TOP; node = tree->nodes[node].parent)
            end = tree_child(reversed, end, tree->nodes[node].key);
        tree_count(reversed, end, tree_self(tree, leaf));
    }
}

/* A stack that is being reversed. */
struct climb {
    node_id leaf, next; /* In the tree: where it ends, and the frame to add next. */
    node_id end;        /* In the reversed tree, so far. */
};

/* All stacks grow by one frame at a time, so that the weight of each new node is known at once. */
void tree_reverse_heavy(const struct tree *tree, uint64_t least_weight, struct tree *reversed)
{
    ARRAY(struct climb) climbs = {0};
    ARRAY(uint64_t) weights = {0}; /* By node of `reversed`. */
    tree_init(reversed);
    for (node_id leaf = 1; leaf < tree->count; leaf++)
        if (!tally_is_empty(tree_self(tree, leaf)))
            ARRAY_PUSH(climbs, (struct climb){leaf, leaf, TREE_TOP});
    tree_count(reversed, TREE_TOP, tree_self(tree, TREE_TOP));
    while (climbs.count) {
        for (struct climb *at = climbs.items; at < climbs.items + climbs.count; at++) {
            at->end = tree_child(reversed, at->end, tree->nodes[at->next].key);
            at->next = tree->nodes[at->next].parent;
            while (weights.count <= at->end)
                ARRAY_PUSH(weights, 0);
            weights.items[at->end] += tree_self(tree, at->leaf).weight;
        }
        size_t going_on = 0;
        for (struct climb *at = climbs.items; at < climbs.items + climbs.count; at++) {
            if (at->next != TREE_TOP && weights.items[at->end] >= least_weight)
                climbs.items[going_on++] = *at;
            else
                tree_count(reversed, at->end, tree_self(tree, at->leaf));
        }
        climbs.count = going_on;
    }
    free(weights.items);
    free(climbs.items);
}

uint32_t *tree_top_keys(const struct tree *tree)
{
    uint32_t *keys = alloc_zeroed(tree->count, sizeof *keys);
    for (node_id id = 1; id < tree->count; id++) {
        struct node node = tree->nodes[id];
        keys[id] = node.parent == TREE_TOP ? node.key : keys[node.parent];
    }
    return keys;
}
