#include "aggregate/base/patterns.h"

#include <stdlib.h>

#include "aggregate/base/alloc.h"

bool pattern_compile(regex_t *regex, const char *expression, int flags, struct error *err)
{
    int problem = regcomp(regex, expression, REG_EXTENDED | flags);
    if (!problem)
        return true;
    char cause[128];
    regerror(problem, regex, cause, sizeof cause);
    return fail(err, "'%s' is not a regular expression: %s", expression, cause);
}

bool patterns_add(struct patterns *patterns, const char *expression, struct error *err)
{
    regex_t *regex = alloc_zeroed(1, sizeof *regex);
    if (!pattern_compile(regex, expression, REG_NOSUB, err)) {
        free(regex);
        return false;
    }
    ARRAY_PUSH(*patterns, regex);
    return true;
}

bool patterns_match(const struct patterns *patterns, const char *text)
{
    for (size_t i = 0; text && i < patterns->count; i++)
        if (regexec(patterns->items[i], text, 0, NULL, 0) == 0)
            return true;
    return false;
}

void patterns_free(struct patterns *patterns)
{
    for (size_t i = 0; i < patterns->count; i++) {
        regfree(patterns->items[i]);
        free(patterns->items[i]);
    }
    free(patterns->items);
    *patterns = (struct patterns){0};
}
