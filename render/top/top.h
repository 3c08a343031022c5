/* The hottest functions, for a terminal or as JSON. `limit` caps the rows of each list. */
#ifndef FLAMEFOLD_RENDER_TOP_TOP_H
#define FLAMEFOLD_RENDER_TOP_TOP_H

#include "render/report/report.h"

void top_write_text(const struct view *view, const struct summary *summary, size_t limit,
                    struct buffer *out);

/* It lists the modules and threads too. If `report` is not NULL it adds the keys of a report. */
void top_write_json(const struct view *view, const struct summary *summary,
                    const struct report *report, const struct notes *notes, size_t limit,
                    struct buffer *out);

#endif
