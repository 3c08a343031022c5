/* The name that a mistyped one was most likely meant to be. */
#ifndef FLAMEFOLD_AGGREGATE_BASE_SUGGESTION_H
#define FLAMEFOLD_AGGREGATE_BASE_SUGGESTION_H

#include "aggregate/base/span.h"

/* Set `typed`, and leave the rest zero. */
struct suggestion {
    struct span typed;
    const char *best; /* NULL while none is close. */
    size_t distance;
    char phrase[128];
};

/* `name` must outlive the suggestion. */
void suggestion_consider(struct suggestion *suggestion, const char *name);

/* " (did you mean --name?)", with `prefix` before the name; empty if none is close. */
const char *suggestion_phrase(struct suggestion *suggestion, const char *prefix);

#endif
