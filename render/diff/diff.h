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

/* What follows "Regression: ", with names as code if there is a `section`, and else as they are. */
void diff_write_regression(const struct comparison *comparison,
                           const struct section_context *section, struct buffer *out);

/* The table of CPU time, wall time and memory. */
void diff_write_resources(const struct section_context *section, struct buffer *out);

section_writer section_verdict, section_findings, section_changes, section_largest;

#endif
