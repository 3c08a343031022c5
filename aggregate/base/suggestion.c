#include "aggregate/base/suggestion.h"

#include <stdio.h>

enum { LONGEST = 64 };

static size_t least(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* How many letters must be added, removed, changed or swapped with a neighbour. */
static size_t distance_between(struct span a, struct span b)
{
    size_t costs[LONGEST + 1][LONGEST + 1];
    for (size_t i = 0; i <= a.size; i++) {
        for (size_t j = 0; j <= b.size; j++) {
            costs[i][j] = i && j ? least(least(costs[i - 1][j], costs[i][j - 1]) + 1,
                                         costs[i - 1][j - 1] + (a.at[i - 1] != b.at[j - 1]))
                                 : i + j;
            if (i > 1 && j > 1 && a.at[i - 1] == b.at[j - 2] && a.at[i - 2] == b.at[j - 1])
                costs[i][j] = least(costs[i][j], costs[i - 2][j - 2] + 1);
        }
    }
    return costs[a.size][b.size];
}

void suggestion_consider(struct suggestion *suggestion, const char *name)
{
    struct span typed = suggestion->typed, candidate = span_of(name);
    if (typed.size > LONGEST || candidate.size > LONGEST || !typed.size)
        return;
    size_t distance = distance_between(typed, candidate), most = 1 + typed.size / 4;
    /* A part of the name is as close as can still count. */
    if (distance > most && typed.size >= 3 && memmem(name, candidate.size, typed.at, typed.size))
        distance = most;
    if (distance <= most && (!suggestion->best || distance < suggestion->distance)) {
        suggestion->best = name;
        suggestion->distance = distance;
    }
}

const char *suggestion_phrase(struct suggestion *suggestion, const char *prefix)
{
    if (suggestion->best)
        snprintf(suggestion->phrase, sizeof suggestion->phrase, " (did you mean %s%s?)", prefix,
                 suggestion->best);
    return suggestion->phrase;
}
