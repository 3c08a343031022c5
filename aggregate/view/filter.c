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
    struct labels *labels;
    uint8_t *verdicts; /* By function, so that each pattern meets each name once. */
    struct tree *out;
};

bool filter_is_needed(const struct view_options *options)
{
    return options->focus.count || options->ignore.count || options->root.count ||
           options->hide.count || options->no_inline || options->collapse_libs;
}

static unsigned verdict_on(struct filter *filter, label_id label)
{
    uint8_t *verdict = &filter->verdicts[label / 2];
    if (!*verdict) {
        const struct view_options *options = filter->labels->options;
        const char *name = labels_function(filter->labels, label)->name;
        *verdict = JUDGED | (patterns_match(&options->focus, name) ? FOCUSED : 0) |
                   (patterns_match(&options->ignore, name) ? DROPPED : 0) |
                   (patterns_match(&options->root, name) ? ROOTED : 0) |
                   (patterns_match(&options->hide, name) ? HIDDEN : 0);
    }
    return *verdict;
}

static struct position descend(struct filter *filter, struct position at, frame_id frame)
{
    const struct view_options *options = filter->labels->options;
    label_id label = labels_of_frame(filter->labels, frame);
    if (options->no_inline && label_is_inlined(label))
        return at;
    unsigned verdict = verdict_on(filter, label);
    at.marks |= verdict & (FOCUSED | DROPPED | ROOTED);
    if ((verdict & HIDDEN) || !(at.marks & ROOTED))
        return at;

    if (options->collapse_libs) {
        const struct function *function = labels_function(filter->labels, label);
        unsigned run = function->own ? 0 : IN_LIBRARY;
        if (at.marks & run)
            return at;
        at.marks = (at.marks & ~(unsigned)IN_LIBRARY) | run;
    }
    at.node = tree_child(filter->out, at.node, frame);
    return at;
}

void filter_tree(struct labels *labels, const bool *selected, struct tree *out)
{
    const struct tree *tree = &labels->profile->tree;
    const struct view_options *options = labels->options;
    /* Threads may have labels already, and each frame adds at most one more. */
    size_t most_functions = labels->functions.count + labels->profile->frames.count;
    struct filter filter = {labels, alloc_zeroed(most_functions, 1), out};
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
