#include "aggregate/names/directories.h"

/* The length of the directories that start at `at`, or 0. Go's "net/http" and Java's "java/util"
 * are no paths, so one must not follow a letter. It may hold spaces, and ends at a bracket or a
 * quote. */
static size_t directories_at(const char *name, const char *at)
{
    if (at > name && (is_word(at[-1]) || at[-1] == '.' || at[-1] == '-'))
        return 0;
    const char *first = at + (at[0] == '.') + (at[0] == '.' && at[1] == '.');
    if (is_word(at[0]) && at[1] == ':' && at[2] == '\\') /* A drive letter. */
        first = at + 2;
    const char *last = first;
    for (const char *c = first; is_slash(*first) && *c && !strchr("()[]{}\"'", *c); c++)
        last = is_slash(*c) ? c : last;
    return last > first ? (size_t)(last + 1 - at) : 0;
}

void directories_remove(const char *name, struct buffer *out)
{
    for (const char *at = name; *(at += directories_at(name, at)); at++)
        buffer_add_char(out, *at);
}
