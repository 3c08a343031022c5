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

/* Appends nothing if the function has no namesake, or if it is not known where it is. A function
 * with no name of its own always gets a suffix. */
void namesakes_add_suffix(struct namesakes *namesakes, const struct function *function,
                          const char *name, struct buffer *out);

void namesakes_free(struct namesakes *namesakes);

/* A file's name, with so many of the directories above it. */
struct span namesakes_path_end(struct span path, unsigned directories);

/* "name [file:line]", interned in the profile. The line is left out if it is 0. */
const char *namesakes_join(struct profile *profile, const char *name, struct span file,
                           uint32_t line);

/* Folded stacks and SVGs hold names with their suffixes. The file is empty if there is none. */
struct suffixed_name {
    struct span bare, file;
    uint32_t line;
};

struct suffixed_name namesakes_split(struct span name);

#endif
