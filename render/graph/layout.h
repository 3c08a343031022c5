/* Where each frame of a flame graph goes, in units of weight and rows. It knows no pixels. */
#ifndef FLAMEFOLD_RENDER_GRAPH_LAYOUT_H
#define FLAMEFOLD_RENDER_GRAPH_LAYOUT_H

#include "aggregate/view/view.h"

struct box {
    node_id node;   /* TREE_TOP for the box that stands for everything. */
    uint32_t depth; /* 0 for that box. */
    uint64_t start; /* The weight to its left. */
    struct tally total;
    bool continues; /* It is in the last row, and has callees that would be drawn. */
};

struct layout {
    ARRAY(struct box) boxes; /* Callers first; siblings by name. */
    uint32_t rows;
    bool too_deep; /* Some box continues. */
};

/* Lays out a tree whose keys are the view's frames, without the frames that weigh less than
 * `least_weight` or lie past `most_rows`. */
void layout_build(struct layout *layout, const struct view *view, const struct tree *tree,
                  const struct tally *totals, uint64_t least_weight, uint32_t most_rows);
void layout_free(struct layout *layout);

#endif
