/* The Markdown summary: templates/report.md with its slots filled. */
#ifndef FLAMEFOLD_RENDER_REPORT_H
#define FLAMEFOLD_RENDER_REPORT_H

#include "aggregate/summary.h"

/* `limit` caps the rows of each table. */
bool report_write(const struct view *view, const struct summary *summary, size_t limit,
                  struct buffer *out, struct error *err);

#endif
