/* Paths inside names. Compiled script code is named with its own, as in "JS:*run /srv/app.js:1". */
#ifndef FLAMEFOLD_AGGREGATE_NAMES_DIRECTORIES_H
#define FLAMEFOLD_AGGREGATE_NAMES_DIRECTORIES_H

#include "aggregate/base/buffer.h"

/* Appends the name with each path in it cut to its last part. */
void directories_remove(const char *name, struct buffer *out);

static inline bool is_slash(char c)
{
    return c == '/' || c == '\\';
}

#endif
