#include "aggregate/totals/hot_spots.h"

#include <stdlib.h>

#include "aggregate/totals/call_search.h"
#include "aggregate/totals/waits.h"

/* With more, the list is no longer an answer. The last is shown only if it is notable. */
enum { MOST_SPOTS = 4 };

/* Below the first share a spot is left out. Own functions tell the story by themselves if the three
 * heaviest have the last; else they need the second, and the rest is searched for its calls. */
static const double LEAST_SHARE = 0.01, NOTABLE_SHARE = 0.05, TELLING_SHARE = 0.25;

/* What lies on a stack from its root down to some node. */
struct context {
    const struct shown_function *own;    /* The nearest own function that has a name. */
    const struct shown_function *callee; /* Below that, as in struct hot_part. */
    enum chore chore;
};

struct own_part {
    const struct shown_function *own, *callee; /* With `chore`, the key. */
    size_t chore;
    struct tally tally;
};

static enum chore *chores_by_function(const struct view *view)
{
    const struct registry *functions = &view->frames.functions;
    enum chore *chores = alloc_zeroed(functions->count, sizeof *chores);
    for (size_t i = 0; i < functions->count; i++) {
        const struct shown_function *function = functions->items[i];
        struct span name = span_of(function->name);
        if (function->kind == FRAME_GROUP)
            chores[i] = chore_of_thread(name);
        else if (!function->own || !function->module)
            chores[i] = chore_of_function(name) ? chore_of_function(name) : chore_of_thread(name);
    }
    return chores;
}

static struct context *find_contexts(const struct view *view)
{
    struct context *contexts = alloc_zeroed(view->tree.count, sizeof *contexts);
    enum chore *chores = chores_by_function(view);
    for (node_id id = 1; id < view->tree.count; id++) {
        const struct shown_function *function = view_function(view, id);
        struct context at = contexts[view->tree.nodes[id].parent];
        at.chore = at.chore ? at.chore : chores[registry_index(function)];
        /* With no modules, the functions of a collector or a compiler would pass for own code. */
        if (function->own && function->named && (function->module || !at.chore))
            at = (struct context){.own = function};
        else if (at.own && (!at.callee || (!at.callee->named && function->named)))
            at.callee = function;
        contexts[id] = at;
    }
    free(chores);
    return contexts;
}

static int compare_spots(const void *left, const void *right)
{
    const struct hot_spot *a = left, *b = right;
    int order = tally_compare(a->tally, b->tally);
    order = order ? order : shown_function_compare(a->function, b->function);
    order = order ? order : shown_function_compare(a->thread, b->thread);
    order = order ? order : shown_function_compare(a->caller, b->caller);
    order = order ? order : COMPARE(a->chore, b->chore);
    return order ? order : COMPARE(a->kind, b->kind);
}

static void add_part(struct hot_spot *spot, const struct own_part *part)
{
    spot->function = part->own;
    tally_add(&spot->tally, part->tally);
    int order = tally_compare(part->tally, spot->part.tally);
    order = order ? order : shown_function_compare(part->callee, spot->part.callee);
    if (order < 0 || (!order && part->chore < spot->part.chore))
        spot->part = (struct hot_part){(enum chore)part->chore, part->callee, part->tally};
}

/* A spot for each own function, heaviest first. */
static struct hot_spots find_own_spots(const struct view *view, const struct context *contexts)
{
    struct registry parts = {0};
    for (node_id id = 1; id < view->tree.count; id++) {
        struct context at = contexts[id];
        if (!at.own || !tree_self(&view->tree, id).weight)
            continue;
        struct own_part key = {at.own, at.chore ? NULL : at.callee, at.chore, {0}};
        struct own_part *part =
            registry_intern(&parts, &key, offsetof(struct own_part, tally), sizeof key);
        tally_add(&part->tally, tree_self(&view->tree, id));
    }
    struct hot_spots spots = {.items =
                                  alloc_zeroed(view->frames.functions.count, sizeof *spots.items)};
    for (size_t i = 0; i < parts.count; i++) {
        const struct own_part *part = parts.items[i];
        add_part(&spots.items[registry_index(part->own)], part);
    }
    for (size_t i = 0; i < view->frames.functions.count; i++)
        if (spots.items[i].function)
            spots.items[spots.count++] = spots.items[i];
    ARRAY_SORT(spots, compare_spots);
    registry_free(&parts);
    return spots;
}

static double share_of(const struct view *view, struct tally tally)
{
    return (double)tally.weight / (double)view->total.weight;
}

/* Returns by function whether the stacks that are charged to it are spoken for. */
static bool *add_own_spots(struct hot_spots *spots, const struct view *view,
                           const struct context *contexts)
{
    struct hot_spots own = find_own_spots(view, contexts);
    struct tally all = {0}, heaviest = {0};
    for (size_t i = 0; i < own.count; i++) {
        tally_add(&all, own.items[i].tally);
        heaviest = i < 3 ? all : heaviest;
    }
    spots->is_mostly_own = share_of(view, all) >= 0.5;
    bool is_telling = spots->is_mostly_own && share_of(view, heaviest) >= TELLING_SHARE;
    bool *taken = alloc_zeroed(view->frames.functions.count, sizeof *taken);
    for (size_t i = 0; i < own.count; i++) {
        if (is_telling || share_of(view, own.items[i].tally) >= NOTABLE_SHARE) {
            taken[registry_index(own.items[i].function)] = true;
            ARRAY_PUSH(*spots, own.items[i]);
        }
    }
    free(own.items);
    return taken;
}

static void find_work(struct hot_spots *spots, const struct view *view)
{
    struct context *contexts = find_contexts(view);
    bool *taken = add_own_spots(spots, view, contexts);
    bool *open = alloc_zeroed(view->tree.count, sizeof *open);
    struct tally apart[CHORES] = {0}; /* With CHORE_NONE for what is left to search. */
    for (node_id id = 1; id < view->tree.count; id++) {
        struct context at = contexts[id];
        tally_add(&spots->chores[at.chore], tree_self(&view->tree, id));
        if (at.own && taken[registry_index(at.own)])
            continue;
        tally_add(&apart[at.chore], tree_self(&view->tree, id));
        open[id] = !at.chore;
    }
    for (enum chore chore = CHORE_NONE + 1; chore < CHORES; chore++)
        if (apart[chore].weight)
            ARRAY_PUSH(*spots,
                       (struct hot_spot){.kind = HOT_CHORE, .chore = chore, .tally = apart[chore]});
    if (share_of(view, apart[CHORE_NONE]) >= LEAST_SHARE)
        call_search(view, open, MOST_SPOTS + 1, spots);
    free(open);
    free(taken);
    free(contexts);
}

struct hot_spots hot_spots_of(const struct view *view)
{
    struct hot_spots spots = {0};
    if (!view->total.weight)
        return spots;
    spots.are_waits = view_is_of_waits(view);
    if (spots.are_waits)
        waits_find(view, &spots);
    else
        find_work(&spots, view);
    ARRAY_SORT(spots, compare_spots);
    size_t count = spots.count ? 1 : 0;
    while (count < spots.count && count < MOST_SPOTS &&
           share_of(view, spots.items[count].tally) >=
               (count + 1 == MOST_SPOTS ? NOTABLE_SHARE : LEAST_SHARE))
        count++;
    spots.count = count;
    return spots;
}
