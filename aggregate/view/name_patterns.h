/* Which functions the user's patterns stand for. A pattern is first tried as a whole name, since
 * "operator[]", "main.(*T).Run" and "[libc.so.6]" mean something else as expressions, or nothing.
 */
#ifndef FLAMEFOLD_AGGREGATE_VIEW_NAME_PATTERNS_H
#define FLAMEFOLD_AGGREGATE_VIEW_NAME_PATTERNS_H

#include "aggregate/view/frames.h"

/* Fails if the text is no regular expression and could be no function's name either. */
bool name_patterns_add(struct patterns *patterns, const char *text, struct error *err);

/* By function: whether a pattern matches it. The caller frees the array. */
bool *name_patterns_match(const struct patterns *patterns, const struct frames *frames);

/* Whether it is the whole name of one of these functions. */
bool name_pattern_is_name(const struct pattern *pattern, const struct frames *frames);

/* Whether the pattern can only be a name, and no function has that name. */
bool name_pattern_is_unknown(const struct pattern *pattern, const struct frames *frames);

#endif
