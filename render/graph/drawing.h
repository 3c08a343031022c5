/* The visible part of the SVG. Everything is an attribute, since GitHub strips styles. */
#ifndef FLAMEFOLD_RENDER_GRAPH_DRAWING_H
#define FLAMEFOLD_RENDER_GRAPH_DRAWING_H

#include "render/graph/layout.h"
#include "render/graph/svg.h"

/* In pixels. templates/graph.js has the same. */
enum { GRAPH_MARGIN = 12, GRAPH_ROW = 17, GRAPH_HEADER = 108, GRAPH_FOOTER = 12 };

struct legend_entry {
    const char *name, *colour; /* A remark has no colour. */
};

struct drawing {
    const struct view *view;
    const struct graph_options *options;
    const struct tree *tree;    /* The view's, or a simpler or reversed form of it. */
    const struct tally *totals; /* Of that tree. */
    /* Of a differential graph, else NULL; and by node of its view, the node of `tree` that holds
     * it. */
    const struct comparison *comparison;
    node_id *places;
    struct layout layout;
    /* What was done to make it fit, which the graph says. */
    bool libraries_collapsed, recursion_folded, pruned;
    uint64_t least_weight; /* Of the frames that are drawn. */
    bool thinned;          /* That was raised to fit the size limit. */
};

/* The header starts with the <svg> tag. */
void drawing_write_header(const struct drawing *drawing, struct buffer *out);
void drawing_write_frames(const struct drawing *drawing, struct buffer *out);

#endif
