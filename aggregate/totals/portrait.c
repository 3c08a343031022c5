#include "aggregate/totals/portrait.h"

#include <stdlib.h>

#include "aggregate/model/walk.h"
#include "aggregate/view/cells.h"

/* The stacks through something, each counted at the first frame that has it. */
struct counter {
    uint32_t open_frames;
    struct tally total;
};

static void count_frame(struct counter *counter, bool is_entering, struct tally total)
{
    if (!is_entering)
        counter->open_frames--;
    else if (counter->open_frames++ == 0)
        tally_add(&counter->total, total);
}

/* Functions that differ only in their kind look the same, and could not be asked for apart. */
static bool is_subject(const struct portrait *portrait, const struct shown_function *function)
{
    return function->name == portrait->function->name &&
           function->module == portrait->function->module && function->kind != FRAME_GROUP;
}

static int compare_neighbours(const void *left, const void *right)
{
    const struct neighbour *a = left, *b = right;
    int order = tally_compare(a->total, b->total);
    return order ? order : shown_function_compare(a->function, b->function);
}

static struct neighbours list_neighbours(const struct registry *functions,
                                         const struct counter *counters)
{
    struct neighbours list = {0};
    for (size_t i = 0; i < functions->count; i++)
        if (!tally_is_empty(counters[i].total))
            ARRAY_PUSH(list, (struct neighbour){functions->items[i], counters[i].total});
    ARRAY_SORT(list, compare_neighbours);
    return list;
}

static void add_calls(struct portrait *portrait)
{
    const struct view *view = portrait->view;
    const struct registry *functions = &view->frames.functions;
    struct counter itself = {0}, *callers = alloc_zeroed(functions->count, sizeof *callers);
    struct counter *callees = alloc_zeroed(functions->count, sizeof *callees);
    const struct tally *totals = view->totals;
    struct walk walk = walk_begin(&view->tree, NULL);
    while (walk_next(&walk)) {
        node_id parent = view->tree.nodes[walk.node].parent;
        const struct shown_function *function = view_function(view, walk.node);
        const struct shown_function *caller = parent ? view_function(view, parent) : NULL;
        bool is_it = is_subject(portrait, function),
             is_called_by_it = caller && is_subject(portrait, caller);
        if (is_it)
            count_frame(&itself, walk.entering, totals[walk.node]);
        if (is_it && walk.entering)
            tally_add(&portrait->self, tree_self(&view->tree, walk.node));
        if (is_it && !is_called_by_it && caller && caller->kind != FRAME_GROUP)
            count_frame(&callers[registry_index(caller)], walk.entering, totals[walk.node]);
        if (is_called_by_it && !is_it)
            count_frame(&callees[registry_index(function)], walk.entering, totals[walk.node]);
    }
    walk_end(&walk);
    portrait->total = itself.total;
    portrait->callers = list_neighbours(functions, callers);
    portrait->callees = list_neighbours(functions, callees);
    free(callers);
    free(callees);
}

static void add_activity(struct portrait *portrait)
{
    const struct view *view = portrait->view;
    struct cells cells = cells_of(view);
    bool *inside = alloc_zeroed(view->tree.count, sizeof *inside);
    for (node_id id = 1; id < view->tree.count; id++)
        inside[id] =
            inside[view->tree.nodes[id].parent] || is_subject(portrait, view_function(view, id));
    portrait->bucket_ns = cells.bucket_ns;
    while (cells.bucket_ns && portrait->activity.count < cells.buckets)
        ARRAY_PUSH(portrait->activity, 0);
    for (size_t i = 0; cells.bucket_ns && i < cells.count; i++)
        portrait->activity.items[cells.items[i].bucket] +=
            inside[cells.items[i].node] ? cells.items[i].tally.weight : 0;
    free(inside);
    free(cells.items);
}

void portrait_build(struct portrait *portrait, const struct view *view,
                    const struct shown_function *function)
{
    *portrait =
        (struct portrait){.view = view, .function = function, .lines = line_weights_of(view)};
    size_t kept = 0;
    for (size_t i = 0; i < portrait->lines.count; i++)
        if (is_subject(portrait, portrait->lines.items[i].function))
            portrait->lines.items[kept++] = portrait->lines.items[i];
    portrait->lines.count = kept;
    add_calls(portrait);
    add_activity(portrait);
}

void portrait_free(struct portrait *portrait)
{
    free(portrait->callers.items);
    free(portrait->callees.items);
    free(portrait->lines.items);
    free(portrait->activity.items);
}
