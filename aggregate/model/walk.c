#include "aggregate/model/walk.h"

#include <stdlib.h>

static int compare_falling(const void *a, const void *b)
{
    return COMPARE(*(const uint64_t *)b, *(const uint64_t *)a);
}

/* Most nodes have so few children that qsort would spend its time on getting ready. */
static void sort_falling(uint64_t *numbers, size_t count)
{
    const size_t few = 16;
    if (count > few)
        qsort(numbers, count, sizeof *numbers, compare_falling);
    for (size_t i = 1; count <= few && i < count; i++) {
        uint64_t number = numbers[i];
        size_t at = i;
        for (; at && numbers[at - 1] < number; at--)
            numbers[at] = numbers[at - 1];
        numbers[at] = number;
    }
}

/* Children are sorted only when the walk reaches them, as a graph skips most of a large tree. */
node_id walk_ranked_child(struct walk *walk)
{
    const struct node *nodes = walk->tree->nodes;
    node_id child = nodes[walk->node].first_child;
    if (!nodes[child].next_sibling)
        return child;
    size_t first = walk->waiting.count;
    for (; child; child = nodes[child].next_sibling)
        ARRAY_PUSH(walk->waiting, (uint64_t)walk->ranks[nodes[child].key] << 32 | child);
    sort_falling(walk->waiting.items + first, walk->waiting.count - first);
    return (node_id)walk->waiting.items[--walk->waiting.count];
}

node_id walk_ranked_sibling(struct walk *walk)
{
    if (!walk->waiting.count)
        return 0;
    const struct node *nodes = walk->tree->nodes;
    node_id next = (node_id)walk->waiting.items[walk->waiting.count - 1];
    if (nodes[next].parent != nodes[walk->node].parent)
        return 0;
    walk->waiting.count--;
    return next;
}

void walk_end(struct walk *walk)
{
    free(walk->waiting.items);
}
