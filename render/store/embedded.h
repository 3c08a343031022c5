/* The profile inside an SVG, which serves both its script and our reader. docs/stored-formats.md
 * gives the layout; templates/graph.js is a second reader of it. */
#ifndef FLAMEFOLD_RENDER_STORE_EMBEDDED_H
#define FLAMEFOLD_RENDER_STORE_EMBEDDED_H

#include "aggregate/collect/collector.h"
#include "aggregate/view/view.h"

enum { EMBEDDED_VERSION = 1 };

/* The element's start tag, up to its version number. */
#define EMBEDDED_OPENER "<metadata id=\"flamefold-profile\" data-version=\""

/* Appends the element. Frames that weigh less than `least_weight` are merged into their callers,
 * and the profile is then marked as pruned. `totals` are those of the view's tree. */
void embedded_write(const struct view *view, const struct tally *totals, uint64_t least_weight,
                    struct buffer *out);

/* Reads the element, which `text` starts with. */
bool embedded_read(struct span text, struct collector *collector, struct error *err);

#endif
