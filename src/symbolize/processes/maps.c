#include "src/symbolize/processes/maps.h"

#include "aggregate/base/hash.h"

/* The visible piece of a mapping, in a treap ordered by address. Pieces never overlap. */
struct map_node {
    uint64_t start, end;
    const struct mapping *mapping;
    struct map_node *left, *right;
    uint32_t priority, owner;
};

struct editor {
    struct map_allocator *allocator;
    uint32_t owner;
};

struct map_table maps_empty(struct map_allocator *allocator)
{
    uint32_t stamp = ++allocator->stamps;
    return (struct map_table){.owner = stamp, .version = stamp};
}

void maps_invalidate(struct map_allocator *allocator, struct map_table *table)
{
    table->version = ++allocator->stamps;
}

struct map_table maps_fork(struct map_allocator *allocator, struct map_table *parent)
{
    struct map_table child = maps_empty(allocator);
    child.root = parent->root;
    parent->owner = ++allocator->stamps;
    return child;
}

static struct map_node *new_node(struct editor editor, struct map_node contents)
{
    struct map_node *node = arena_alloc(&editor.allocator->arena, sizeof *node);
    *node = contents;
    node->owner = editor.owner;
    return node;
}

static struct map_node *writable(struct editor editor, struct map_node *node)
{
    return node->owner == editor.owner ? node : new_node(editor, *node);
}

/* Parts `*tree` into the pieces that start below `address`, which stay, and the returned rest. */
static struct map_node *split(struct editor editor, struct map_node **tree, uint64_t address)
{
    struct map_node *above, **low = tree, **high = &above;
    for (struct map_node *node = *tree; node;) {
        node = writable(editor, node);
        if (node->start < address) {
            *low = node;
            low = &node->right;
            node = node->right;
        } else {
            *high = node;
            high = &node->left;
            node = node->left;
        }
    }
    *low = *high = NULL;
    return above;
}

/* Joins two trees, where all of `low` lies below all of `high`. */
static struct map_node *join(struct editor editor, struct map_node *low, struct map_node *high)
{
    struct map_node *root, **link = &root;
    while (low && high) {
        if (low->priority >= high->priority) {
            *link = writable(editor, low);
            link = &(*link)->right;
            low = *link;
        } else {
            *link = writable(editor, high);
            link = &(*link)->left;
            high = *link;
        }
    }
    *link = low ? low : high;
    return root;
}

static struct map_node *append(struct editor editor, struct map_node *tree, uint64_t start,
                               uint64_t end, const struct mapping *mapping)
{
    struct map_node piece = {.start = start, .end = end, .mapping = mapping};
    piece.priority = (uint32_t)hash_integer(++editor.allocator->priorities);
    return join(editor, tree, new_node(editor, piece));
}

/* A piece that overlaps the range, or NULL. */
static const struct map_node *find_piece(const struct map_node *node, uint64_t first, uint64_t last)
{
    while (node && (last < node->start || first >= node->end))
        node = last < node->start ? node->left : node->right;
    return node;
}

static struct map_node piece_at(const struct map_table *table, uint64_t address)
{
    const struct map_node *piece = find_piece(table->root, address, address);
    return piece ? *piece : (struct map_node){.start = address};
}

const struct mapping *maps_add(struct map_allocator *allocator, struct map_table *table,
                               const struct mapping *mapping)
{
    struct editor editor = {allocator, table->owner};
    struct mapping *copy = arena_alloc(&allocator->arena, sizeof *copy);
    *copy = *mapping;
    const struct map_node *covered = find_piece(table->root, copy->start, copy->end - 1);
    const struct mapping *replaced = covered ? covered->mapping : NULL;
    if (replaced)
        maps_invalidate(allocator, table);

    /* The pieces at either end are taken out whole; what sticks out of them is put back. */
    struct map_node first = piece_at(table, copy->start), last = piece_at(table, copy->end - 1);
    struct map_node *tree = table->root, *above = split(editor, &tree, copy->end);
    split(editor, &tree, first.start);
    if (first.start < copy->start)
        tree = append(editor, tree, first.start, copy->start, first.mapping);
    tree = append(editor, tree, copy->start, copy->end, copy);
    if (last.end > copy->end)
        tree = append(editor, tree, copy->end, last.end, last.mapping);
    table->root = join(editor, tree, above);
    table->additions++;
    return replaced;
}

const struct mapping *maps_find(const struct map_table *table, uint64_t address)
{
    const struct map_node *piece = find_piece(table->root, address, address);
    return piece ? piece->mapping : NULL;
}

uint64_t maps_next_start(const struct map_table *table, uint64_t address)
{
    uint64_t next = UINT64_MAX;
    for (const struct map_node *node = table->root; node;) {
        next = node->start > address ? node->start : next;
        node = node->start > address ? node->left : node->right;
    }
    return next;
}
