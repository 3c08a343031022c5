/* Where each frame of a flame graph goes, in units of weight and rows. It knows no pixels. */
#ifndef FLAMEFOLD_RENDER_GRAPH_LAYOUT_H
#define FLAMEFOLD_RENDER_GRAPH_LAYOUT_H

#include "aggregate/view/view.h"

struct box {
    node_id node;   /* TREE_TOP for the box that stands for everything. */
    uint32_t depth; /* 0 for that box. */
    uint64_t start; /* The weight to its left. */
    struct tally total;
};

struct layout {
    ARRAY(struct box) boxes; /* Callers first; siblings by name. */
    uint32_t rows;
};

/* Leaves out the frames that weigh less than `least_weight`. */
void layout_build(struct layout *layout, const struct view *view, uint64_t least_weight);
void layout_free(struct layout *layout);

#endif
