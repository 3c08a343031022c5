/* Regular expressions, of which any one may match. All zeros is none, and matches nothing. */
#ifndef FLAMEFOLD_AGGREGATE_BASE_PATTERNS_H
#define FLAMEFOLD_AGGREGATE_BASE_PATTERNS_H

#include <regex.h>

#include "aggregate/base/error.h"

struct patterns {
    regex_t **items;
    size_t count, capacity;
};

/* Compiles a POSIX extended regular expression, with these flags of regcomp() besides. */
bool pattern_compile(regex_t *regex, const char *expression, int flags, struct error *err);

/* Adds a POSIX extended regular expression. */
bool patterns_add(struct patterns *patterns, const char *expression, struct error *err);

/* `text` may be NULL, which nothing matches. */
bool patterns_match(const struct patterns *patterns, const char *text);
void patterns_free(struct patterns *patterns);

#endif
