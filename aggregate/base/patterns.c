#include "aggregate/base/patterns.h"

#include <stdlib.h>
#include <string.h>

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
    patterns_add_literal(patterns, expression);
    patterns->items[patterns->count - 1].expression = regex;
    return true;
}

void patterns_add_literal(struct patterns *patterns, const char *text)
{
    ARRAY_PUSH(*patterns, (struct pattern){.text = alloc_copy(text, strlen(text) + 1)});
}

bool pattern_matches(const struct pattern *pattern, const char *text)
{
    return text && (strcmp(pattern->text, text) == 0 ||
                    (pattern->expression && regexec(pattern->expression, text, 0, NULL, 0) == 0));
}

bool patterns_match(const struct patterns *patterns, const char *text)
{
    for (size_t i = 0; i < patterns->count; i++)
        if (pattern_matches(&patterns->items[i], text))
            return true;
    return false;
}

void patterns_free(struct patterns *patterns)
{
    for (size_t i = 0; i < patterns->count; i++) {
        if (patterns->items[i].expression)
            regfree(patterns->items[i].expression);
        free(patterns->items[i].expression);
        free(patterns->items[i].text);
    }
    free(patterns->items);
    *patterns = (struct patterns){0};
}
