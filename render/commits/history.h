/* A history as a document from templates/history.md, and as JSON. */
#ifndef FLAMEFOLD_RENDER_COMMITS_HISTORY_H
#define FLAMEFOLD_RENDER_COMMITS_HISTORY_H

#include "aggregate/commits/history.h"
#include "render/common/json.h"
#include "render/report/document.h"

/* The arguments must outlive the result. */
struct document history_document(const struct history *history,
                                 const struct report_options *options,
                                 const struct templates *templates);

/* Writes its keys into the open object. */
void history_write_json(const struct history *history, struct json *json);

/* One benchmark's plot from its point `first` on, as an SVG with no blank line. That must leave
 * two points at least. */
void history_write_plot(const struct history *history, const struct track *track, size_t first,
                        struct buffer *out);

#endif
