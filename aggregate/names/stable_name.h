/* A function's name without what changes from one build or run to the next. */
#ifndef FLAMEFOLD_AGGREGATE_NAMES_STABLE_NAME_H
#define FLAMEFOLD_AGGREGATE_NAMES_STABLE_NAME_H

#include "aggregate/base/buffer.h"

/* Appends the name less its clone suffixes, hashes, lambda numbers, compiler tier, directories,
 * line number, offset and library version. */
void stable_name(struct span name, struct buffer *out);

/* Appends a thread's name with '*' for each number. */
void stable_thread_name(struct span name, struct buffer *out);

/* Whether the first frame of a folded stack is spelled as only a thread's name would be. */
bool looks_like_thread(struct span name);

#endif
