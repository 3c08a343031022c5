/* A function's name without what changes from one build or run to the next. */
#ifndef FLAMEFOLD_AGGREGATE_NAMES_STABLE_NAME_H
#define FLAMEFOLD_AGGREGATE_NAMES_STABLE_NAME_H

#include "aggregate/base/buffer.h"

/* Appends the name less its clone suffixes, hashes, lambda numbers, compiler tier, directories,
 * line number, offset and library version. */
void stable_name(struct span name, struct buffer *out);

/* Appends a stable name with '*' for each number that a compiler or a library's version gave it: of
 * a closure, or of an inline namespace. Returns whether there was one. */
bool family_name(struct span name, struct buffer *out);

/* Appends a thread's name with '*' for each number. */
void stable_thread_name(struct span name, struct buffer *out);

/* Whether the first frame of a folded stack is spelled as only a thread's name would be. */
bool looks_like_thread(struct span name);

/* Whether a frame is one with which a thread starts, so that a frame above it is no function. */
bool is_entry_point(struct span name);

#endif
