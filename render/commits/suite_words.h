/* The wording that the formats of a suite share. Names are written as code if there is a
 * `section`, and else as they are. */
#ifndef FLAMEFOLD_RENDER_COMMITS_SUITE_WORDS_H
#define FLAMEFOLD_RENDER_COMMITS_SUITE_WORDS_H

#include "aggregate/commits/suite.h"
#include "render/report/document.h"

/* The suite's verdict, in one sentence without its full stop. */
void suite_write_verdict(const struct suite *suite, const struct section_context *section,
                         struct buffer *out);

/* A comparison's outcome, or else "new", "gone", "failed" or "missing". */
const char *benchmark_verdict_name(const struct benchmark *benchmark);

/* Such as "regression: f adds 4.1% to the total". */
void benchmark_write_verdict(const struct benchmark *benchmark,
                             const struct section_context *section, struct buffer *out);

/* Whether a measure changed significantly, even if within its limit. */
bool comparison_shows_change(const struct comparison *comparison);

/* A line of plain text, without its end, for a tool that shows no Markdown. */
void finding_write_plain(const struct comparison *comparison, const struct finding *finding,
                         struct buffer *out);
void check_write_plain(const struct check *check, struct buffer *out);

#endif
