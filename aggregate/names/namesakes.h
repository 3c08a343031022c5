/* Namesakes are different functions that would be shown under one name, such as two static
 * functions in C or two "(anonymous)" in JavaScript. Each gets a suffix such as " [oven.js:10]".
 * Add every function, then ask for the suffixes. A zeroed struct is ready for use. */
#ifndef FLAMEFOLD_AGGREGATE_NAMES_NAMESAKES_H
#define FLAMEFOLD_AGGREGATE_NAMES_NAMESAKES_H

#include "aggregate/base/buffer.h"
#include "aggregate/model/profile.h"

struct namesakes {
    struct registry by_module, by_suffix, ambiguous, texts;
};

/* In both, `name` is the one that the function would be shown under, and is interned. */
void namesakes_add(struct namesakes *namesakes, const struct function *function, const char *name);

/* Appends nothing if the function has no namesake, or if its start is not known. */
void namesakes_add_suffix(struct namesakes *namesakes, const struct function *function,
                          const char *name, struct buffer *out);

void namesakes_free(struct namesakes *namesakes);

/* Folded stacks and SVGs hold names with their suffixes. This finds one again, or is empty. The
 * brackets are square because py-spy writes "f (app.py:10)", where the file is part of the name. */
struct span namesakes_suffix_of(struct span name);

#endif
