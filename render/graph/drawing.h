/* The visible part of the SVG. Everything is an attribute, since GitHub strips styles. */
#ifndef FLAMEFOLD_RENDER_GRAPH_DRAWING_H
#define FLAMEFOLD_RENDER_GRAPH_DRAWING_H

#include "aggregate/view/simplify.h"
#include "render/graph/layout.h"
#include "render/graph/svg.h"

/* In pixels. */
enum {
    GRAPH_MARGIN = 12,
    GRAPH_ROW = 17,
    GRAPH_HEADER = 108,
    GRAPH_FOOTER = 12,
    GRAPH_PADDING = 3,
    GRAPH_BASELINE = 12
};

/* A name is cut to this many columns even where there is room for all of it. */
enum { LONGEST_TOOLTIP = 1000 };

#define HIDING_NOTICE "Dark edges hide frames. "
#define TOO_DEEP_NOTICE "Stacks go on past the dotted lines."

struct legend_entry {
    const char *name, *colour; /* A remark has no colour. */
};

struct drawing {
    const struct view *view;
    const struct graph_options *options;
    const struct tree *tree;             /* The view's, or a simpler or reversed form of it. */
    const struct tally *totals;          /* Of that tree. */
    const struct comparison *comparison; /* Of a differential graph; else NULL. */
    const struct simple_tree *simple;    /* Holds `tree`, if it was simplified; else NULL. */
    struct painted_modules modules;
    uint32_t most_rows;
    struct layout layout;
    /* What was done to make it fit, which the graph says. */
    bool libraries_collapsed, recursion_folded, pruned;
    uint64_t least_weight; /* Of the frames that are drawn. */
    bool thinned;          /* `least_weight` was raised to fit the size limit. */
};

/* NULL for the box that stands for everything. */
static inline const struct shown_function *drawing_function(const struct drawing *drawing,
                                                            const struct box *box)
{
    return box->node == TREE_TOP
               ? NULL
               : frames_function(&drawing->view->frames, drawing->tree->nodes[box->node].key);
}

/* The sentence that says how the graph was simplified, with a space after it; or empty. */
const char *drawing_simplified_notice(const struct drawing *drawing);

/* The header starts with the <svg> tag. */
void drawing_write_header(const struct drawing *drawing, struct buffer *out);

/* `changes` has one for each box of a differential graph, and is NULL for any other. */
void drawing_write_frames(const struct drawing *drawing, const struct change *changes,
                          struct buffer *out);

#endif
