/* Fits a name into a frame. templates/captions.js makes the same cuts. */
#ifndef FLAMEFOLD_RENDER_GRAPH_CAPTION_H
#define FLAMEFOLD_RENDER_GRAPH_CAPTION_H

#include "aggregate/base/buffer.h"

/* Of the widest common monospace font, at 11 pixels. */
#define CAPTION_CHAR_WIDTH 6.65

/* Appends at most `columns` of the name, unescaped, cut between characters. A qualified name keeps
 * its end, which tells the function; any other keeps its start. */
void caption_fit(struct span name, size_t columns, struct buffer *out);

/* The same, escaped for XML. `columns` is rounded down, and may be negative. */
void caption_write(struct span name, double columns, struct buffer *out);

/* As caption_write(), with the columns that a plot can afford to repeat for each of its marks. */
void caption_write_tooltip(struct span name, struct buffer *out);

#endif
