/* The user's text stays text: one function for each output format. All give valid UTF-8, taking
 * stray bytes as Latin-1. All but JSON show a control character as its picture, such as U+241B for
 * ESC, and a character that would reorder or break the line as U+FFFD. */
#ifndef FLAMEFOLD_RENDER_COMMON_ESCAPE_H
#define FLAMEFOLD_RENDER_COMMON_ESCAPE_H

#include "aggregate/base/buffer.h"

/* Appends text, not yet escaped. Of one that is longer than any real name it keeps the two ends,
 * with such as "…[1,234 more bytes]…" between them. */
void add_shortened(struct buffer *out, struct span text);

/* For a terminal. A very long text is shortened, as by add_shortened(). */
void escape_terminal(struct buffer *out, struct span text);

/* For SVG and HTML, in content or in a quoted attribute. */
void escape_xml(struct buffer *out, struct span text);

/* A code span, the only Markdown in which nothing becomes a link, a mention or a formula. */
void escape_markdown(struct buffer *out, struct span text, bool in_table);

/* A string with its quotes. It is also safe inside <script> and CDATA. */
void escape_json(struct buffer *out, struct span text);

/* Percent-encodes all but letters, digits, "-._~" and the characters of `kept`. */
void escape_url(struct buffer *out, struct span text, const char *kept);

/* For a workflow command of GitHub Actions: its message, or the value of a property. */
void escape_workflow(struct buffer *out, struct span text, bool in_property);

/* One frame of a folded stack. */
void escape_folded(struct buffer *out, struct span text);

#endif
