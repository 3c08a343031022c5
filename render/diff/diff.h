/* A comparison as a document, from templates/diff.md, and as JSON. */
#ifndef FLAMEFOLD_RENDER_DIFF_DIFF_H
#define FLAMEFOLD_RENDER_DIFF_DIFF_H

#include "aggregate/compare/comparison.h"
#include "render/common/json.h"
#include "render/report/document.h"

/* The arguments must outlive the result. */
struct document diff_document(const struct comparison *comparison, const struct checks *checks,
                              const struct notes *notes, const struct report_options *options,
                              const struct templates *templates);

/* Writes its keys into the open object. */
void diff_write_json(const struct comparison *comparison, const struct checks *checks,
                     const struct notes *notes, struct json *json);

/* The next four write names as code if there is a `section`, and else as plain text. */
void diff_write_name(const struct section_context *section, const char *name, struct buffer *out);

/* What follows "Regression: ". */
void diff_write_regression(const struct comparison *comparison,
                           const struct section_context *section, struct buffer *out);

/* The same for any outcome. That of an unchanged one starts with "No change". */
void diff_write_outcome(const struct comparison *comparison, const struct section_context *section,
                        struct buffer *out);

/* A sentence without its full stop, on whether the commits touched a finding's function. */
void diff_write_touch(const struct section_context *section, struct touch touch,
                      struct buffer *out);

/* The table of CPU time, wall time and memory. */
void diff_write_resources(const struct section_context *section, struct buffer *out);

section_writer section_verdict, section_overall, section_runs, section_method, section_findings,
    section_changes, section_largest;

#endif
