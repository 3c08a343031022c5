#include "aggregate/totals/hot_paths.h"

#include "aggregate/view/simplify.h"

static int compare_calls(const void *left, const void *right)
{
    const struct hot_call *a = left, *b = right;
    int order = COMPARE(a->parent, b->parent);
    order = order ? order : tally_compare(a->total, b->total);
    order = order ? order : shown_function_compare(a->function, b->function);
    return order ? order : COMPARE(a->node, b->node);
}

uint64_t hot_paths_least_weight(const struct view *view, unsigned percent)
{
    return (uint64_t)((double)view->total.weight * percent / 100 + 0.999);
}

struct hot_paths hot_paths_of(const struct view *view)
{
    struct hot_paths paths = {0};
    if (!view->total.weight)
        return paths;
    struct simple_tree simple;
    simple_tree_init(&simple, view);
    simplify_libraries(&simple);
    simplify_recursion(&simple);
    uint64_t least_weight = hot_paths_least_weight(view, 1);
    for (node_id id = 1; id < simple.tree.count; id++) {
        struct node node = simple.tree.nodes[id];
        if (simple.totals[id].weight >= least_weight)
            ARRAY_PUSH(paths, (struct hot_call){simple.totals[id],
                                                frames_function(&view->frames, node.key), id,
                                                node.parent});
    }
    ARRAY_SORT(paths, compare_calls);
    simple_tree_free(&simple);
    return paths;
}

struct hot_paths hot_paths_callees(const struct hot_paths *paths, node_id parent,
                                   uint64_t least_weight)
{
    size_t low = 0, high = paths->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (paths->items[middle].parent < parent)
            low = middle + 1;
        else
            high = middle;
    }
    size_t end = low;
    while (end < paths->count && paths->items[end].parent == parent &&
           paths->items[end].total.weight >= least_weight)
        end++;
    return (struct hot_paths){end > low ? paths->items + low : NULL, end - low, 0};
}
