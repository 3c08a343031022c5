/* A suite of benchmarks between two commits, in each of its formats. Every benchmark that was
 * compared must have been judged. */
#ifndef FLAMEFOLD_RENDER_COMMITS_SUITE_H
#define FLAMEFOLD_RENDER_COMMITS_SUITE_H

#include "aggregate/commits/suite.h"
#include "render/common/json.h"
#include "render/report/document.h"

/* From templates/compare.md. The arguments must outlive the result. */
struct document suite_document(const struct suite *suite, const struct report_options *options,
                               const struct templates *templates);

/* Writes its keys into the open object. */
void suite_write_json(const struct suite *suite, struct json *json);

void suite_write_junit(const struct suite *suite, struct buffer *out);

/* Workflow commands, which GitHub shows on the lines of a pull request. */
void suite_write_annotations(const struct suite *suite, struct buffer *out);

#endif
