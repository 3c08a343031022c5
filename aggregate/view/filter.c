#include "aggregate/view/filter.h"

#include <stdlib.h>

enum {
    /* What the patterns say of a function; the first three also mark the stacks through it. */
    FOCUSED = 1,
    DROPPED = 2,
    ROOTED = 4,
    HIDDEN = 8,
    JUDGED = 16,
    IN_LIBRARY = 32, /* Of a stack: its last frame is not own code. */
};

struct position {
    node_id node; /* In the filtered tree. */
    unsigned marks;
};

struct filter {
    const struct frames *frames;
    const struct view_options *options;
    uint8_t *verdicts; /* By function, so that each pattern meets each name once. */
    struct tree *out;
};

bool filter_is_needed(const struct view_options *options)
{
    return options->focus.count || options->ignore.count || options->root.count ||
           options->hide.count || options->no_inline || options->collapse_libs;
}

static unsigned verdict_on(struct filter *filter, frame_id frame)
{
    uint8_t *verdict = &filter->verdicts[frame_function_index(frame)];
    if (!*verdict) {
        const struct view_options *options = filter->options;
        const struct shown_function *function = frames_function(filter->frames, frame);
        *verdict = JUDGED | (shown_function_matches(function, &options->focus) ? FOCUSED : 0) |
                   (shown_function_matches(function, &options->ignore) ? DROPPED : 0) |
                   (shown_function_matches(function, &options->root) ? ROOTED : 0) |
                   (shown_function_matches(function, &options->hide) ? HIDDEN : 0);
    }
    return *verdict;
}

static struct position descend(struct filter *filter, struct position at, location_id location)
{
    const struct view_options *options = filter->options;
    frame_id frame = filter->frames->of_location[location];
    if (options->no_inline && frame_is_inlined(frame))
        return at;
    unsigned verdict = verdict_on(filter, frame);
    at.marks |= verdict & (FOCUSED | DROPPED | ROOTED);
    if ((verdict & HIDDEN) || !(at.marks & ROOTED))
        return at;

    if (options->collapse_libs) {
        const struct shown_function *function = frames_function(filter->frames, frame);
        unsigned run = function->own ? 0 : IN_LIBRARY;
        if (at.marks & run)
            return at;
        at.marks = (at.marks & ~(unsigned)IN_LIBRARY) | run;
    }
    at.node = tree_child(filter->out, at.node, location);
    return at;
}

void filter_tree(const struct tree *tree, const bool *selected, const struct frames *frames,
                 const struct view_options *options, struct tree *out)
{
    struct filter filter = {frames, options, alloc_zeroed(frames->functions.count, 1), out};
    struct position *positions = alloc_zeroed(tree->count, sizeof *positions);
    unsigned at_root = (options->focus.count ? 0 : FOCUSED) | (options->root.count ? 0 : ROOTED);

    tree_init(out);
    for (node_id id = 1; id < tree->count; id++) {
        struct node node = tree->nodes[id];
        struct position at = positions[node.parent];
        if (node.parent == TREE_TOP && selected[node.key])
            at = (struct position){tree_child(out, TREE_TOP, node.key), at_root};
        else if (node.parent == TREE_TOP)
            at.marks = DROPPED;
        else if (!(at.marks & DROPPED))
            at = descend(&filter, at, node.key);
        positions[id] = at;
        if ((at.marks & (FOCUSED | DROPPED | ROOTED)) == (FOCUSED | ROOTED))
            tree_count(out, at.node, tree->self[id]);
    }
    free(positions);
    free(filter.verdicts);
}
