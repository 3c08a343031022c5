#include "aggregate/totals/series.h"

#include <stdlib.h>

#include "aggregate/model/walk.h"

/* Each cell costs a step for every function of its stack, so without a limit a very deep stack with
 * samples at all its levels would be quadratic. */
enum { MOST_FUNCTIONS_ABOVE = 500 };

/* By function: whether some stack has too many others above it. Those that are left keep all their
 * weight, since a series with holes would show bursts that never were. */
static bool *find_too_deep(const struct view *view)
{
    bool *is_too_deep = alloc_zeroed(view->frames.functions.count, sizeof *is_too_deep);
    uint32_t *open_frames = alloc_zeroed(view->frames.functions.count, sizeof *open_frames);
    size_t open_functions = 0;
    struct walk walk = walk_begin(&view->tree, NULL);
    while (walk_next(&walk)) {
        uint32_t function = registry_index(view_function(view, walk.node));
        if (!walk.entering)
            open_functions -= --open_frames[function] == 0;
        else if (open_frames[function]++ == 0)
            is_too_deep[function] |= open_functions++ >= MOST_FUNCTIONS_ABOVE;
    }
    walk_end(&walk);
    free(open_frames);
    return is_too_deep;
}

struct first_frame *series_first_frames(const struct view *view)
{
    const struct tree *tree = &view->tree;
    struct first_frame *firsts = alloc_zeroed(tree->count, sizeof *firsts);
    uint32_t *open_frames = alloc_zeroed(view->frames.functions.count, sizeof *open_frames);
    bool *is_too_deep = find_too_deep(view);
    struct walk walk = walk_begin(tree, NULL);
    while (walk_next(&walk)) {
        const struct shown_function *function = view_function(view, walk.node);
        uint32_t index = registry_index(function);
        struct first_frame above = firsts[tree->nodes[walk.node].parent];
        if (!walk.entering)
            open_frames[index]--;
        else if (open_frames[index]++ == 0 && function->kind != FRAME_GROUP)
            firsts[walk.node] =
                (struct first_frame){is_too_deep[index] ? above.node : walk.node, walk.depth};
        else
            firsts[walk.node] = above;
    }
    walk_end(&walk);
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
