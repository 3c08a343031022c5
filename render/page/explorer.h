/* The part of a page in which a profile or a comparison is explored: its data, its styles and its
 * script, and a still picture for a browser that runs no script. */
#ifndef FLAMEFOLD_RENDER_PAGE_EXPLORER_H
#define FLAMEFOLD_RENDER_PAGE_EXPLORER_H

#include "aggregate/model/source_text.h"
#include "render/graph/svg.h"

/* Set the first four, and leave the rest zero. */
struct explorer {
    const struct graph_options *options; /* Its `max_size` is the most that may be written. */
    const struct templates *templates;
    struct source_text source;
    struct buffer *out;

    char left_out[200]; /* What had to go, as a sentence; empty if nothing did. */
};

/* False if the user has replaced a template that works only with the SVG, or wants no profile in
 * the page. It then has the SVG and a table in place of the explorer. */
bool explorer_is_possible(const struct graph_options *options, const struct templates *templates);

/* Each view is one event, keeps its places and has some weight. Both return false, and write
 * nothing, if there is too little room. */
bool explorer_write(struct explorer *explorer, const struct view *const *views, size_t count);
bool explorer_write_comparison(struct explorer *explorer, const struct comparison *comparison);

#endif
