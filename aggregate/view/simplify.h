/* Shorter forms of a view's tree, for outputs with little room. Each makes `out` a copy with the
 * same keys and the same total, and if `copies` is not NULL stores there where each node went.
 * templates/stacks.js does the same in the browser. */
#ifndef FLAMEFOLD_AGGREGATE_VIEW_SIMPLIFY_H
#define FLAMEFOLD_AGGREGATE_VIEW_SIMPLIFY_H

#include "aggregate/view/view.h"

/* Each run of library frames becomes the frame by which it was entered. A stack's library frames
 * stay if no own code lies above or below them, as they are then all there is to see; unless
 * they weigh under 1% in a profile that does have own code. `totals` are the tree's. */
void simplify_libraries(const struct view *view, const struct tree *tree,
                        const struct tally *totals, struct tree *out, node_id *copies);

void simplify_recursion(const struct view *view, const struct tree *tree, struct tree *out,
                        node_id *copies);

#endif
