#include "aggregate/view/cells.h"

#include <stdlib.h>

static bool has_all_times(const struct view *view)
{
    const struct times *times = &view->profile->times;
    struct tally timed = {0};
    for (size_t i = 0; i < times->cells.count; i++)
        if (view->places[times->cells.items[i].node])
            tally_add(&timed, view_weighed(view, times->cells.items[i].tally));
    return !tally_is_empty(timed) && tally_compare(timed, view->total) == 0;
}

static struct cells timed_cells(const struct view *view, const uint32_t *roots)
{
    const struct times *times = &view->profile->times;
    struct cells cells = {.bucket_ns = times_bucket_ns(times), .buckets = times->buckets};
    size_t *next = alloc_zeroed(times->buckets + (size_t)1, sizeof *next);
    for (size_t i = 0; i < times->cells.count; i++)
        next[times->cells.items[i].bucket + 1] +=
            view->places[times->cells.items[i].node] != TREE_TOP;
    for (uint32_t bucket = 0; bucket < times->buckets; bucket++)
        next[bucket + 1] += next[bucket];
    cells.count = next[times->buckets];
    cells.items = alloc_zeroed(cells.count, sizeof *cells.items);
    for (size_t i = 0; i < times->cells.count; i++) {
        struct time_cell cell = times->cells.items[i];
        if (view->places[cell.node])
            cells.items[next[cell.bucket]++] =
                (struct cell){view->places[cell.node], roots[cell.node], cell.bucket,
                              view_weighed(view, cell.tally)};
    }
    free(next);
    return cells;
}

static struct cells untimed_cells(const struct view *view, const uint32_t *roots)
{
    const struct tree *tree = &view->profile->tree;
    ARRAY(struct cell) list = {0};
    for (node_id id = 1; id < tree->count; id++)
        if (view->places[id] && !tally_is_empty(tree_self(tree, id)))
            ARRAY_PUSH(list, (struct cell){view->places[id], roots[id], 0,
                                           view_weighed(view, tree_self(tree, id))});
    return (struct cells){.items = list.items, .count = list.count, .buckets = 1};
}

struct cells cells_of(const struct view *view)
{
    uint32_t *roots = tree_top_keys(&view->profile->tree);
    struct cells cells =
        has_all_times(view) ? timed_cells(view, roots) : untimed_cells(view, roots);
    free(roots);
    return cells;
}
