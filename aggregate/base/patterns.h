/* Patterns, of which any one may match. All zeros is none, and matches nothing. */
#ifndef FLAMEFOLD_AGGREGATE_BASE_PATTERNS_H
#define FLAMEFOLD_AGGREGATE_BASE_PATTERNS_H

#include <regex.h>

#include "aggregate/base/error.h"

/* Matches the text that it is spelled as, and whatever it matches as an expression. */
struct pattern {
    char *text;
    regex_t *expression; /* NULL if it stands only for its text. */
    bool is_name; /* The text is known to be a whole name, though perhaps of nothing at hand. */
};

struct patterns {
    struct pattern *items;
    size_t count, capacity;
};

/* Compiles a POSIX extended regular expression, with these flags of regcomp() besides. */
bool pattern_compile(regex_t *regex, const char *expression, int flags, struct error *err);

/* Adds a POSIX extended regular expression. */
bool patterns_add(struct patterns *patterns, const char *expression, struct error *err);

/* Adds a pattern that matches only this very text. */
void patterns_add_literal(struct patterns *patterns, const char *text);

/* In both, `text` may be NULL, which nothing matches. */
bool pattern_matches(const struct pattern *pattern, const char *text);
bool patterns_match(const struct patterns *patterns, const char *text);
void patterns_free(struct patterns *patterns);

#endif
