/* A history as a document from templates/history.md, and as JSON. */
#ifndef FLAMEFOLD_RENDER_COMMITS_HISTORY_H
#define FLAMEFOLD_RENDER_COMMITS_HISTORY_H

#include "aggregate/commits/history.h"
#include "render/report/document.h"

/* The arguments must outlive the result. */
struct document history_document(const struct history *history,
                                 const struct report_options *options,
                                 const struct templates *templates);

void history_write_json(const struct history *history, struct buffer *out);

/* One benchmark's plot, as an SVG with no blank line. */
void history_write_plot(const struct history *history, const struct track *track,
                        struct buffer *out);

#endif
