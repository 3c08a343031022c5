/* Shorter forms of a view's tree, for outputs with little room. Each has the same keys and the same
 * total. templates/stacks.js does the same in the browser. */
#ifndef FLAMEFOLD_AGGREGATE_VIEW_SIMPLIFY_H
#define FLAMEFOLD_AGGREGATE_VIEW_SIMPLIFY_H

#include "aggregate/view/view.h"

/* A tree, and how it came from the view's. */
struct simple_tree {
    const struct view *view;
    struct tree tree;
    struct tally *totals;
    /* These two are NULL while `tree` and `totals` are borrowed from the view. simplify_recursion()
     * always makes a copy; the other steps do so only if they hide a frame. */
    node_id *copies; /* By node of the view: where it went. */
    bool *hides;     /* By node: frames were merged into it that it does not show. */
};

/* Starts as the view's tree. A step below that has a result tells whether it changed anything. */
void simple_tree_init(struct simple_tree *simple, const struct view *view);
void simple_tree_free(struct simple_tree *simple);

/* Whether the frames that matter, those of 0.25% or more, need more than this many rows. */
bool simplify_is_needed(const struct tree *tree, const struct tally *totals, uint32_t rows);

/* A call returns to the function's last frame, unless the stack has met a new function since. So
 * a;b;a;b;c becomes a;b;c, while a;b;a;c stays. Every function keeps its self and total weight, and
 * every call that is left is a real one. */
bool simplify_recursion(struct simple_tree *simple);

/* Hides library frames where a stack needs more than `rows`, and no more of them than it takes:
 * first those that only hand their weight on, then those that lead to own code. The frame by which
 * a library is entered always stays. */
bool simplify_to_fit(struct simple_tree *simple, uint32_t rows);

/* Each run of library frames becomes the frame by which it was entered. A stack's library frames
 * stay if no own code lies above or below them, as they are then all there is to see; unless
 * they weigh under 1% in a profile that does have own code. */
void simplify_libraries(struct simple_tree *simple);

#endif
