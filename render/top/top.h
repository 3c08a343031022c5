/* The hottest functions, for a terminal or as JSON. */
#ifndef FLAMEFOLD_RENDER_TOP_TOP_H
#define FLAMEFOLD_RENDER_TOP_TOP_H

#include "render/common/json.h"
#include "render/report/report.h"

void top_write_text(const struct view *view, const struct summary *summary, size_t limit,
                    struct buffer *out);

/* Writes its keys into the open object. It lists the modules and threads too. If `report` is not
 * NULL it adds the keys of a report. */
void top_write_json(const struct view *view, const struct summary *summary,
                    const struct report *report, const struct notes *notes, struct json *json);

#endif
