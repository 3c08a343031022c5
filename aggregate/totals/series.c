#include "aggregate/totals/series.h"

#include <stdlib.h>

#include "aggregate/model/walk.h"

/* Those that are left keep all their weight, since a series with holes would show bursts that never
 * were. Returns how many functions are skipped. */
static size_t skip_too_deep(const struct view *view, const bool *is_too_deep,
                            struct first_frame *firsts)
{
    size_t count = 0;
    for (size_t i = 0; i < view->frames.functions.count; i++)
        count += is_too_deep[i];
    for (node_id id = 1; count && id < view->tree.count; id++)
        if (firsts[id].node != id || is_too_deep[view_function_index(view, id)])
            firsts[id].node = firsts[view->tree.nodes[id].parent].node;
    return count;
}

struct first_frame *series_first_frames(const struct view *view, size_t *too_deep)
{
    const struct tree *tree = &view->tree;
    struct first_frame *firsts = alloc_zeroed(tree->count, sizeof *firsts);
    uint32_t *open_frames = alloc_zeroed(view->frames.functions.count, sizeof *open_frames);
    bool *is_too_deep = alloc_zeroed(view->frames.functions.count, sizeof *is_too_deep);
    size_t open_functions = 0;
    struct walk walk = walk_begin(tree, NULL);
    while (walk_next(&walk)) {
        uint32_t function = view_function_index(view, walk.node);
        if (!walk.entering) {
            open_functions -= --open_frames[function] == 0;
            continue;
        }
        bool is_first = open_frames[function]++ == 0;
        if (is_first)
            is_too_deep[function] |= open_functions++ >= MOST_FUNCTIONS_ABOVE;
        firsts[walk.node] = is_first && view_function(view, walk.node)->kind != FRAME_GROUP
                                ? (struct first_frame){walk.node, walk.depth}
                                : firsts[tree->nodes[walk.node].parent];
    }
    walk_end(&walk);
    *too_deep = skip_too_deep(view, is_too_deep, firsts);
    free(is_too_deep);
    free(open_frames);
    return firsts;
}

static void add_point(struct series *series, const struct cell *cell, uint32_t depth)
{
    size_t count = series->points.count;
    if (count && series->points.items[count - 1].bucket == cell->bucket)
        tally_add(&series->points.items[count - 1].tally, cell->tally);
    else
        ARRAY_PUSH(series->points, (struct series_point){cell->bucket, cell->tally});
    tally_add(&series->total, cell->tally);
    series->weighed_depth += (double)cell->tally.weight * depth;
}

void series_build(struct all_series *all, const struct view *view, const struct cells *cells,
                  const struct first_frame *first_frames, const bool *roots)
{
    const struct node *nodes = view->tree.nodes;
    *all =
        (struct all_series){.functions = view->frames.functions.count,
                            .before = alloc_zeroed(cells->buckets + (size_t)1, sizeof *all->before),
                            .bucket_ns = cells->bucket_ns};
    all->by_function = alloc_zeroed(all->functions, sizeof *all->by_function);
    all->self_by_function = alloc_zeroed(all->functions, sizeof *all->self_by_function);
    for (size_t i = 0; i < cells->count; i++) {
        const struct cell *cell = &cells->items[i];
        if ((roots && !roots[cell->root]) || !cell->tally.weight)
            continue;
        all->first = all->end ? all->first : cell->bucket;
        all->end = cell->bucket + 1;
        tally_add(&all->before[cell->bucket + 1], cell->tally);
        const struct shown_function *leaf = view_function(view, cell->node);
        if (leaf->own)
            add_point(&all->self_by_function[registry_index(leaf)], cell,
                      first_frames[cell->node].depth);
        for (node_id at = first_frames[cell->node].node; at;
             at = first_frames[nodes[at].parent].node)
            add_point(&all->by_function[frame_function_index(nodes[at].key)], cell,
                      first_frames[at].depth);
    }
    for (uint32_t bucket = 0; bucket < cells->buckets; bucket++)
        tally_add(&all->before[bucket + 1], all->before[bucket]);
}

void series_free(struct all_series *all)
{
    for (size_t i = 0; i < all->functions; i++) {
        free(all->by_function[i].points.items);
        free(all->self_by_function[i].points.items);
    }
    free(all->self_by_function);
    free(all->by_function);
    free(all->before);
}
