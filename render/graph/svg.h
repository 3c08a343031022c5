/* The flame graph: one SVG file that reads without its script, and zooms and searches with it. */
#ifndef FLAMEFOLD_RENDER_GRAPH_SVG_H
#define FLAMEFOLD_RENDER_GRAPH_SVG_H

#include "aggregate/view/view.h"

/* The view must have some weight. */
void svg_write(const struct view *view, struct buffer *out);

#endif
