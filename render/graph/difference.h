/* What a differential graph has that a plain one has not: a frame's colour and tooltip tell how the
 * stacks through it changed, and the header names the two sides. */
#ifndef FLAMEFOLD_RENDER_GRAPH_DIFFERENCE_H
#define FLAMEFOLD_RENDER_GRAPH_DIFFERENCE_H

#include "render/graph/drawing.h"

/* By box of the drawing's layout. The caller frees the array. */
struct change *difference_measure(const struct drawing *drawing);

const char *difference_colour(const struct comparison *comparison, struct change change);

/* The line of the tooltip below the name. */
void difference_describe(const struct comparison *comparison, struct change change,
                         struct buffer *out);

/* Escaped, as the content of a <text>. */
void difference_write_sides(const struct drawing *drawing, struct buffer *out);

/* A NULL name ends the list. */
extern const struct legend_entry DIFFERENCE_LEGEND[];

#endif
