#include "aggregate/totals/attribution.h"

#include <stdlib.h>

static void add_part(struct registry *parts, const struct shown_function *function,
                     const struct shown_function *other, struct tally tally)
{
    struct part key = {function, other, {0}};
    struct part *part = registry_intern(parts, &key, offsetof(struct part, tally), sizeof key);
    tally_add(&part->tally, tally);
}

static int compare_parts(const void *left, const void *right)
{
    const struct part *a = left, *b = right;
    int order = tally_compare(a->tally, b->tally);
    if (!order)
        order = shown_function_compare(a->function, b->function);
    return order ? order : shown_function_compare(a->other, b->other);
}

static struct parts sorted_parts(struct registry *parts)
{
    struct parts list = {0};
    for (size_t i = 0; i < parts->count; i++)
        ARRAY_PUSH(list, *(struct part *)parts->items[i]);
    ARRAY_SORT(list, compare_parts);
    registry_free(parts);
    return list;
}

/* What lies above a node on its stack. Each is TREE_TOP if there is none. */
struct context {
    node_id own;    /* The nearest frame of own code. */
    node_id call;   /* The library frame that `own` called. */
    node_id caller; /* The nearest frame of another function. */
};

static void split_stacks(struct attribution *attribution, const struct view *view)
{
    struct context *contexts = alloc_zeroed(view->tree.count, sizeof *contexts);
    struct registry own = {0}, own_calls = {0}, callers = {0};
    for (node_id id = 1; id < view->tree.count; id++) {
        node_id parent = view->tree.nodes[id].parent;
        const struct shown_function *function = view_function(view, id),
                                    *above = parent ? view_function(view, parent) : NULL;
        struct context at = contexts[parent];
        if (function->own)
            at = (struct context){id, TREE_TOP, at.caller};
        else if (!at.call)
            at.call = at.own ? id : TREE_TOP;
        if (above != function)
            at.caller = above && above->kind != FRAME_GROUP ? parent : TREE_TOP;
        contexts[id] = at;

        struct tally self = tree_self(&view->tree, id);
        if (tally_is_empty(self))
            continue;
        add_part(&callers, function, at.caller ? view_function(view, at.caller) : NULL, self);
        if (at.own) {
            add_part(&own, view_function(view, at.own), NULL, self);
            add_part(&own_calls, view_function(view, at.own),
                     at.call ? view_function(view, at.call) : NULL, self);
        } else {
            tally_add(&attribution->outside_own, self);
        }
    }
    attribution->own = sorted_parts(&own);
    attribution->own_calls = sorted_parts(&own_calls);
    attribution->callers = sorted_parts(&callers);
    free(contexts);
}

static int compare_lines(const void *left, const void *right)
{
    const struct line_total *a = left, *b = right;
    int order = tally_compare(a->self, b->self);
    if (!order)
        order = strcmp(a->file, b->file);
    if (!order)
        order = COMPARE(a->line, b->line);
    return order ? order : shown_function_compare(a->function, b->function);
}

static void total_lines(struct attribution *attribution, const struct view *view)
{
    struct registry lines = {0};
    for (location_id id = 0; id < view->profile->locations.count; id++) {
        const struct location *location = profile_location_at(view->profile, id);
        if (!location->line || !location->file || tally_is_empty(view->by_leaf[id]))
            continue;
        struct line_total key = {.file = location->file,
                                 .function = frames_function_at(&view->frames, id),
                                 .line = location->line};
        struct line_total *line =
            registry_intern(&lines, &key, offsetof(struct line_total, path_is_whole), sizeof key);
        line->path_is_whole =
            location->function->ownership == OWNERSHIP_UNDECIDED || strchr(location->file, '/');
        tally_add(&line->self, view->by_leaf[id]);
    }
    for (size_t i = 0; i < lines.count; i++)
        ARRAY_PUSH(attribution->lines, *(struct line_total *)lines.items[i]);
    ARRAY_SORT(attribution->lines, compare_lines);
    registry_free(&lines);
}

void attribution_build(struct attribution *attribution, const struct view *view)
{
    *attribution = (struct attribution){0};
    split_stacks(attribution, view);
    total_lines(attribution, view);
}

void attribution_free(struct attribution *attribution)
{
    free(attribution->own.items);
    free(attribution->own_calls.items);
    free(attribution->callers.items);
    free(attribution->lines.items);
}
