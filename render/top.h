/* The hottest functions, for a terminal or as JSON. `limit` caps the rows of each list. */
#ifndef FLAMEFOLD_RENDER_TOP_H
#define FLAMEFOLD_RENDER_TOP_H

#include "aggregate/attribution.h"
#include "aggregate/summary.h"

void top_write_text(const struct view *view, const struct summary *summary, size_t limit,
                    struct buffer *out);

/* With the modules and threads as well, and with own code and lines unless `attribution` is NULL.
 */
void top_write_json(const struct view *view, const struct summary *summary,
                    const struct attribution *attribution, size_t limit, struct buffer *out);

#endif
