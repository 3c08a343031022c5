/* Fits a name into a frame. templates/graph.js makes the same cuts. */
#ifndef FLAMEFOLD_RENDER_GRAPH_CAPTION_H
#define FLAMEFOLD_RENDER_GRAPH_CAPTION_H

#include "aggregate/base/buffer.h"

/* Appends at most `columns` of the name, unescaped, cut between characters. A qualified name keeps
 * its end, which tells the function; any other keeps its start. */
void caption_fit(struct span name, size_t columns, struct buffer *out);

#endif
