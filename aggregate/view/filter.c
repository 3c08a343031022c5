#include "aggregate/view/filter.h"

#include <stdlib.h>

#include "aggregate/view/name_patterns.h"

enum {
    /* What the patterns say of a function; the first three also mark the stacks through it. */
    FOCUSED = 1,
    DROPPED = 2,
    ROOTED = 4,
    HIDDEN = 8,
    MEASURED = 16,
    /* These only mark stacks. */
    IN_LIBRARY = 32, /* Its last frame is not own code. */
    IN_GUEST = 64,   /* It has a function of a runtime's language. */
    IN_GLUE = 128,   /* Its last frame is a runtime's glue, or is inlined into that. */
};

/* All that the filters need to know of a location, worked out once. */
struct location_traits {
    uint8_t verdict, role; /* The second is an enum runtime_role. */
    bool inlined, own;
};

/* The stack that a node of the tree has become. */
struct position {
    uint32_t length;
    unsigned marks;
    /* Its length before the runtime's frames that it ends in. Whether those stay depends on what
     * follows, and one node may lead both ways. */
    uint32_t before_runtime;
    unsigned library_before_runtime;
    /* If the node's key was put last in the stack: what was there, to be put back on leaving. */
    bool is_added;
    uint32_t overwritten;
};

bool filter_hides_runtime(const struct frames *frames, const struct view_options *options)
{
    bool has_guest = false, has_host = false;
    for (size_t i = 0; i < frames->functions.count; i++) {
        const struct shown_function *function = frames->functions.items[i];
        has_guest |= function->role == RUNTIME_GUEST;
        has_host |= function->role == RUNTIME_HOST || function->role == RUNTIME_GLUE;
    }
    return options->hides_runtime && has_guest && has_host;
}

static bool filter_is_needed(const struct frames *frames, const struct view_options *options)
{
    return options->focus.count || options->ignore.count || options->root.count ||
           options->hide.count || options->no_inline || options->collapse_libs ||
           filter_hides_runtime(frames, options);
}

static void judge(const struct frames *frames, const struct patterns *patterns, uint8_t verdict,
                  uint8_t *verdicts)
{
    bool *matches = name_patterns_match(patterns, frames);
    for (size_t i = 0; i < frames->functions.count; i++)
        verdicts[i] |= matches[i] ? verdict : 0;
    free(matches);
}

static enum runtime_role role_of(const struct shown_function *function, unsigned verdict,
                                 const struct view_options *options)
{
    if (!options->hides_runtime)
        return RUNTIME_UNRELATED;
    /* The runtime may be what the user is working on. */
    bool is_wanted = (verdict & (ROOTED | MEASURED)) || function->own;
    return is_wanted && function->role != RUNTIME_GUEST ? RUNTIME_UNRELATED : function->role;
}

static struct location_traits *find_traits(const struct frames *frames,
                                           const struct view_options *options)
{
    uint8_t *verdicts = alloc_zeroed(frames->functions.count, 1); /* By function. */
    judge(frames, &options->focus, FOCUSED, verdicts);
    judge(frames, &options->ignore, DROPPED, verdicts);
    judge(frames, &options->root, ROOTED, verdicts);
    judge(frames, &options->hide, HIDDEN, verdicts);
    judge(frames, &options->measured, MEASURED, verdicts);
    struct location_traits *traits = alloc_zeroed(frames->locations, sizeof *traits);
    for (location_id id = 0; id < frames->locations; id++) {
        frame_id frame = frames->of_location[id];
        if (frame == NO_FRAME)
            continue;
        const struct shown_function *function = frames_function(frames, frame);
        uint8_t verdict = verdicts[frame_function_index(frame)];
        traits[id] = (struct location_traits){verdict, (uint8_t)role_of(function, verdict, options),
                                              frame_is_inlined(frame), function->own};
    }
    free(verdicts);
    return traits;
}

struct filter filter_begin(const struct tree *tree, const bool *selected,
                           const struct frames *frames, const struct view_options *options)
{
    bool is_needed = options && filter_is_needed(frames, options);
    return (struct filter){.walk = walk_begin(tree, NULL),
                           .selected = selected,
                           .options = options,
                           .traits = is_needed ? find_traits(frames, options) : NULL};
}

void filter_end(struct filter *filter)
{
    walk_end(&filter->walk);
    free(filter->stack.items);
    free(filter->traits);
    free(filter->positions.items);
}

static void add_frame(const struct filter *filter, struct position *at,
                      struct location_traits traits)
{
    if ((traits.verdict & HIDDEN) || !(at->marks & ROOTED))
        return;
    if (filter->options->collapse_libs) {
        unsigned run = traits.own ? 0 : IN_LIBRARY;
        if (at->marks & run)
            return;
        at->marks = (at->marks & ~(unsigned)IN_LIBRARY) | run;
    }
    at->is_added = true;
    at->length++;
}

static void descend(const struct filter *filter, struct position *at, struct location_traits traits)
{
    if (filter->options->no_inline && traits.inlined)
        return;
    at->marks |= traits.verdict & (FOCUSED | DROPPED | ROOTED);

    bool is_in_glue = traits.role == RUNTIME_HOST && traits.inlined && (at->marks & IN_GLUE);
    if ((traits.role == RUNTIME_GLUE && (at->marks & IN_GUEST)) || is_in_glue) {
        at->marks |= IN_GLUE;
        return;
    }
    at->marks &= ~(unsigned)IN_GLUE;
    if (traits.role == RUNTIME_GUEST) {
        at->length = at->before_runtime;
        at->marks = (at->marks & ~(unsigned)IN_LIBRARY) | at->library_before_runtime | IN_GUEST;
    }
    add_frame(filter, at, traits);
    if (traits.role != RUNTIME_HOST && traits.role != RUNTIME_GLUE) {
        at->before_runtime = at->length;
        at->library_before_runtime = at->marks & IN_LIBRARY;
    }
}

static struct position position_of_root(const struct filter *filter, uint32_t root)
{
    unsigned marks = filter->selected[root] ? 0 : DROPPED;
    marks |= filter->traits && filter->options->focus.count ? 0 : FOCUSED;
    marks |= filter->traits && filter->options->root.count ? 0 : ROOTED;
    return (struct position){.length = 1, .marks = marks, .before_runtime = 1, .is_added = true};
}

/* Returns the key that was there. */
static uint32_t put_key(struct filter *filter, size_t index, uint32_t key)
{
    uint32_t overwritten = filter->stack.items[index];
    filter->stack.items[index] = key;
    filter->shared = index < filter->shared ? index : filter->shared;
    return overwritten;
}

static const struct position *enter_node(struct filter *filter)
{
    size_t depth = filter->walk.depth;
    uint32_t key = filter->walk.tree->nodes[filter->walk.node].key;
    if (depth >= filter->positions.count) {
        ARRAY_RESERVE(filter->positions, filter->positions.count = depth + 1);
        ARRAY_RESERVE(filter->stack, depth)[depth - 1] = 0;
    }
    struct position *at = &filter->positions.items[depth];
    if (depth == 1) {
        *at = position_of_root(filter, key);
    } else if (filter->traits) {
        *at = at[-1];
        at->is_added = false;
        descend(filter, at, filter->traits[key]);
    } else {
        *at = at[-1];
        at->length++;
    }
    if (at->is_added)
        at->overwritten = put_key(filter, at->length - 1, key);
    return at;
}

bool filter_next(struct filter *filter)
{
    filter->shared = filter->stack.count;
    while (walk_next(&filter->walk)) {
        if (!filter->walk.entering) {
            const struct position *left = &filter->positions.items[filter->walk.depth];
            if (left->is_added)
                put_key(filter, left->length - 1, left->overwritten);
            continue;
        }
        const struct position *at = enter_node(filter);
        if (at->marks & DROPPED) {
            walk_skip_children(&filter->walk);
        } else if ((at->marks & (FOCUSED | ROOTED)) == (FOCUSED | ROOTED) &&
                   !tally_is_empty(tree_self(filter->walk.tree, filter->walk.node))) {
            filter->stack.count = at->length;
            filter->shared = at->length < filter->shared ? at->length : filter->shared;
            return true;
        }
    }
    return false;
}

void filter_tree(const struct tree *tree, const bool *selected, const struct frames *frames,
                 const struct view_options *options, struct tree *out, node_id *places)
{
    tree_init(out);
    tree_reserve(out, tree->count);
    ARRAY(node_id) copies = {0}; /* Of the stack's keys. */
    struct filter filter = filter_begin(tree, selected, frames, options);
    while (filter_next(&filter)) {
        node_id *copy = ARRAY_RESERVE(copies, filter.stack.count);
        for (size_t i = filter.shared; i < filter.stack.count; i++)
            copy[i] = tree_child(out, i ? copy[i - 1] : TREE_TOP, filter.stack.items[i]);
        tree_count(out, copy[filter.stack.count - 1], tree_self(tree, filter.walk.node));
        if (places)
            places[filter.walk.node] = copy[filter.stack.count - 1];
    }
    filter_end(&filter);
    free(copies.items);
}
