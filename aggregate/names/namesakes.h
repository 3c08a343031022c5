/* Functions that share a name and a module but start at different places in the source, such as two
 * static functions in C or two "(anonymous)" in JavaScript. Add every function, then ask for the
 * suffixes. A zeroed struct is ready for use. */
#ifndef FLAMEFOLD_AGGREGATE_NAMES_NAMESAKES_H
#define FLAMEFOLD_AGGREGATE_NAMES_NAMESAKES_H

#include "aggregate/base/buffer.h"
#include "aggregate/model/profile.h"

struct namesakes {
    struct registry by_module, by_suffix, ambiguous, texts;
};

void namesakes_add(struct namesakes *namesakes, const struct function *function);

/* Appends what tells a function from its namesakes, as in " (oven.js:10)". That is nothing if it
 * has none, if its start is not known, or if it is in a system library or a runtime. */
void namesakes_add_suffix(struct namesakes *namesakes, const struct function *function,
                          struct buffer *out);

void namesakes_free(struct namesakes *namesakes);

#endif
