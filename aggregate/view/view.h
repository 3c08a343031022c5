/* A profile as the options ask to see it: one event, selected, filtered, grouped and named. Each
 * step visits a node once, so its cost follows the number of distinct stacks, not of samples. */
#ifndef FLAMEFOLD_AGGREGATE_VIEW_VIEW_H
#define FLAMEFOLD_AGGREGATE_VIEW_VIEW_H

#include "aggregate/view/broken_stacks.h"
#include "aggregate/view/event_choice.h"
#include "aggregate/view/frames.h"

/* The names of frames that a view adds. */
#define TRUNCATED_FRAME "[truncated]"
#define NO_FRAMES "[no frames]"

struct view_root {
    const char *thread; /* Its name, or its id in words. NULL if the input gives neither. */
    bool allowed;       /* The options keep its stacks, if they are of the chosen event. */
    struct tally total; /* Of its stacks in the view. */
};

struct view {
    const struct profile *profile;
    const struct view_options *options;
    struct event_choice event;
    struct frames frames;

    /* Keys are frames. Every leaf has samples, and the top has none of its own. */
    struct tree tree;
    struct tally *totals; /* By node: its own stacks and all below it. */
    /* Of every weight in the view. With `weigh_samples`, weights are the sample counts. */
    enum unit unit;
    struct tally total;
    struct view_root *roots; /* By index in the profile's roots. */
    struct tally *by_leaf;   /* By location: the stacks that end there. */
    /* By location: the stacks whose nearest own frame is there, and those with none that end there.
     * NULL unless the options ask for it. */
    struct tally *by_owner;
    struct broken_stacks stacks;

    /* Only if the options ask for them. By node of the profile that has samples: the node
     * of the view that its stacks end in, or TREE_TOP if they are left out. */
    node_id *places;
};

/* The profile and the options must outlive the view. Fails if the options ask for an event that the
 * profile lacks; view_free() is then not needed. */
bool view_build(struct view *view, const struct profile *profile,
                const struct view_options *options, struct error *err);
void view_free(struct view *view);

/* By root: whether the options keep it. The caller frees the array. */
bool *view_select_roots(const struct view *view, bool of_every_event);

/* Whether the options allow several threads, and the profile is large enough to keep them busy. */
bool view_is_worth_threads(const struct view *view);

/* Whether a filter, now or before the profile was stored, may have left out some of a thread's
 * stacks. */
bool view_is_filtered(const struct view *view);

/* A tally of the profile's, in the view's unit. */
struct tally view_weighed(const struct view *view, struct tally tally);

/* Turns every stack leaf first. Self weights then no longer belong to the functions, and `totals`
 * is NULL. */
void view_reverse(struct view *view);

/* In the view's `frames.functions`. */
static inline uint32_t view_function_index(const struct view *view, node_id node)
{
    return frame_function_index(view->tree.nodes[node].key);
}

static inline const struct shown_function *view_function(const struct view *view, node_id node)
{
    return frames_function(&view->frames, view->tree.nodes[node].key);
}

#endif
