/* A comparison as a document, from templates/diff.md, and as JSON. */
#ifndef FLAMEFOLD_RENDER_DIFF_DIFF_H
#define FLAMEFOLD_RENDER_DIFF_DIFF_H

#include "aggregate/compare/comparison.h"
#include "render/report/document.h"

/* The arguments must outlive the result. */
struct document diff_document(const struct comparison *comparison, const struct checks *checks,
                              const struct notes *notes, const struct report_options *options,
                              const struct templates *templates);

/* `limit` caps the list of functions. */
void diff_write_json(const struct comparison *comparison, const struct checks *checks,
                     const struct notes *notes, size_t limit, struct buffer *out);

section_writer section_changes, section_largest;

#endif
